#include "elect/io/structured/dot_screen.hpp"

#include <cctype>
#include <vector>

#include "elect/graph/network.hpp"
#include "elect/support/text.hpp"
#include "elect/support/words.hpp"

namespace elect {
namespace {

bool is_word_byte(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.' || c >= 0x80; }

bool is_one_token(std::string_view word) {
  if (word.find_first_not_of("0123456789.") == std::string_view::npos)
    return std::ranges::count(word, '.') <= 1;
  return !is_digit(word.front()) && word.find_first_of(".-") == std::string_view::npos;
}

class DotScreen {
 public:
  explicit DotScreen(const Source& source) : source_(source), text_(source.text()) {}

  void run() {
    while (next_ < text_.size()) {
      start_ = next_;
      if (take("//") || take("#")) {
        next_ = text_.find('\n', next_);
      } else if (take("/*")) {
        while (!take("*/")) advance_inside("comment");
      } else if (take("--") || take("->")) {
        extend_chain();
      } else if (take_name()) {
        if (!in_attributes_ && !std::exchange(in_port_, false)) add_nodes(1);
      } else {
        read_punctuation(text_[next_++]);
      }
    }
  }

 private:
  /// The text between a pair of braces, and the sides of its current link statement.
  struct Group {
    std::uint64_t nodes = 0, tails = 0, heads = 0;
    std::size_t outer_chain = 0,
                chain = outer_chain;  ///< Links in unfinished statements, outer ones included.
    bool continues = false;
  };

  bool looking_at(std::string_view token) const {
    return next_ < text_.size() && text_[next_] == token[0] && text_.substr(next_).starts_with(token);
  }

  bool take(std::string_view token) {
    if (!looking_at(token)) return false;
    next_ += token.size();
    return true;
  }

  char advance_inside(std::string_view what) {
    if (next_ == text_.size()) source_.fail(start_, "the {} that opens here is never closed", what);
    return text_[next_++];
  }

  bool take_name() {
    if (take("\"")) {
      while (!take("\"")) {
        if (advance_inside("quote") == '\\') advance_inside("quote");
      }
    } else if (take("<")) {
      for (std::size_t depth = 1; depth > 0;) {
        const char c = advance_inside("HTML label");
        depth += (c == '<') - (c == '>');
      }
    } else if (is_word_byte(text_[next_])) {
      take_word();
    }
    return next_ > start_;
  }

  void take_word() {
    while (next_ < text_.size() &&
           (is_word_byte(text_[next_]) || (looking_at("-") && !looking_at("--") && !looking_at("->"))))
      ++next_;
    const std::string_view word = text_.substr(start_, next_ - start_);
    if (word.find("\u00A0") != std::string_view::npos)
      source_.fail(start_, "a no-break space would become part of a name. Use a plain space");
    if (!is_one_token(word))
      source_.fail(start_, "DOT does not read {} as one word. Put it in double quotes", excerpt(word));
  }

  void read_punctuation(char c) {
    if (c == '[' || c == ']') in_attributes_ = c == '[';
    if (in_attributes_) return;
    if (c == '@') source_.fail(start_, "Graphviz stops reading at a bare @. Put the name in double quotes");
    if (c == ':') in_port_ = true;
    if (c == ',') groups_.back().continues = true;
    if (c == '{') {
      if (groups_.size() > max_dot_depth)
        source_.fail(start_, "the nesting is past the limit of {} levels", max_dot_depth);
      groups_.push_back({.outer_chain = groups_.back().chain});
    } else if (c == '}' && groups_.size() > 1) {
      const std::uint64_t nodes = groups_.back().nodes;
      groups_.pop_back();
      add_nodes(nodes);
    }
  }

  void extend_chain() {
    Group& group = groups_.back();
    group.tails = std::exchange(group.heads, 0);
    group.continues = true;
    if (++group.chain > max_dot_chain) {
      source_.fail(start_, "this chain is past the limit of {}. Split it into several statements",
                   counted(max_dot_chain, "link"));
    }
  }

  void add_nodes(std::uint64_t count) {
    Group& group = groups_.back();
    if (!std::exchange(group.continues, false))
      group = {.nodes = group.nodes, .outer_chain = group.outer_chain};
    group.nodes += count;
    group.heads += count;
    links_ += group.tails * count;
    if (links_ > max_edges)
      source_.fail(start_, "the network is past the limit of {}", counted(max_edges, "edge"));
  }

  const Source& source_;
  std::string_view text_;
  Offset start_ = 0, next_ = 0;  ///< Of the current token, and past it.
  std::vector<Group> groups_{1};
  std::uint64_t links_ = 0;
  bool in_attributes_ = false, in_port_ = false;
};

}  // namespace

void screen_dot(const Source& source) { DotScreen(source).run(); }

}  // namespace elect
