#include "elect/live/cluster/cluster.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "elect/live/node/event.hpp"
#include "elect/os/process.hpp"
#include "elect/support/error.hpp"
#include "elect/support/text.hpp"

namespace elect::live {
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* no_start = "cannot start the cluster";

/// Binds a free port without listening. The system then gives it to nobody, but a node can ask for it.
std::pair<Descriptor, Address> reserve_port() {
  Descriptor holder(or_throw(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), no_start));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  const int yes = 1;
  or_throw(bind(holder.get(), reinterpret_cast<sockaddr*>(&address), size), no_start);
  or_throw(setsockopt(holder.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes), no_start);
  or_throw(getsockname(holder.get(), reinterpret_cast<sockaddr*>(&address), &size), no_start);
  return {std::move(holder), Address{"127.0.0.1", ntohs(address.sin_port)}};
}

/// In memory, so that no way of ending leaves it behind. The members inherit it.
Descriptor key_file_of(const Key& key) {
  Descriptor file(or_throw(memfd_create("elect-key", 0), no_start));
  or_throw(fchmod(file.get(), S_IRUSR), no_start);
  or_throw(file.write_all(key.text()) ? 0 : -1, no_start);
  return file;
}

std::vector<std::string> command_for(const DaemonOptions& options, int key_file) {
  const NodeOptions& node = options.node;
  std::vector<std::string> command{std::filesystem::read_symlink("/proc/self/exe"), "node"};
  const auto add = [&](std::string_view name, const auto& value, std::string_view unit = "") {
    command.push_back(fmt::format("--{}={}{}", name, value, unit));
  };
  add("name", node.name);
  add("listen", node.listen.text());
  add("key", fmt::format("/proc/self/fd/{}", key_file));
  for (const Neighbour& neighbour : node.neighbours)
    add("neighbour", neighbour.name + '=' + neighbour.address.text());
  add("weight", node.weight);
  add("min-members", node.min_members);
  add("heartbeat", node.heartbeat.count(), "ms");
  add("timeout", node.timeout.count(), "ms");
  add("grace", node.grace.count(), "ms");
  add("stop-timeout", options.stop_timeout.count(), "ms");
  if (node.rotate) add("rotate", node.rotate->count(), "ms");
  if (!options.program.empty()) add("exec", options.program);
  return command;
}

}  // namespace

struct Cluster::Member {
  std::string name;
  Descriptor port_holder;
  Address address;
  std::vector<std::string> command;
  pid_t pid = 0;      ///< 0 unless it runs.
  Descriptor ending;  ///< Readable once it has ended.
  Status status;
};

Cluster::Cluster(const Network& network, const ClusterOptions& options)
    : network_(network), once_(options.once), stop_timeout_(options.shared.stop_timeout) {
  if (network.node_count() > max_cluster_nodes || network.edge_count() > max_cluster_links) {
    throw InputError(
        "a cluster can have {} nodes and {} links, not {} and {}; `run` simulates larger networks",
        max_cluster_nodes, with_commas(max_cluster_links), with_commas(network.node_count()),
        with_commas(network.edge_count()));
  }
  DaemonOptions daemon = options.shared;
  if (!daemon.program.empty()) daemon.program = locate_program(daemon.program);
  NodeOptions& node = daemon.node;
  node.key = Key::fresh();
  key_file_ = key_file_of(node.key);
  bell_ = Descriptor(or_throw(eventfd(0, EFD_CLOEXEC), no_start));
  int ends[2];  // One pipe serves all: a line is short enough to be written whole.
  or_throw(pipe2(ends, O_CLOEXEC), no_start);
  events_in_ = Descriptor(ends[0]);
  events_out_ = Descriptor(ends[1]);

  for (NodeIndex index = 0; index < network.node_count(); ++index) {
    auto [holder, address] = reserve_port();
    members_.push_back({network.name(index), std::move(holder), std::move(address)});
  }
  for (NodeIndex index = 0; index < network.node_count(); ++index) {
    node.name = members_[index].name;
    node.listen = members_[index].address;
    node.weight = options.weights.empty() ? 1 : options.weights[index];
    std::set<NodeIndex> neighbours;  // Parallel edges make one link.
    for (const Link& link : network.links(index)) neighbours.insert(link.neighbour);
    node.neighbours.clear();
    for (const NodeIndex other : neighbours)
      node.neighbours.push_back({members_[other].name, members_[other].address});
    node.grace = neighbours.empty() ? Duration(0) : options.shared.node.grace;
    node.validate();
    members_[index].command = command_for(daemon, key_file_.get());
  }
}

