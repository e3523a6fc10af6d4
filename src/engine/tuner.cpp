#include "engine/tuner.hpp"

#include <algorithm>

namespace lockstep {
namespace {

constexpr std::size_t batches_per_timing = 3;
// A smaller gain than this may be noise.
constexpr double clear_gain = 0.985;
// A trial that is this much slower in its first batch gets no more.
constexpr double hopeless = 1.3;
constexpr double skin_factor = 1.2;

using Move = std::function<Tuning(const Tuning&)>;

template <class Member, class Change>
Move changing(Member member, Change change) {
  return [=](Tuning tuning) {
    tuning.*member = change(tuning.*member);
    return tuning;
  };
}

std::vector<Move> moves_for_atoms(const DeviceInfo& device) {
  const u32 largest = std::min(1024u, std::bit_floor(device.largest_group));
  // A list with no tiles has a group size of its own. That of tiles follows from their size.
  const auto regrouped = [largest](double factor) {
    return [=](Tuning t) {
      if (t.tile_atoms == 0)
        t.group_size = std::clamp(static_cast<u32>(factor * with_row_group(t).group_size),
                                  std::min(32u, largest), largest);
      return t;
    };
  };
  return {
      changing(&Tuning::tile_atoms, [](u32 atoms) { return atoms == 0 ? 224 : 0; }),
      changing(&Tuning::threads_per_atom, [](u32 threads) { return std::min(2 * threads, 32u); }),
      changing(&Tuning::threads_per_atom, [](u32 threads) { return std::max(threads / 2, 1u); }),
      regrouped(2),
      regrouped(0.5),
      changing(&Tuning::cells_per_radius, [](u32 cells) { return std::min(cells + 1, 3u); }),
      changing(&Tuning::cells_per_radius, [](u32 cells) { return std::max(cells - 1, 1u); })};
}

}  // namespace

Tuner::Tuner(const Tuning& start, const Performance& fixed, const DeviceInfo& device, Scope scope,
             double least_skin)
    : fixed_(fixed), backend_(device.backend), best_(start), tried_{start} {
  if (!fixed.tune || !start.listed) return;
  if (scope != Scope::skin && device.backend != Backend::cpu) {
    moves_ = {changing(&Tuning::tile_atoms,
                       [](u32 atoms) { return std::min(divide_up(3 * atoms, 2u), 896u); }),
              changing(&Tuning::tile_atoms,
                       [](u32 atoms) { return atoms < 24 ? atoms : atoms * 2 / 3; })};
    if (scope == Scope::atoms)
      std::ranges::move(moves_for_atoms(device), std::back_inserter(moves_));
  }
  moves_.push_back(changing(&Tuning::skin, [](double skin) { return skin * skin_factor; }));
  moves_.push_back(changing(&Tuning::skin, [least_skin](double skin) {
    return std::max(skin / skin_factor, std::min(skin, least_skin));
  }));
}

std::optional<Tuning> Tuner::timed(const Tuning& current, double seconds_per_step,
                                   bool affordable) {
  if (!trial_) best_ = current;  // The stepper may have had to shrink its tiles.
  times_.push_back(seconds_per_step);
  const bool given_up = trial_ && std::ranges::min(times_) > hopeless * best_time_;
  if (times_.size() < batches_per_timing && !given_up) return std::nullopt;
  std::ranges::sort(times_);
  const double fastest = times_.front(), median = times_[times_.size() / 2];
  times_.clear();

  // The best is timed afresh before each trial, because the system itself changes as it runs. A
  // busy host only adds time, so a trial must beat the fastest of those batches.
  if (!trial_) {
    best_time_ = fastest;
    return affordable ? next_trial() : std::nullopt;
  }
  trial_ = false;
  if (current != best_ && median < clear_gain * best_time_) {
    best_ = current;
    best_time_ = fastest;
    return affordable ? next_trial() : std::nullopt;
  }
  moves_.pop_front();
  return best_;
}

std::optional<Tuning> Tuner::next_trial() {
  const auto alike = [](Tuning a, const Tuning& b) {
    if (std::abs(a.skin - b.skin) < 0.01 * b.skin) a.skin = b.skin;
    return a == b;
  };
  for (; !moves_.empty(); moves_.pop_front()) {
    const Tuning candidate = overridden(moves_.front()(best_), fixed_, backend_);
    if (alike(candidate, best_) ||
        std::ranges::any_of(tried_, [&](const Tuning& old) { return alike(candidate, old); }))
      continue;
    tried_.push_back(candidate);
    trial_ = true;
    return candidate;
  }
  return std::nullopt;
}

}  // namespace lockstep
