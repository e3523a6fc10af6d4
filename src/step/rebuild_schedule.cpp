#include "step/rebuild_schedule.hpp"

#include <algorithm>

namespace lockstep {
namespace {

// The fastest atom's displacement varies by a few percent from one list to the next.
constexpr double aim = 0.95;
constexpr double fading = 0.995;
constexpr u32 most_patience = 4096;
constexpr u32 longest_interval = 1 << 20;

}  // namespace

void RebuildSchedule::set_skin(double skin) {
  if (skin == skin_) return;
  const double oldest = skin_ > 0 ? (interval_ - 1) * skin / skin_ : 3;
  skin_ = skin;
  patience_ = std::min(patience_, 16u);
  set_interval(static_cast<u32>(std::min<double>(oldest, longest_interval)) + 1);
}

bool RebuildSchedule::rebuild_at_next_step() {
  if (++age_ < interval_) return false;
  age_ = 0;
  ++lists_;
  return true;
}

void RebuildSchedule::held(double peak) {
  worst_ = std::max(peak, fading * worst_);
  if (lists_ < patience_) return;
  // Displacement grows no faster than time. An interval of 1 says nothing, so 2 is simply tried.
  const double oldest = interval_ - 1;
  const auto fitting = static_cast<u32>(std::min(oldest * aim / std::max(worst_, 0.5), 1e9)) + 1;
  const u32 longer = interval_ <= 3 && worst_ < 0.75 ? std::max(fitting, interval_ + 1) : fitting;
  if (longer > interval_) {
    patience_ = std::max(1u, patience_ * 3 / 4);
    set_interval(longer);
  }
}

void RebuildSchedule::failed(u32 age) {
  patience_ = std::clamp(4 * patience_, 16u, most_patience);
  set_interval(std::min(interval_ - 1, age - age / 16));
}

void RebuildSchedule::set_interval(u32 interval) {
  interval_ = std::clamp(interval, 1u, skin_ > 0 ? longest_interval : 1);
  lists_ = 0;
  worst_ = 0;
}

}  // namespace lockstep
