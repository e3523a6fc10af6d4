#include "app/console.hpp"

#include "app/stage_text.hpp"

namespace lockstep {

std::string speed_text(const Model& model, double steps, double simulated_time, double seconds) {
  const double millions = static_cast<double>(model.system.atoms.size()) * steps / seconds / 1e6;
  std::string text = fmt::format("{:.{}f} million atom-steps/s", millions,
                                 millions < 10    ? 2
                                 : millions < 100 ? 1
                                                  : 0);
  if (model.units.reduced() || simulated_time == 0) return text;
  return fmt::format(
      "{}, {:.4g} ns/day", text,
      simulated_time / model.units.convert(1, "ns", Dimension::time) * 86400 / seconds);
}

void Console::stage_begins(const Stage& stage) {
  bar_.clear();
  std::fflush(stdout);
  say(stderr, "Stage {}: {}\n", stage.name, describe(stage, model_));
  most_iterations_ = stage.minimization.value_or(Minimization{}).max_steps;
  header_due_ = true;
}

void Console::minimizing(u32 iterations) {
  if (!bar_.due()) return;
  bar_.show(iterations / static_cast<double>(most_iterations_), 0,
            fmt::format("iteration {} of at most {}", iterations, most_iterations_), "minimising");
}

void Console::minimized(u32 iterations, double largest_force) {
  bar_.clear();
  say(stderr, "After {} iterations, the largest force is {:.3g} {}/{}\n", iterations, largest_force,
      model_.units.energy, model_.units.length);
}

void Console::thermo(const Thermo& row) {
  if (!with_table_) return;
  bar_.clear();
  if (std::exchange(header_due_, false)) {
    say(stdout, "{:>10} {:>10} {:>12} {:>14} {:>14} {:>12}\n", "step", "time", "temperature",
        "potential", "total", "pressure");
  }
  say(stdout, "{:>10} {:>10.6g} {:>12.6g} {:>14.8g} {:>14.8g} {:>12.6g}\n", row.step, row.time,
      row.temperature, row.potential, row.potential + row.kinetic, row.mean_pressure());
}

void Console::progress(u64 step) {
  std::fflush(stdout);
  if (step == model_.first_step || !bar_.due()) return;
  const auto total = static_cast<double>(model_.total_steps());
  bar_.show(static_cast<double>(step) / total, static_cast<double>(model_.first_step) / total,
            fmt::format("step {} of {}", step, model_.total_steps()),
            speed_text(model_, static_cast<double>(step - model_.first_step), 0, bar_.seconds()));
}

}  // namespace lockstep
