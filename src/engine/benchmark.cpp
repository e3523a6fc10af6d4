#include "engine/benchmark.hpp"

#include "core/stopwatch.hpp"

namespace lockstep {

BenchmarkResult run_benchmark(Device& device, std::span<const Model* const> models, double seconds,
                              bool with_profile) {
  BenchmarkResult result;
  const Stopwatch startup;
  Domain domain;
  BatchController controller(device, models, domain);
  Stepper& stepper = controller.stepper();
  for (u32 replica = 0; replica < models.size(); ++replica)
    stepper.set_dynamics(replica, models[replica]->stages.front());
  result.startup_seconds = startup.seconds();

  // The samples of a free energy are part of its work. Other rows are only output.
  const Model& model = *models.front();
  const bool samples = model.output.thermo && model.force_field.samples();
  const Period rows = samples ? model.output.thermo->every : Period{};
  const auto sampled = [&](u64 step) {
    return samples && rows.next_after(step - 1, 0, model.stages.front().timestep) == step;
  };
  while (stepper.step() < warm_up_steps)
    controller.advance(warm_up_steps - stepper.step(), 0, sampled);
  const std::vector<System> systems = stepper.state().download();
  for (u32 replica = 0; replica < models.size(); ++replica)
    result.hash += state_hash(systems[replica], warm_up_steps, models[replica]->seed);

  const auto steps_per_second = [&](double duration) {
    const u64 first = stepper.step();
    const Stopwatch stopwatch;
    while (stopwatch.seconds() < duration) controller.advance(most_steps, 0, sampled);
    return static_cast<double>(stepper.step() - first) / stopwatch.seconds();
  };
  steps_per_second(seconds / 2);
  for (const Stopwatch tuning; !controller.settled() && tuning.seconds() < 12 * seconds;)
    controller.advance(most_steps, most_steps, sampled);
  controller.stop_tuning();

  std::array rates = {steps_per_second(seconds), steps_per_second(seconds),
                      steps_per_second(seconds)};
  std::ranges::sort(rates);
  result.steps_per_second = rates[1];
  result.spread = (rates[2] - rates[0]) / rates[1];
  result.tuning = stepper.tuning();
  result.rebuild_interval = stepper.rebuild_interval();
  result.device_bytes = device.allocated();
  if (with_profile) {
    const u64 first = stepper.step();
    device.start_profile();
    steps_per_second(seconds / 2);
    result.profile = device.end_profile();
    result.profiled_steps = stepper.step() - first;
  }
  return result;
}

}  // namespace lockstep
