#include "app/console.hpp"

#include <fmt/ranges.h>

#include <map>
#include <utility>

#include "app/stage_text.hpp"
#include "formats/run_files.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_listed_ladders = 20;

/// Returns a text such as "12.3 million atom-steps/s", with ns/day if the units have a nanosecond.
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

}  // namespace

void Console::output_begins() {
  stop_on_signals(false);
  bar_.restart();
}

void Console::run_begins(const Model& model) {
  model_ = &model;
  bar_.restart();
}

void Console::stage_begins(const Stage& stage) {
  bar_.clear();
  std::fflush(stdout);
  say(stderr, "Stage {}: {}\n", stage.name, describe(stage, *model_));
  most_iterations_ = stage.minimization.value_or(Minimization{}).max_steps;
  header_due_ = true;
}

bool Console::minimizing(u32 iterations) {
  if (!bar_.due()) return true;
  bar_.show(iterations / static_cast<double>(most_iterations_), 0,
            fmt::format("iteration {} of at most {}", iterations, most_iterations_), "minimising");
  return true;
}

void Console::minimized(u32 iterations, double largest_force) {
  bar_.clear();
  say(stderr, "After {} iterations, the largest force is {:.3g} {}/{}\n", iterations, largest_force,
      model_->units.energy, model_->units.length);
}

void Console::thermo(const Thermo& row) {
  if (json_) return;
  bar_.clear();
  if (std::exchange(header_due_, false)) {
    say(stdout, "{:>10} {:>10} {:>12} {:>14} {:>14} {:>12}\n", "step", "time", "temperature",
        "potential", "total", "pressure");
  }
  say(stdout, "{:>10} {:>10.6g} {:>12.6g} {:>14.8g} {:>14.8g} {:>12.6g}\n", row.step, row.time,
      row.temperature, row.potential, row.potential + row.kinetic, row.mean_pressure());
}

bool Console::progress(u64 step) {
  std::fflush(stdout);
  if (step == model_->first_step || !bar_.due()) return true;
  const auto total = static_cast<double>(model_->total_steps());
  bar_.show(static_cast<double>(step) / total, static_cast<double>(model_->first_step) / total,
            fmt::format("step {} of {}", step, model_->total_steps()),
            speed_text(*model_, static_cast<double>(step - model_->first_step), 0, bar_.seconds()));
  return true;
}

void Console::run_ended(const Json& summary, double simulated_time, double seconds) {
  bar_.clear();
  if (json_) return;
  const bool finished = summary["status"] == "finished";
  const u64 step = summary["step"];
  if (summary.contains("profile")) say(stdout, "{}", profile_text(summary["profile"]));
  say(stdout, "{} at step {} after {:.3g} s: {}\n{}Output: {}\nstate_hash {}\n",
      finished ? "Finished" : "Stopped", step, seconds,
      speed_text(*model_, static_cast<double>(step - model_->first_step), simulated_time, seconds),
      finished ? "" : "Add --resume to go on from here.\n", folder_.string(),
      summary["state_hash"].get<std::string>());
}

void Console::run_finished_before(const Json& summary) {
  if (json_) return;
  say(stdout, "Finished before, at step {}\nstate_hash {}\n", summary["step"].get<u64>(),
      summary["state_hash"].get<std::string>());
}

void Console::sweep_progress(double done, std::size_t batch, std::size_t batches) {
  if (!done_at_start_) done_at_start_ = done;
  if (done > *done_at_start_ && bar_.due())
    bar_.show(done, *done_at_start_, "sweep", fmt::format("batch {} of {}", batch + 1, batches));
}

void Console::sweep_ended(const Json& summary) {
  bar_.clear();
  if (json_) return;
  std::map<u32, std::vector<std::string>> rates;
  for (const Json& result : summary["results"]) {
    if (!result.contains("ladder")) continue;
    const Json& rate = result["acceptance"];
    rates[result["ladder"]].push_back(rate.is_number() ? fmt::format("{:.2f}", rate.get<double>())
                                                       : "-");
  }
  for (auto& [ladder, own] : rates) {
    own.pop_back();  // The last replica has no next.
    if (ladder < most_listed_ladders && std::ranges::count(own, "-") < std::ssize(own))
      say(stdout, "Acceptance in ladder {}: {}\n", ladder, fmt::join(own, " "));
  }
  const double speed = summary["atom_steps_per_second"];
  say(stdout, "{} of {} runs have finished{}\n{}Table: {}\nstate_hash {}\n",
      summary["finished"].dump(), summary["runs"].dump(),
      speed > 0 ? fmt::format(": {:.4g} million atom-steps/s", speed / 1e6) : "",
      summary["status"] == "stopped" ? "Add --resume to go on from here.\n" : "",
      (folder_ / sweep_files::table).string(), summary["state_hash"].get<std::string>());
}

std::string profile_text(const Json& profile) {
  double total = 0;
  for (const Json& kernel : profile) total += kernel["seconds"].get<double>();
  std::string text = fmt::format("    {:<18} {:>9} {:>10} {:>10} {:>6}\n", "kernel", "launches",
                                 "us/launch", "us/step", "share");
  for (const Json& kernel : profile) {
    const double seconds = kernel["seconds"];
    const u64 launches = kernel["launches"];
    text += fmt::format("    {:<18} {:>9} {:>10.1f} {:>10.2f} {:>5.1f}%\n",
                        kernel["kernel"].get<std::string>(), launches,
                        1e6 * seconds / static_cast<double>(launches),
                        kernel["microseconds_per_step"].get<double>(), 100 * seconds / total);
  }
  return text;
}

}  // namespace lockstep
