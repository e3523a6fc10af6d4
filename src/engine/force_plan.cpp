#include "engine/force_plan.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace lockstep {
namespace {

/// The first launch with a force must give every atom one, and only the last can move the atoms. So
/// forces that finalise come before those that only add, and go last among themselves if they end
/// by finalising.
int rank_of(const std::vector<Launch>& force) {
  const auto has = [&](Launch::Output output) {
    return std::ranges::count(force, output, &Launch::output) > 0;
  };
  if (has(Launch::Output::redistributes)) return 4;
  if (has(Launch::Output::finalizes))
    return force.back().output == Launch::Output::finalizes ? 2 : 1;
  return has(Launch::Output::adds) || has(Launch::Output::adds_atomically) ? 3 : 0;
}

}  // namespace

void ForcePlan::assign(std::vector<std::vector<Launch>> forces, bool listed) {
  std::ranges::stable_sort(forces, {}, rank_of);
  launches_.clear();
  for (std::vector<Launch>& own : forces) std::ranges::move(own, std::back_inserter(launches_));
  // Work that waits for the second queue comes after all that can be done in the meantime.
  const auto last = std::ranges::find(launches_, Launch::Output::redistributes, &Launch::output);
  std::stable_partition(launches_.begin(), last, [](const Launch& launch) {
    return launch.order != Launch::Queue::after_aside;
  });
  listed_ = listed;
  // A deck must cover every pair of species, and the entries that can do so finalise.
  if (std::ranges::count(launches_, Launch::Output::finalizes, &Launch::output) == 0)
    throw std::logic_error("no launch gives every atom a force");
}

void ForcePlan::queue(u32 actions, u32 time, bool new_step) const {
  Domain& domain = state_.domain;
  actions |= standing_actions();
  bool adding = false;
  for (const Launch& launch : launches_) {
    kernel::ForcePass pass = launch.pass;
    pass.actions = actions;
    pass.elapsed = time;
    pass.new_step = new_step;
    if (&launch != &launches_.back()) pass.actions &= ~u32{kernel::BEGIN_STEP};
    const bool adds =
        launch.output == Launch::Output::adds_atomically && (actions & kernel::TALLY) == 0;
    if (std::exchange(adding, adds) && adds) pass.actions |= BESIDE_LAST;
    queue_one(launch, pass);

    if (launch.output == Launch::Output::finalizes) actions |= kernel::ADD_FORCE;
    if (launch.forwards != nullptr) domain.forward(*launch.forwards);
    if (launch.sums_back != nullptr) domain.sum_back(*launch.sums_back);
    if (launch.sums != nullptr) domain.sum(*launch.sums);
  }
}

bool ForcePlan::can_take_steps() const {
  const std::optional<Launch::Steps>& steps = launches_.front().steps;
  return launches_.size() == 1 && !capped_ && steps && steps->possible();
}

void ForcePlan::queue_steps(u32 steps, u32 time) const {
  const Launch& launch = launches_.front();
  kernel::ForcePass pass = launch.pass;
  pass.actions = kernel::BEGIN_STEP | (standing_actions() & WIDE_FORCES);
  pass.elapsed = time - steps;
  pass.new_step = 1;
  if (steps % 2 == 1) std::swap(state_.now.positions, state_.spare.positions);
  launch.steps.value().queue(pass, steps);
  if (steps % 2 == 1) std::swap(state_.now.positions, state_.spare.positions);
}

void ForcePlan::queue_one(const Launch& launch, kernel::ForcePass pass) const {
  Device& device = state_.device;
  if (launch.order == Launch::Queue::after_aside) device.rejoin();
  if (launch.input == Launch::Input::ghosts_at_borders && state_.domain.sending()) {
    kernel::ForcePass inner = pass;
    inner.actions |= INNER_TILES;
    launch.queue(inner);
    device.flush();
    pass.actions |= BORDER_TILES;
  }
  if (launch.input != Launch::Input::own_atoms) state_.domain.receive();
  if (launch.order == Launch::Queue::aside) {
    device.queue_aside([&] { launch.queue(pass); });
  } else {
    launch.queue(pass);
  }
}

}  // namespace lockstep
