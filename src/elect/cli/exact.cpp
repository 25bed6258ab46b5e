#include <fmt/format.h>

#include "elect/cli/arguments.hpp"

namespace elect::cli {
namespace {

struct ExactCommand : api::ExactRequest {
  Networks networks;

  void options(auto&& option) {
    ExactRequest::options(option);
    option(json_option, networks.json);
  }

  Exit act(const Program& program) {
    const auto show = [&] {
      networks.show(api::exact(program.catalog, *this, telling_notes()));
      return Exit::done;
    };
    return needs_network() ? networks.for_each(*this, show) : show();
  }
};

}  // namespace

Command exact_command() {
  return request_command<ExactCommand>(
      "exact",
      fmt::format("Work out chances (up to {} nodes) and durations without sampling", max_exact_nodes));
}

}  // namespace elect::cli
