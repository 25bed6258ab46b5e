#include "elect/engine/random.hpp"
#include "elect/engine/simulate/delay.hpp"

// Highway compiles this file once for each instruction set and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "elect/engine/simulate/delay_stream.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace elect::HWY_NAMESPACE {

struct BatchPlaces {
  std::array<std::uint32_t, DelayStream::batch_size> offset, factor;
};

constexpr BatchPlaces batch_places = [] {
  BatchPlaces places{};
  for (unsigned i = 0; i < DelayStream::batch_size; ++i) {
    const Key key = Key::from(SplitMix::at(0, i));
    places.offset[i] = key.offset;
    places.factor[i] = key.factor;
  }
  return places;
}();

void draw_delays(DelayModel model, Key batch, double* HWY_RESTRICT delays) {
  std::array<std::uint32_t, DelayStream::batch_size> bits;
  for (unsigned i = 0; i < bits.size(); ++i) {
    bits[i] = random_bits(batch, {batch_places.offset[i], batch_places.factor[i]});
  }
  if (model.kind == DelayModel::Kind::exponential) {
    for (unsigned i = 0; i < bits.size(); ++i)
      delays[i] = model.least + model.spread * unit_exponential(bits[i]);
  } else {
    for (unsigned i = 0; i < bits.size(); ++i) delays[i] = model.least + model.spread * unit_uniform(bits[i]);
  }
}

}  // namespace elect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace elect {

HWY_EXPORT(draw_delays);

void DelayStream::refill() {
  const Key batch = Randomness::as_trial_key(SplitMix::at(seed_, batches_++));
  HWY_DYNAMIC_DISPATCH(draw_delays)(model_, batch, batch_.data());
  used_ = 0;
}

}  // namespace elect
#endif
