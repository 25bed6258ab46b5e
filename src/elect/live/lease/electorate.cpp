#include "elect/live/lease/electorate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "elect/protocol/mixing.hpp"
#include "elect/support/error.hpp"

namespace elect::live {
namespace {

constexpr std::size_t roll_calls_kept = 8;

lease::Roster roster_of(const std::vector<std::string>& voters, const std::string& own_name) {
  if (voters.empty()) return {};
  std::uint64_t digest = 0;
  for (const std::string& name : voters) {
    for (const unsigned char byte : name + '\n') digest = mix(digest, byte);
  }
  const auto own = std::ranges::find(voters, own_name);
  return {digest | 1, static_cast<std::uint8_t>(voters.size()),
          own == voters.end() ? lease::no_seat : static_cast<std::uint8_t>(own - voters.begin())};
}

}  // namespace

VoterLists change_voters(VoterLists lists, std::vector<std::string> wanted) {
  std::ranges::sort(wanted);
  if (wanted == lists.present) return lists;
  if (!lists.established) return {std::move(wanted)};
  std::vector<std::string> changed;
  std::ranges::set_symmetric_difference(lists.present, wanted, std::back_inserter(changed));
  if (wanted == lists.former || (changed.size() == 1 && lists.settled))
    return {std::move(wanted), std::move(lists.present), true, false};
  throw InputError(
      "the voters cannot go from {} to {}, or two nodes could lead: {}. If all running nodes have the new "
      "list, or "
      "none runs, start this one with --reset-voters",
      fmt::join(lists.present, ","), fmt::join(wanted, ","),
      changed.size() == 1 ? "wait until a leader has seen the last change through"
                          : "add or remove one at a time");
}

Electorate::Electorate(const NodeId& id, VoterLists lists, Log log)
    : id_(id), lists_(std::move(lists)), log_(std::move(log)) {}

void Electorate::set_lists(VoterLists lists) {
  lists_ = std::move(lists);
  calls_.clear();
}

lease::Rosters Electorate::rosters() const {
  return {roster_of(lists_.present, id_.name.text()), roster_of(lists_.former, id_.name.text())};
}

bool Electorate::is_voter() const { return std::ranges::binary_search(lists_.present, id_.name.text()); }

bool Electorate::shares_a_list(std::uint64_t digest) const {
  return digest != 0 && std::ranges::count(rosters(), digest, &lease::Roster::digest) != 0;
}

void Electorate::hear(const LiveLease::Request& request) {
  const Remark& remark = request.remark;
  if (remark.bars == id_.random && !std::exchange(barred_, true)) log_(objection());
  if (request.releases) return;
  if (std::ranges::none_of(request.rosters, [&](std::uint64_t digest) { return shares_a_list(digest); })) {
    if (request.renews && std::exchange(lists_.rival, remark.from.name.text()) != lists_.rival)
      log_(objection());
    return;
  }
  if (request.renews) lists_.rival.clear();
  lists_.established = lists_.established || request.renews;
  const bool drops_former =
      request.renews && request.rosters == std::array<std::uint64_t, 2>{rosters()[0].digest, 0};
  if (drops_former) {
    lists_.former.clear();
    lists_.settled = lists_.settled || remark.settled;
  }
  if (request.asker != id_.random) return;
  calls_[request.sequence].drops_former = drops_former;
  if (calls_.size() > roll_calls_kept) calls_.erase(calls_.begin());
}

bool Electorate::hear(const LiveLease::Answer& answer, bool holds) {
  const auto found = calls_.find(answer.sequence);
  if (found == calls_.end()) return false;
  RollCall& call = found->second;
  const std::string name = answer.remark.from.name.text();
  const auto is_shared = [&](const lease::Roster& roster) { return shares_a_list(roster.digest); };
  if (std::ranges::none_of(answer.rosters, is_shared) && dissenter_.empty())
    log_(describe_dissent(dissenter_ = name));
  if (name == lists_.rival && std::ranges::any_of(answer.rosters, is_shared)) lists_.rival.clear();
  if (find_twin(call, answer.remark, holds)) return true;

  const lease::Roster own = rosters()[0], theirs = answer.rosters[0];
  if (theirs.digest != own.digest || theirs.seat >= own.size) return false;
  call.granting |= std::uint64_t{answer.granted} << theirs.seat;
  if (!holds || 2 * std::popcount(call.granting) <= own.size || lists_.settled) return false;
  if (call.drops_former) return lists_.settled = true;
  return !std::exchange(lists_.former, {}).empty();
}

/// The later one gives way, unless it holds the lease.
bool Electorate::find_twin(RollCall& call, const Remark& remark, bool holds) {
  if (remark.is_barred) return false;
  const Caller second{remark.from.random, remark.age};
  const Caller first = call.callers.try_emplace(remark.from.name.text(), second).first->second;
  if (first.run == second.run) return false;
  const auto standing = [&](const Caller& caller) {
    return std::pair(holds && caller.run == id_.random, caller.age);
  };
  const RunId later = std::ranges::min(first, second, {}, standing).run;
  if (std::exchange(bars_, later) == later) return false;
  log_(fmt::format("two running nodes are named {}; the later one will neither vote nor lead",
                   remark.from.name.text()));
  return true;
}

void Electorate::add_to(Remark& remark) const {
  remark.from = id_;
  remark.is_barred = barred_;
  remark.bars = bars_;
  remark.settled = lists_.settled;
}

std::string Electorate::describe_dissent(const std::string& name) const {
  return fmt::format("{} has other voters than this node's {}; give every node the same --voters", name,
                     fmt::join(lists_.present, ","));
}

std::string Electorate::objection() const {
  if (barred_) return "another running node has this node's name; give this one its own --name";
  if (lists_.rival.empty()) return "";
  return describe_dissent(lists_.rival) + "; if it is gone for good, restart this node with --reset-voters";
}

}  // namespace elect::live
