#include "engine/comparison.hpp"

#include <fmt/format.h>

#include <deque>

#include "engine/time_loop.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

constexpr u64 steps_between_looks = 200;

struct Look {
  u64 step = 0;
  System system;
  Evaluation evaluation;
  std::string instability;
};

/// A simulation that may have failed.
class Runner {
 public:
  Runner(Device& device, const Model& model) : model_(model) {
    try {
      simulation_.emplace(device, model);
    } catch (const InstabilityError& error) {
      instability_ = error.what();
    }
  }

  Look look_at(u64 step) {
    if (!simulation_) return {model_.first_step, model_.system, {}, instability_};
    Observer nobody;
    try {
      if (instability_.empty()) simulation_->run(nobody, step);
    } catch (const InstabilityError& error) {
      instability_ = error.what();
    }
    return {simulation_->step(), simulation_->system(), simulation_->evaluate(), instability_};
  }

  void release() { simulation_.reset(); }

 private:
  const Model& model_;
  std::optional<TimeLoop> simulation_;
  std::string instability_;
};

std::optional<Difference> difference_of(const Look& a, const Look& b) {
  const u64 step = std::min(a.step, b.step);
  const std::string& failed =
      a.step <= b.step && !a.instability.empty() ? a.instability : b.instability;
  const bool one_failed =
      a.step != b.step || a.evaluation.atoms.forces.size() != b.evaluation.atoms.forces.size();
  if (one_failed)
    return Difference{step + 1, std::nullopt, "only one of the two became unstable: " + failed};

  std::optional<Difference> found;
  const auto look_for = [&](const char* what, const auto& ours, const auto& theirs, auto part) {
    const auto place = std::ranges::mismatch(ours, theirs, {}, part, part).in1;
    if (found || place == ours.end()) return;
    const auto id = static_cast<u32>(place - ours.begin());
    found = {step, id,
             fmt::format("the {} atom {} ({})", what, id + 1,
                         a.system.species[a.system.atoms[id].species])};
  };
  // In the order of cause and effect within a step.
  look_for("position of", a.system.atoms, b.system.atoms, &Atom::position);
  look_for("force on", a.evaluation.atoms.forces, b.evaluation.atoms.forces, std::identity());
  look_for("velocity of", a.system.atoms, b.system.atoms, std::identity());
  look_for("energy of", a.evaluation.atoms.energies, b.evaluation.atoms.energies, std::identity());
  if (found) return found;
  const Totals& ours = a.evaluation.totals;
  const Totals& theirs = b.evaluation.totals;
  if (ours.energies != theirs.energies || ours.virial != theirs.virial ||
      ours.kinetic != theirs.kinetic)
    return Difference{step, std::nullopt, "the total energy or virial"};
  if (a.instability != b.instability)
    return Difference{step + 1, std::nullopt, "the instability: " + failed};
  return std::nullopt;
}

/// By bisection from a state that both had. Each trial is one run, as a fault may need its batches.
Difference first_difference(Device& one, Device& other, Model model, const Look& agreed,
                            u64 seen_at, Difference seen) {
  if (agreed.step > 0) {
    model.system = agreed.system;
    model.first_step = agreed.step;
  }
  const auto difference_at = [&](u64 step) {
    const Look ours = Runner(one, model).look_at(step);
    return difference_of(ours, Runner(other, model).look_at(step));
  };
  std::optional<Difference> first = difference_at(seen_at);
  seen.repeatable = false;
  for (u64 low = agreed.step, high = seen_at; first && high > low + 1;) {
    const u64 middle = low + (high - low) / 2;
    const std::optional<Difference> earlier = difference_at(middle);
    (earlier ? high : low) = middle;
    if (earlier) first = earlier;
  }
  return first.value_or(seen);
}

}  // namespace

std::vector<Verdict> compare_devices(std::span<Device* const> devices, const Model& model,
                                     u64 stop_at, const std::function<void(u64)>& progress) {
  std::deque<Runner> runners;
  for (Device* device : devices) runners.emplace_back(*device, model);
  std::vector<Verdict> verdicts(devices.size());
  const auto note = [&](std::size_t index, const Look& look) {
    verdicts[index] = {look.step, state_hash(look.system, look.step, model.seed), look.instability};
  };

  const u64 end = std::min(stop_at, model.total_steps());
  std::optional<Look> agreed;
  for (u64 step = 0;; step = std::min(end, step + steps_between_looks)) {
    Look expected = runners[0].look_at(step);
    note(0, expected);
    for (std::size_t index = 1; index < devices.size(); ++index) {
      std::optional<Difference>& difference = verdicts[index].difference;
      if (difference) continue;
      const Look look = runners[index].look_at(step);
      note(index, look);
      difference = difference_of(expected, look);
      if (!difference) continue;
      runners[index].release();
      if (agreed) {
        difference =
            first_difference(*devices[0], *devices[index], model, *agreed, step, *difference);
      } else {
        difference->step = 0;
      }
    }
    progress(step);
    const auto agreeing =
        std::ranges::count_if(verdicts, [](const Verdict& verdict) { return !verdict.difference; });
    if (step == end || !expected.instability.empty() || (agreeing == 1 && devices.size() > 1))
      return verdicts;
    agreed = std::move(expected);
  }
}

}  // namespace lockstep
