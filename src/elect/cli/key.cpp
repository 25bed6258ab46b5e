#include "elect/live/key.hpp"

#include <memory>

#include "elect/cli/command.hpp"

namespace elect::cli {

Command key_command() {
  const auto path = std::make_shared<std::string>();
  return {"key",
          "Make the secret key that the nodes of a network share",
          {text_option("file", "FILE", "A new file, which only you can read", *path)},
          [path](const Program&) {
            live::Key::fresh().write(*path);
            return Exit::done;
          }};
}

}  // namespace elect::cli
