#include <algorithm>
#include <string>
#include <vector>

#include "elect/io/numbered/line_words.hpp"
#include "elect/io/readers.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

class MatrixMarketReader {
 public:
  MatrixMarketReader(const Source& source, NetworkBuilder& builder) : source_(source), builder_(builder) {}

  void read() {
    source_.for_each_line([&](std::string_view line) {
      words_ = {source_, line};
      if (words_.line().empty()) return;
      if (!has_banner_) return read_banner();
      if (words_.line().starts_with('%')) return;
      size_line_.empty() ? read_size() : read_entry();
    });
    if (entries_ < promised_entries_) {
      source_.fail(source_.offset_of(size_line_),
                   "this line promises {} entries, but the file ends after {}. It may be cut off",
                   with_commas(promised_entries_), with_commas(entries_));
    }
    // Only now is the claimed size known to be real.
    add_numbered_nodes(builder_, size_);
    if (zeros_ > 0 && !is_array_)
      builder_.note(fmt::format("took {} as no link", counted(zeros_, "explicit zero")));
  }

 private:
  Offset at() const { return words_.at(); }

  std::string_view take_choice(std::initializer_list<std::string_view> choices) {
    const std::string_view word = words_.take();
    for (const std::string_view choice : choices) {
      if (same_word(word, choice)) return choice;
    }
    source_.fail(at(),
                 "expected a first line like '%%MatrixMarket matrix coordinate real general', but found '{}' "
                 "in place of '{}'",
                 excerpt(word), *choices.begin());
  }

  void read_banner() {
    // Network Repository writes one percent sign.
    take_while(words_.rest(), [](char c) { return c == '%'; });
    take_choice({"MatrixMarket"});
    take_choice({"matrix"});
    is_array_ = take_choice({"coordinate", "array"}) == "array";
    const std::string_view field =
        take_choice({"real", "double", "integer", "unsigned-integer", "complex", "pattern"});
    numbers_per_value_ = field == "pattern" ? 0 : field == "complex" ? 2 : 1;
    if (is_array_ && field == "pattern")
      source_.fail(at(), "an array cannot be a pattern. Write coordinate, or real");
    symmetry_ = take_choice({"general", "symmetric", "skew-symmetric", "hermitian"});
    has_banner_ = true;
  }

  void read_size() {
    size_line_ = words_.line();
    size_ = words_.take_whole("number of rows", 1, max_nodes);
    if (const std::uint64_t columns = words_.take_whole("number of columns", 1, max_nodes);
        columns != size_) {
      source_.fail(
          at(),
          "the matrix is {} by {}, but an adjacency matrix is square. If rows and columns are two kinds of "
          "node, list the links with distinct names",
          size_, columns);
    }
    row_ = first_stored_row();
    const std::uint64_t height = size_ - row_;
    promised_entries_ = !is_array_               ? words_.take_whole("number of entries", 0, max_edges)
                        : symmetry_ == "general" ? size_ * size_
                                                 : height * (height + 1) / 2;
    require_line_end();
    require_real_size(source_, at(), size_, promised_entries_);
  }

  /// An array runs down each column in turn, and a symmetric one holds only the lower triangle.
  NodeIndex first_stored_row() const {
    return symmetry_ == "general" ? 0 : column_ + (symmetry_ == "skew-symmetric");
  }

  void read_entry() {
    if (entries_++ == promised_entries_) {
      source_.fail(at(), "there are more entries than the {} that line {} promises",
                   with_commas(promised_entries_), source_.line_at(source_.offset_of(size_line_)));
    }
    if (!is_array_) {
      row_ = words_.take_whole("row", 1, size_) - 1;
      column_ = words_.take_whole("column", 1, size_) - 1;
    }
    const std::string_view value = words_.rest();
    bool is_link = numbers_per_value_ == 0;
    for (int i = 0; i < numbers_per_value_; ++i) is_link |= take_nonzero();
    // Network Repository has patterns with weights.
    if (numbers_per_value_ > 0) require_line_end();
    if (is_link) builder_.link(row_, column_, at());
    if (is_link && !value.empty()) builder_.set_link_property("weight", value);
    zeros_ += !is_link;
    if (is_array_ && ++row_ == size_) {
      ++column_;
      row_ = first_stored_row();
    }
  }

  bool take_nonzero() {
    const std::string_view word = words_.take();
    if (means_infinity(word)) return true;
    // The exponent cannot make a zero. It may be Fortran's 1D0, or too small for a double.
    const std::size_t exponent = word.find_first_of("eEdD");
    const auto mantissa = parse_number(word.substr(0, exponent));
    if (!mantissa || (exponent != std::string_view::npos && !parse_number(word.substr(exponent + 1)))) {
      source_.fail(at(), "expected a value such as 1.5 in '{}', but found '{}'", excerpt(words_.line()),
                   excerpt(word));
    }
    return *mantissa != 0;
  }

  void require_line_end() {
    if (!words_.take().empty())
      source_.fail(at(), "'{}' has more numbers than the first line's kind of matrix allows",
                   excerpt(words_.line()));
  }

  const Source& source_;
  NetworkBuilder& builder_;
  LineWords words_{source_, {}};
  std::string_view size_line_, symmetry_;
  bool has_banner_ = false, is_array_ = false;
  int numbers_per_value_ = 0;
  std::uint64_t size_ = 0, promised_entries_ = 0, entries_ = 0, zeros_ = 0;
  NodeIndex row_ = 0, column_ = 0;
};

}  // namespace

void read_matrix_market(const Source& source, NetworkBuilder& builder) {
  MatrixMarketReader(source, builder).read();
}

}  // namespace elect
