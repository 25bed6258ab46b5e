#include "elect/experiment/kernel.hpp"

#include <algorithm>

// Highway compiles this file once for each instruction set and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "elect/experiment/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace elect::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Lifetime = FairKernel::Lifetime;
using Stop = FairKernel::Stop;

constexpr unsigned lanes = FairKernel::lanes;
using Doubles = hn::CappedTag<double, lanes>;
using Floats = hn::Rebind<float, Doubles>;
constexpr Doubles d;

alignas(64) constexpr double zeros[lanes] = {};

/// One trial in each lane.
class Batch {
 public:
  Batch(const FairKernel::Layout& layout, FairKernel::Workspace& workspace, std::uint64_t first_trial)
      : layout_(layout), stops_(workspace.stops), times_(workspace.times.data()) {
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const Key key = layout.randomness.trial_key(first_trial + lane);
      offsets_[lane] = key.offset;
      factors_[lane] = key.factor;
    }
  }

  /// Fills each node's row with the time that it offers its parent.
  void ascend() {
    // Draws are long chains of arithmetic. Apart from the sums, many of them overlap.
    constexpr Position group = 32;
    alignas(64) std::uint32_t bits[group][lanes];
    alignas(64) float draws[group][lanes];
    for (auto end = static_cast<Position>(layout_.ascents.size()); end > 1;) {
      const Position count = std::min(group, end - 1);
      const FairKernel::Ascent* ascents = &layout_.ascents[end - count];
      for (Position i = 0; i < count; ++i) draw_bits(ascents[i].lifetime.place, bits[i]);
      for (Position i = 0; i < count; ++i) to_exponentials(bits[i], draws[i]);
      for (Position i = count; i-- > 0;) offer_upwards(--end, ascents[i], draws[i]);
    }
  }

  /// Walks down to each lane's winner, level by level, through the nodes that any lane reaches.
  void descend() {
    std::copy_n(zeros, lanes, stops_[0].from_above);
    stops_[0].position = 0;
    std::fill_n(row(0), lanes, HUGE_VAL);  // Every lane reaches the root.
    for (std::size_t reached = 1; reached != 0;) {
      std::size_t next = lanes;
      for (std::size_t i = 0; i < reached; ++i) next = visit(stops_[i], next);
      reached = next - lanes;
      std::copy_n(&stops_[lanes], reached, stops_.begin());
    }
  }

  Sample sample(unsigned lane) const {
    if (tied_[lane] != 0) return {};
    return {static_cast<Position>(winner_[lane]), static_cast<Position>(last_edge_[lane]), duration_[lane]};
  }

 private:
  double* row(Position position) const { return times_ + std::size_t{position} * lanes; }

  HWY_INLINE void draw_bits(Key place, std::uint32_t* HWY_RESTRICT bits) const {
#pragma omp simd
    for (unsigned lane = 0; lane < lanes; ++lane)
      bits[lane] = random_bits({offsets_[lane], factors_[lane]}, place);
  }

  static HWY_INLINE void to_exponentials(const std::uint32_t* HWY_RESTRICT bits, float* HWY_RESTRICT draws) {
#pragma omp simd
    for (unsigned lane = 0; lane < lanes; ++lane) draws[lane] = unit_exponential(bits[lane]);
  }

  static HWY_INLINE hn::Vec<Doubles> death(hn::Vec<Doubles> since, const float* draws, double mean) {
    return hn::Add(since, hn::Mul(hn::PromoteTo(d, hn::Load(Floats(), draws)), hn::Set(d, mean)));
  }

  /// Until now the node's row has held the latest time of its children.
  HWY_INLINE void offer_upwards(Position position, FairKernel::Ascent ascent, const float* draws) const {
    double* own = row(position);
    double* parent = row(ascent.parent);
    // Indexing, because a branch on the shape of a random tree is mispredicted half the time.
    const double* const own_or_zeros[] = {own, zeros};
    const double* const parent_or_zeros[] = {parent, zeros};
    const double* since = own_or_zeros[ascent.leaf];
    const double* siblings = parent_or_zeros[ascent.first_to_arrive];
    for (unsigned lane = 0; lane < lanes; lane += hn::Lanes(d)) {
      const auto time = death(hn::Load(d, since + lane), draws + lane, ascent.lifetime.mean);
      hn::Store(time, d, own + lane);
      hn::Store(hn::Max(time, hn::Load(d, siblings + lane)), d, parent + lane);
    }
  }

  /// Makes this node the winner in the lanes that reach it, and adds a stop from `next` on for each
  /// child that outlives it in one of them. Returns the new end of the stops.
  HWY_INLINE std::size_t visit(const Stop& stop, std::size_t next) {
    const Position position = stop.position;
    const Position first_child = layout_.first_child[position];
    const Position end_child = layout_.first_child[position + 1];

    alignas(64) double runner_up[lanes];
    for (unsigned lane = 0; lane < lanes; lane += hn::Lanes(d)) {
      auto latest = hn::Load(d, stop.from_above + lane);
      const auto here = hn::Gt(hn::Load(d, row(position) + lane), latest);
      auto second = hn::Zero(d);
      auto edge = hn::Set(d, position);
      for (Position child = first_child; child < end_child; ++child) {
        const auto time = hn::Load(d, row(child) + lane);
        edge = hn::IfThenElse(hn::Gt(time, latest), hn::Set(d, child), edge);
        second = hn::Max(second, hn::Min(time, latest));
        latest = hn::Max(time, latest);
      }
      hn::Store(second, d, runner_up + lane);
      assign(winner_ + lane, here, hn::Set(d, position));
      assign(last_edge_ + lane, here, edge);
      assign(duration_ + lane, here, latest);
      assign(tied_ + lane, hn::And(here, hn::Eq(latest, second)), hn::Set(d, 1));
    }
    for (Position child = first_child; child < end_child; ++child)
      next += offer_downwards(child, runner_up, stops_[next]);
    return next;
  }

  /// Only the latest child can outlive the node, and for it the node's time runs from the runner-up's.
  /// Any other child, in any lane, is no later than the runner-up and so loses.
  HWY_INLINE bool offer_downwards(Position child, const double* runner_up, Stop& stop) {
    const Lifetime lifetime = layout_.descents[child];
    alignas(64) std::uint32_t bits[lanes];
    alignas(64) float draws[lanes];
    draw_bits(lifetime.place, bits);
    to_exponentials(bits, draws);

    stop.position = child;
    auto outlives = hn::FirstN(d, 0);
    for (unsigned lane = 0; lane < lanes; lane += hn::Lanes(d)) {
      const auto mine = death(hn::Load(d, runner_up + lane), draws + lane, lifetime.mean);
      const auto theirs = hn::Load(d, row(child) + lane);
      hn::Store(mine, d, stop.from_above + lane);
      outlives = hn::Or(outlives, hn::Gt(theirs, mine));
      const auto is_latest = hn::Eq(theirs, hn::Load(d, duration_ + lane));
      assign(tied_ + lane, hn::And(is_latest, hn::Eq(theirs, mine)), hn::Set(d, 1));
    }
    return !hn::AllFalse(d, outlives);
  }

  static HWY_INLINE void assign(double* target, hn::Mask<Doubles> where, hn::Vec<Doubles> value) {
    hn::Store(hn::IfThenElse(where, value, hn::Load(d, target)), d, target);
  }

  const FairKernel::Layout& layout_;
  LargeVector<Stop>& stops_;
  double* times_;
  alignas(64) std::uint32_t offsets_[lanes];
  alignas(64) std::uint32_t factors_[lanes];
  alignas(64) double winner_[lanes] = {};
  alignas(64) double last_edge_[lanes] = {};
  alignas(64) double duration_[lanes] = {};
  alignas(64) double tied_[lanes] = {};
};

}  // namespace

void run_batches(const FairKernel::Layout& layout, std::uint64_t first_trial, Sample* samples,
                 std::size_t count, FairKernel::Workspace& workspace) {
  for (std::size_t done = 0; done < count; done += lanes) {
    Batch batch(layout, workspace, first_trial + done);
    batch.ascend();
    batch.descend();
    for (unsigned lane = 0; lane < lanes && done + lane < count; ++lane)
      samples[done + lane] = batch.sample(lane);
  }
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace elect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace elect {

HWY_EXPORT(run_batches);
HWY_EXPORT(target_name);

void FairKernel::run(std::uint64_t first_trial, std::span<Sample> samples, Workspace& workspace) const {
  workspace.times.resize(layout_.ascents.size() * lanes);
  workspace.stops.resize(2 * lanes + 1);  // Two levels of one stop per lane, and one being tried.
  HWY_DYNAMIC_DISPATCH(run_batches)(layout_, first_trial, samples.data(), samples.size(), workspace);
}

const char* vector_instructions() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace elect
#endif
