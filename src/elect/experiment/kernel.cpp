#include "elect/experiment/kernel.hpp"

#include <algorithm>
#include <cmath>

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
constexpr Position group = 32;
using Doubles = hn::CappedTag<double, lanes>;
using Floats = hn::Rebind<float, Doubles>;
constexpr Doubles d;

alignas(64) constexpr double zeros[lanes] = {};

/// One trial in each lane.
class Batch {
 public:
  Batch(const FairKernel::Layout& layout, FairKernel::Workspace& workspace)
      : layout_(layout), stops_(workspace.stops.data()), times_(workspace.times.data()) {}

  void begin(std::uint64_t first_trial) {
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const Key key = layout_.randomness.trial_key(first_trial + lane);
      offsets_[lane] = key.offset;
      factors_[lane] = key.factor;
    }
  }

  /// Fills each node's row with the time that it offers its parent.
  void ascend() {
    for (auto end = static_cast<Position>(layout_.ascents.size()); end > 1;) {
      const Position count = std::min(group, end - 1);
      const FairKernel::Ascent* ascents = &layout_.ascents[end - count];
      draw_group(count, [&](Position i) { return ascents[i].lifetime.place; });
      for (Position i = count; i-- > 0;) offer_upwards(--end, ascents[i], draws_[i]);
    }
  }

  /// Walks down to each lane's winner, level by level, through the nodes that any lane reaches.
  void descend() {
    Stop* level = stops_;
    Stop* below = stops_ + lanes + 1;
    level->position = 0;
    fill(level->times, 0);
    fill(row(0), HUGE_VAL);  // Every lane reaches the root.
    fill(tied_, 0);
    for (unsigned reached = 1; reached != 0; std::swap(level, below)) {
      for (unsigned i = 0; i < reached; ++i) visit(level[i]);
      reached = offer_downwards(level, reached, below);
    }
  }

  Sample sample(unsigned lane) const {
    if (tied_[lane] != 0) return {};
    return {static_cast<Position>(winner_[lane]), static_cast<Position>(last_edge_[lane]), duration_[lane]};
  }

 private:
  double* row(Position position) const { return times_ + std::size_t{position} * lanes; }

  /// A draw is one long chain of arithmetic. Cut into stages, many of them overlap.
  HWY_INLINE void draw_group(Position count, auto place_of) {
    for (Position i = 0; i < count; ++i) {
      const Key place = place_of(i);
#pragma omp simd
      for (unsigned lane = 0; lane < lanes; ++lane)
        bits_[i][lane] = random_bits({offsets_[lane], factors_[lane]}, place);
    }
    for (Position i = 0; i < count; ++i) {
#pragma omp simd
      for (unsigned lane = 0; lane < lanes; ++lane) {
        halvings_[i][lane] = split_uniform(bits_[i][lane]).halvings;
        draws_[i][lane] = split_uniform(bits_[i][lane]).excess;
      }
    }
    for (Position i = 0; i < count; ++i) {
#pragma omp simd
      for (unsigned lane = 0; lane < lanes; ++lane)
        draws_[i][lane] = negative_log({halvings_[i][lane], draws_[i][lane]});
    }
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

  /// Makes this node the winner in the lanes that reach it, and turns the stop's times into those
  /// of the node's runner-up neighbour.
  HWY_INLINE void visit(Stop& stop) {
    const Position position = stop.position;
    const Position first_child = layout_.first_child[position];
    const Position end_child = layout_.first_child[position + 1];
    for (unsigned lane = 0; lane < lanes; lane += hn::Lanes(d)) {
      auto latest = hn::Load(d, stop.times + lane);
      const auto here = hn::Gt(hn::Load(d, row(position) + lane), latest);
      auto second = hn::Zero(d);
      auto edge = as_lanes(position);
      for (Position child = first_child; child < end_child; ++child) {
        const auto time = hn::Load(d, row(child) + lane);
        edge = hn::IfThenElse(hn::Gt(time, latest), as_lanes(child), edge);
        second = hn::Max(second, hn::Min(time, latest));
        latest = hn::Max(time, latest);
      }
      hn::Store(second, d, stop.times + lane);
      assign(winner_ + lane, here, as_lanes(position));
      assign(last_edge_ + lane, here, edge);
      assign(duration_ + lane, here, latest);
      assign(tied_ + lane, hn::And(here, hn::Eq(latest, second)), hn::Set(d, 1));
    }
  }

  /// Makes a stop below for each child that outlives its parent in some lane, and counts them.
  HWY_INLINE unsigned offer_downwards(const Stop* level, unsigned reached, Stop* below) {
    struct Offer {
      const Stop* parent;
      Position child;
    } offers[group];
    Position count = 0;
    unsigned stops = 0;
    const auto flush = [&]() HWY_ATTR {
      draw_group(count, [&](Position i) { return layout_.descents[offers[i].child].place; });
      for (Position i = 0; i < count; ++i)
        stops += outlives(offers[i].child, offers[i].parent->times, draws_[i], below[stops]);
      count = 0;
    };
    for (const Stop& stop : std::span(level, reached)) {
      const Position first_child = layout_.first_child[stop.position];
      const Position end_child = layout_.first_child[stop.position + 1];
      const bool few = end_child - first_child <= 4;  // Then to sift them costs more than to draw for all.
      for (Position child = first_child; child < end_child; ++child) {
        offers[count] = {&stop, child};
        count += few || is_later_anywhere(row(child), stop.times) ? 1 : 0;
        if (count == group) flush();
      }
    }
    flush();
    return stops;
  }

  /// Only the latest child can outlive its parent, whose time towards it runs from the runner-up's.
  /// Any other child, in any lane, is no later than the runner-up and so loses.
  HWY_INLINE bool outlives(Position child, const double* runner_up, const float* draws, Stop& stop) {
    const double mean = layout_.descents[child].mean;
    stop.position = child;
    auto anywhere = hn::FirstN(d, 0);
    for (unsigned lane = 0; lane < lanes; lane += hn::Lanes(d)) {
      const auto mine = death(hn::Load(d, runner_up + lane), draws + lane, mean);
      const auto theirs = hn::Load(d, row(child) + lane);
      hn::Store(mine, d, stop.times + lane);
      anywhere = hn::Or(anywhere, hn::Gt(theirs, mine));
      const auto tie = hn::Eq(theirs, mine);
      if (HWY_UNLIKELY(!hn::AllFalse(d, tie))) {
        assign(tied_ + lane, hn::And(tie, hn::Eq(theirs, hn::Load(d, duration_ + lane))), hn::Set(d, 1));
      }
    }
    return !hn::AllFalse(d, anywhere);
  }

  static HWY_INLINE bool is_later_anywhere(const double* times, const double* others) {
    auto anywhere = hn::FirstN(d, 0);
    for (unsigned lane = 0; lane < lanes; lane += hn::Lanes(d))
      anywhere = hn::Or(anywhere, hn::Gt(hn::Load(d, times + lane), hn::Load(d, others + lane)));
    return !hn::AllFalse(d, anywhere);
  }

  /// GCC makes std::fill a string instruction, which is slow to start.
  static HWY_INLINE void fill(double* target, double value) {
    for (unsigned lane = 0; lane < lanes; lane += hn::Lanes(d))
      hn::Store(hn::Set(d, value), d, target + lane);
  }

  static HWY_INLINE hn::Vec<Doubles> as_lanes(Position position) {
    return hn::Set(d, static_cast<std::int32_t>(position));
  }

  static HWY_INLINE void assign(double* target, hn::Mask<Doubles> where, hn::Vec<Doubles> value) {
    hn::Store(hn::IfThenElse(where, value, hn::Load(d, target)), d, target);
  }

  const FairKernel::Layout& layout_;
  Stop* stops_;
  double* times_;
  alignas(64) std::uint32_t offsets_[lanes];
  alignas(64) std::uint32_t factors_[lanes];
  alignas(64) std::uint32_t bits_[group][lanes];
  alignas(64) float halvings_[group][lanes];
  alignas(64) float draws_[group][lanes];
  alignas(64) double winner_[lanes] = {};
  alignas(64) double last_edge_[lanes] = {};
  alignas(64) double duration_[lanes] = {};
  alignas(64) double tied_[lanes] = {};
};

}  // namespace

void run_batches(const FairKernel::Layout& layout, std::uint64_t first_trial, Sample* samples,
                 std::size_t count, FairKernel::Workspace& workspace) {
  Batch batch(layout, workspace);
  for (std::size_t done = 0; done < count; done += lanes) {
    batch.begin(first_trial + done);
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
  workspace.stops.resize(2 * (lanes + 1));  // Two levels, each of one stop per lane and one being tried.
  HWY_DYNAMIC_DISPATCH(run_batches)(layout_, first_trial, samples.data(), samples.size(), workspace);
}

const char* vector_instructions() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace elect
#endif
