#include "member.hpp"

#include <unistd.h>

#include <memory>

#include "elect/live/daemon/event.hpp"
#include "elect/live/lease/short_lease.hpp"
#include "elect/live/node.hpp"
#include "elect/support/error.hpp"
#include "interruption.hpp"
#include "values.hpp"

namespace elect::python {
namespace {

/// From the keywords of `elect.Member`, less those that are None.
live::NodeOptions member_options(const nb::dict& given) {
  const auto time = [&](const char* name) -> std::optional<live::Duration> {
    if (!given.contains(name)) return std::nullopt;
    return live::parse_duration(to_argument(given[name]), name);
  };
  live::NodeOptions options{.name = to_argument(given["name"]),
                            .listen = live::Address::parse(to_argument(given["listen"])),
                            .weight = nb::cast<double>(given["weight"]),
                            .min_members = nb::cast<std::uint32_t>(given["min_members"]),
                            .rotate = time("rotate"),
                            .priority = nb::cast<unsigned>(given["priority"]),
                            .lease = time("lease"),
                            .reset_voters = nb::cast<bool>(given["reset_voters"])};
  const nb::list keys(given["key"]);
  options.key = live::Key::read(to_argument(keys[0]));
  if (keys.size() > 1) options.second_key = live::Key::read(to_argument(keys[1]));
  for (const nb::handle neighbour : given["neighbours"])
    options.neighbours.push_back(live::Neighbour::parse(to_argument(neighbour)));
  for (const nb::handle voter : given["voters"]) options.voters.push_back(to_argument(voter));
  if (options.voters.empty() && !nb::cast<bool>(given["per_partition"]))
    options.voters = options.default_voters();
  if (given.contains("state_dir")) options.state_dir = to_argument(given["state_dir"]);
  options.grace = time("grace").value_or(options.grace);
  options.heartbeat = time("heartbeat").value_or(options.heartbeat);
  options.timeout = time("timeout").value_or(options.timeout);
  if (!given.contains("timeout")) live::fit_timeout_to_lease(options, given.contains("heartbeat"));
  options.validate();
  return options;
}

nb::object text_or_none(std::string_view text) { return text.empty() ? nb::none() : to_str(text); }

nb::dict to_dict(const live::Overview& overview) {
  const live::Voting voting = overview.voting.value_or(live::Voting{});
  nb::list voters, links;
  for (const std::string& voter : voting.voters) voters.append(to_str(voter));
  for (const live::LinkStatus& link : overview.links)
    links.append(nb::make_tuple(to_str(link.name), text_or_none(link.address), link.up));
  nb::dict facts;
  facts["role"] = to_str(live::name_of(overview.status.state));
  facts["leader"] = text_or_none(overview.status.leader);
  facts["members"] = overview.status.members;
  facts["epoch"] = overview.status.epoch;
  facts["token"] = overview.status.token;
  facts["reason"] = text_or_none(overview.status.reason);
  facts["not_standing"] = text_or_none(overview.objection);
  facts["voters"] = voters;
  facts["voters_settled"] = voting.settled;
  facts["not_voting"] = text_or_none(voting.trouble);
  facts["links"] = links;
  return facts;
}

/// The GIL guards its fields. The links' thread never takes that, so busy Python code misses no renewal.
class LiveNode {
 public:
  explicit LiveNode(const nb::dict& given) : options_(member_options(given)) {}

  void listen() {
    live::Callbacks callbacks{.gained =
                                  [this](const live::Status& status) {
                                    const nb::gil_scoped_acquire held;
                                    gained_(status.token);
                                  },
                              .lost =
                                  [this] {
                                    const nb::gil_scoped_acquire held;
                                    lost_();
                                  },
                              .log =
                                  [this](const std::string& line) {
                                    const nb::gil_scoped_acquire held;
                                    log_(to_str(line));
                                  }};
    // In a forked child the destructor would wait for a thread that is not there.
    node_.reset(new live::Node(options_, std::move(callbacks)), [owner = getpid()](const live::Node* node) {
      if (getpid() == owner) delete node;
    });
  }

  /// Frees the port when it ends.
  void run(nb::handle gained, nb::handle lost, nb::handle log) {
    gained_ = gained, lost_ = lost, log_ = log;
    const std::shared_ptr<void> closer(nullptr, [this](void* /*nothing*/) { node_.reset(); });
    work_here(false, [node = node_] { node->run(); });
  }

  template <void (live::Node::*Request)()>
  void ask() {
    if (node_) (*node_.*Request)();
  }

  bool is_leader() const { return node_ && node_->is_leader(); }
  std::uint64_t token() const { return node_ ? node_->token() : 0; }

  nb::dict overview() const {
    if (!node_) throw InputError("the node is not running");
    return to_dict(work_here(false, [node = node_] { return node->overview(); }));
  }

 private:
  live::NodeOptions options_;
  nb::handle gained_, lost_, log_;
  std::shared_ptr<live::Node> node_;
};

}  // namespace

void bind_member(nb::module_& module) {
  nb::class_<LiveNode>(module, "LiveNode")
      .def(nb::init<const nb::dict&>())
      .def("listen", &LiveNode::listen)
      .def("run", &LiveNode::run)
      .def("stop", &LiveNode::ask<&live::Node::stop>)
      .def("drain", &LiveNode::ask<&live::Node::drain>)
      .def("resume", &LiveNode::ask<&live::Node::resume>)
      .def("rotate", &LiveNode::ask<&live::Node::rotate>)
      .def("is_leader", &LiveNode::is_leader)
      .def("token", &LiveNode::token)
      .def("overview", &LiveNode::overview);
}

}  // namespace elect::python