Cluster::~Cluster() {
  // All are frozen until all have been told, so that none takes over from one that was told first.
  for (const int signal : {SIGSTOP, SIGTERM, SIGCONT}) {
    for (const Member& member : members_) {
      if (member.pid != 0) kill(member.pid, signal);
    }
  }
  const auto deadline = Clock::now() + stop_timeout_ + std::chrono::seconds(10);
  const SignalsBlocked uninterrupted;
  for (const Member& member : members_) {
    if (member.pid == 0) continue;
    pollfd ending{member.ending.get(), POLLIN};
    const Duration left = std::max(Duration(0), std::chrono::ceil<Duration>(deadline - Clock::now()));
    if (ending.fd < 0 || poll(&ending, 1, static_cast<int>(left.count())) <= 0) kill(member.pid, SIGKILL);
    wait_for(member.pid);
  }
}

Cluster::End Cluster::run(const Observer& observer) {
  for (Member& member : members_) start(member);
  while (true) {
    std::vector<pollfd> watched{{bell_.get(), POLLIN}, {events_in_.get(), POLLIN}, {STDOUT_FILENO, 0}};
    for (const Member& member : members_) watched.push_back({member.ending.get(), POLLIN});
    if (poll(watched.data(), watched.size(), -1) < 0 && errno != EINTR)
      or_throw(-1, "cannot watch the cluster");
    if (watched[0].revents != 0 || watched[2].revents != 0) return End::stopped;
    if (watched[1].revents != 0 && read_events(observer)) return *outcome();
    for (std::size_t index = 0; index < members_.size(); ++index) {
      if (watched[index + 3].revents != 0) bury(members_[index], observer);
    }
    if (const auto end = outcome()) return *end;
  }
}

void Cluster::stop() { eventfd_write(bell_.get(), 1); }

void Cluster::start(Member& member) {
  const CStrings command(member.command);
  // Outside the terminal's process group, it still logs there.
  const auto may_log = [] { return std::signal(SIGTTOU, SIG_IGN) != SIG_ERR; };
  member.pid = start_program(
      {.command = command, .standard = {-1, events_out_.get(), -1}, .dependent = true, .prepare = may_log});
  member.ending = Descriptor(static_cast<int>(or_throw(syscall(SYS_pidfd_open, member.pid, 0), no_start)));
}

bool Cluster::read_events(const Observer& observer) {
  std::array<char, 1 << 16> buffer;
  unfinished_line_.append(
      buffer.data(), or_throw(read(events_in_.get(), buffer.data(), buffer.size()), "cannot read events"));
  std::string_view rest = unfinished_line_;
  while (const std::size_t size = rest.find('\n') + 1) {
    const std::string_view line = rest.substr(0, size);
    rest.remove_prefix(size);
    const auto event = parse_event_line(line);
    if (!event) continue;
    observer.event(line);
    const auto member = std::ranges::find(members_, event->pid, &Member::pid);
    if (member != members_.end()) member->status = event->status;
    if (outcome()) return true;  // With rotation, the next line may undo it.
  }
  unfinished_line_ = std::string(rest);
  return false;
}

void Cluster::bury(Member& member, const Observer& observer) {
  const int status = wait_for(member.pid).value_or(0);
  observer.note(fmt::format("node {} (pid {}) {}", member.name, member.pid, describe_end(status)));
  member.pid = 0;
  member.ending = Descriptor();
}

std::optional<Cluster::End> Cluster::outcome() const {
  if (std::ranges::all_of(members_, [](const Member& member) { return member.pid == 0; }))
    return End::all_gone;
  if (!once_) return std::nullopt;
  End end = End::agreed;
  std::vector<bool> seen(members_.size());
  for (NodeIndex root = 0; root < members_.size(); ++root) {
    if (seen[root] || members_[root].pid == 0) continue;
    if (!part_agrees(root, seen)) return std::nullopt;
    if (members_[root].status.leader.empty()) end = End::agreed_without_leader;
  }
  return end;
}

bool Cluster::part_agrees(NodeIndex root, std::vector<bool>& seen) const {
  const Status& first = members_[root].status;
  std::vector<NodeIndex> part{root};
  seen[root] = true;
  for (std::size_t next = 0; next < part.size(); ++next) {
    const Status& status = members_[part[next]].status;
    if (status.epoch != first.epoch || status.leader != first.leader || status.members != first.members)
      return false;
    for (const Link& link : network_.links(part[next])) {
      if (seen[link.neighbour] || members_[link.neighbour].pid == 0) continue;
      seen[link.neighbour] = true;
      part.push_back(link.neighbour);
    }
  }
  return first.members == part.size();
}

}  // namespace elect::live
