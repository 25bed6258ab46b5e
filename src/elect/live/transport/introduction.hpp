#pragma once

#include <fmt/format.h>

#include <string>

#include "elect/link/endpoint.hpp"
#include "elect/live/transport/node_id.hpp"

namespace elect::live {

/// The first frame from each end of a connection. A cable belongs to a port, but a connection does not
/// until its ends know each other.
struct Introduction {
  NodeId from;
  Name wanted;  ///< Empty from the end that was called.
  ELECT_FIELDS(from, wanted)

  static constexpr std::uint8_t frame_type = 0;
  static constexpr std::size_t capacity = link::max_content_size;
  using Reader = link::FrameReader<capacity>;

  link::Bytes seal(link::FrameWriter<capacity>& writer) const {
    std::uint8_t* body = wire::put(wire::put(writer.content(), frame_type), link::wire_version);
    return writer.frame(writer.seal(wire::put(body, *this)));
  }

  /// Returns what is wrong with the frame's content, if anything.
  std::string read(link::Bytes content) {
    std::uint8_t type = 0;
    std::uint16_t version = 0;
    const bool headed = wire::take(content, type) && type == frame_type && wire::take(content, version);
    if (headed && version != link::wire_version) return other_version(version);
    const bool whole = headed && wire::take(content, *this) && content.empty();
    return whole && is_valid_name(from.name.text()) ? "" : "its introduction is malformed";
  }

  static std::string other_version(std::uint32_t theirs) {
    return fmt::format("it speaks wire version {}, and this node {}", theirs, link::wire_version);
  }
};

/// The last frame to a node whose name another one holds. It could not work that out for itself.
struct NameTaken {
  static constexpr std::uint8_t frame_type = 0xff;

  static link::Bytes seal(link::FrameWriter<Introduction::capacity>& writer) {
    return writer.frame(writer.seal(wire::put(writer.content(), frame_type)));
  }
};

/// A frame that passes the link layer by, for a protocol that copes with loss. In place of an introduction,
/// it is all that its connection carries.
struct SideNote {
  static constexpr std::uint8_t frame_type = 0xfe;

  static link::Bytes seal(link::Bytes note, link::FrameWriter<Introduction::capacity>& writer) {
    return writer.frame(writer.seal(std::ranges::copy(note, wire::put(writer.content(), frame_type)).out));
  }
};

}  // namespace elect::live
