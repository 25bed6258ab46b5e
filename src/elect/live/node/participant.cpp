#include "elect/live/node/participant.hpp"

#include "elect/live/node/linked_host.hpp"

namespace elect::live {

std::string explain(const link::Refusal& refusal) {
  using Cause = link::Refusal::Cause;
  switch (refusal.cause) {
    case Cause::version:
      return Introduction::other_version(refusal.theirs);
    case Cause::settings:
      if (refusal.term == 1) {
        return fmt::format(
            "{} has voters, and {} has none; give every node the same --voters, or --per-partition",
            refusal.theirs != 0 ? "it" : "this node", refusal.theirs != 0 ? "this node" : "it");
      }
      return fmt::format("it has --min-members {}, and this node {}", refusal.theirs, refusal.ours);
    case Cause::layout:
      return fmt::format("its greeting has {} bytes, not {}", refusal.theirs, refusal.ours);
    case Cause::own_identity:
    case Cause::shared_seed:
      return "it draws the same random numbers as this node";
    case Cause::unanswered:
      return "it does not hear this node";
    case Cause::backlog:
    case Cause::queue_full:
      return "it does not keep up with what it is sent";
    case Cause::noise:
    case Cause::lossy:
    case Cause::invalid:
      break;
  }
  return "it sent an invalid frame";
}

State state_of(Role role) {
  return role == Role::leader ? State::leader : role == Role::follower ? State::follower : State::electing;
}

std::unique_ptr<Participant> Participant::make(const NodeOptions& options, Observer observer) {
  options.validate();
  return (options.part ? make_part_player : make_steady_participant)(options, std::move(observer));
}

}  // namespace elect::live
