#include "elect/io/text/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>
#include <utility>

#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect {

Gunzip::Gunzip(std::string name, NextBlock next_packed)
    : name_(std::move(name)),
      next_packed_(std::move(next_packed)),
      stream_(std::make_unique<z_stream>()),
      block_(1 << 16, '\0') {
  constexpr int gzip_wrapper = 16;
  if (inflateInit2(stream_.get(), MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
}

Gunzip::~Gunzip() { inflateEnd(stream_.get()); }

bool Gunzip::refill() {
  const std::string_view packed = next_packed_();
  stream_->next_in = reinterpret_cast<const Bytef*>(packed.data());
  stream_->avail_in = packed.size();
  packed_bytes_ += packed.size();
  return !packed.empty();
}

std::string_view Gunzip::next_block() {
  stream_->next_out = reinterpret_cast<Bytef*>(block_.data());
  stream_->avail_out = block_.size();
  while (stream_->avail_out == block_.size()) {
    if (stream_->avail_in == 0 && !refill()) {
      if (between_members_) return {};
      throw InputError("{}: the gzip data is cut off after {}. Download or pack the file again", name_,
                       counted(packed_bytes_, "byte"));
    }
    const int status = inflate(stream_.get(), Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_DATA_ERROR) {
      throw InputError("{}: the gzip data is damaged at byte {} ({}). Download or pack the file again", name_,
                       with_commas(packed_bytes_ - stream_->avail_in), stream_->msg);
    }
    between_members_ = status == Z_STREAM_END;
    if (between_members_) inflateReset(stream_.get());
  }
  const std::size_t size = block_.size() - stream_->avail_out;
  unpacked_bytes_ += size;
  if (unpacked_bytes_ > std::max(gzip_bytes_at_any_ratio, max_gzip_ratio * packed_bytes_)) {
    throw InputError(
        "{}: the gzip data unpacks past the limit of {} MiB or {} times its size. If it is a network, unpack "
        "it first",
        name_, gzip_bytes_at_any_ratio >> 20, max_gzip_ratio);
  }
  return {block_.data(), size};
}

}  // namespace elect
