#pragma once

#include <string_view>
#include <vector>

#include "elect/io/builder.hpp"

// Notes on lists of links that may be right as they are read, so that a refusal would be wrong.
namespace elect {

/// Typing and spreadsheets turn one name into two, as Ann and ann, or 2 and 2.0. Yet both may be meant.
class LookAlikes {
 public:
  LookAlikes(const Source& source, NetworkBuilder& builder);

  void add(std::string_view name, Offset at);

  /// Mentions the node to the builder, and adds its name if it is new.
  NodeIndex mention(std::string_view name, Offset at);

 private:
  const Source& source_;
  NetworkBuilder& builder_;
  NameIndex first_with_look_;
  std::vector<std::string_view> names_;
  bool noted_ = false;
};

/// Notes a first link whose ends are the numbers of nodes and of the other links.
void note_line_of_counts(NetworkBuilder& builder, std::string_view from, std::string_view to,
                         std::size_t links);

}  // namespace elect
