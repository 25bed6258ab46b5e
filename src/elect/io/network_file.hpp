#pragma once

#include <string>
#include <vector>

#include "elect/graph/network.hpp"
#include "elect/os/output_file.hpp"

namespace elect {

struct Export;

/// A network file in the format that its extension names. A bad path or extension is refused on opening.
class NetworkFile {
 public:
  explicit NetworkFile(const std::string& path);

  /// Returns a note for each kind of detail that is lost. Throws an InputError if a node or name would be.
  std::vector<std::string> write(const Network& network);

 private:
  void (*write_)(Export&);
  OutputFile file_;
};

}  // namespace elect
