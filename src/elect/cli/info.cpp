#include "elect/cli/arguments.hpp"

namespace elect::cli {
namespace {

struct InfoCommand : api::InfoRequest {
  Networks networks;

  void options(auto&& option) {
    InfoRequest::options(option);
    option(json_option, networks.json);
  }

  Exit act(const Program& program) {
    const auto show = [&] {
      networks.show(api::info(program.catalog, *this, telling_notes()));
      return Exit::done;
    };
    // What is saved is one network, and the library opens the file before it reads that.
    return output_path.empty() ? networks.for_each(*this, show) : show();
  }
};

}  // namespace

Command info_command() {
  return request_command<InfoCommand>("info", "Show what was read, and which algorithms apply");
}

}  // namespace elect::cli
