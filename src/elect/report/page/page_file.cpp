#include "elect/report/page/page_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <new>

#include "elect/report/page/layout.hpp"
#include "elect/report/page/viewer_files.hpp"
#include "elect/support/text.hpp"

namespace elect {
namespace {

std::string base64(std::string_view bytes) {
  using namespace boost::archive::iterators;
  using Encoder = base64_from_binary<transform_width<std::string_view::const_iterator, 6, 8>>;
  return std::string(Encoder(bytes.begin()), Encoder(bytes.end())) +
         std::string((3 - bytes.size() % 3) % 3, '=');
}

std::string_view viewer_file(std::string_view name) {
  return std::ranges::find(viewer_files(), name, &ViewerFile::name)->text;
}

std::string layout_json(const Layout& layout) {
  std::vector<std::string> points;
  for (const auto [x, y] : layout.points) points.push_back(fmt::format("[{:.10g},{:.10g}]", x, y));
  return fmt::format(R"({{"kind":"{}","points":[{}]}})", layout.kind, fmt::join(points, ","));
}

/// A page from a file cannot load modules from beside it, so each becomes a data URL.
std::string import_map() {
  std::vector<std::string> modules;
  for (const auto& [name, text] : viewer_files()) {
    if (name.ends_with(".js"))
      modules.push_back(fmt::format(R"("viewer/{}":"data:text/javascript;base64,{}")", name, base64(text)));
  }
  return fmt::format(R"({{"imports":{{{}}}}})", fmt::join(modules, ",\n"));
}

void fill_in(std::string& page, std::string_view marker, std::string_view text) {
  page.replace(page.find(marker), marker.size(), text);
}

}  // namespace

class PageFile::Compressor {
 public:
  Compressor() {
    constexpr int with_gzip_header = 15 + 16;
    if (deflateInit2(&stream_, 3, Z_DEFLATED, with_gzip_header, 8, Z_DEFAULT_STRATEGY) != Z_OK)
      throw std::bad_alloc();
  }
  ~Compressor() { deflateEnd(&stream_); }
  Compressor(const Compressor&) = delete;
  Compressor& operator=(const Compressor&) = delete;

  void add(std::string_view text, int flush = Z_NO_FLUSH) {
    stream_.next_in = reinterpret_cast<const Bytef*>(text.data());
    stream_.avail_in = text.size();
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
      stream_.avail_out = buffer_.size();
      deflate(&stream_, flush);
      packed_.append(buffer_.data(), buffer_.size() - stream_.avail_out);
    } while (stream_.avail_out == 0);
  }

  const std::string& finish() {
    add({}, Z_FINISH);
    return packed_;
  }

 private:
  z_stream stream_{};
  std::array<char, 1 << 16> buffer_{};
  std::string packed_;
};

PageFile::PageFile(const std::string& path, const std::optional<std::string>& trace_path)
    : file_(path),
      reader_(trace_path.value_or("the run"),
              trace_path ? TraceReader::Events::checked : TraceReader::Events::counted, page_limits),
      compressor_(std::make_unique<Compressor>()) {}

PageFile::~PageFile() = default;

void PageFile::add_line(std::string_view line) {
  reader_.add_line(line);
  if (trim(line).empty()) return;
  compressor_->add(trim(line));
  compressor_->add("\n");
}

// The user's text is all inside the base64, where it cannot end an element.
void PageFile::commit() {
  const Layout layout = lay_out(*reader_.finish().network);
  std::string page(viewer_file("page.html"));
  fill_in(page, "<!--style-->", fmt::format("<style>\n{}</style>", viewer_file("style.css")));
  fill_in(page, "<!--scripts-->",
          fmt::format("<script id=\"trace\" type=\"application/octet-stream\">{}</script>\n"
                      "<script id=\"layout\" type=\"application/json\">{}</script>\n"
                      "<script type=\"importmap\">{}</script>\n"
                      "<script type=\"module\">import \"viewer/main.js\";</script>",
                      base64(compressor_->finish()), layout_json(layout), import_map()));
  file_.write(page);
  file_.commit();
}

}  // namespace elect
