#include "app/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace lockstep {
namespace {

std::string clock_text(double seconds) {
  const auto whole = static_cast<u64>(std::min(seconds + 0.5, 1e12));
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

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

Console::Console(const Model& model, bool with_table)
    : model_(model), with_table_(with_table), terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::stage_begins(const Stage& stage) {
  clear_bar();
  std::fflush(stdout);
  const std::string ensemble =
      stage.thermostat ? fmt::format("NVT, Langevin at {:g} with tau {:g}",
                                     stage.thermostat->temperature, stage.thermostat->tau)
                       : "NVE, since it has no thermostat";
  say(stderr, "Stage {}: {} steps of {:g} {}, {}\n", stage.name, stage.steps, stage.timestep,
      model_.units.time, ensemble);
  header_due_ = true;
}

void Console::thermo(const Thermo& row) {
  if (!with_table_) return;
  clear_bar();
  if (std::exchange(header_due_, false)) {
    say(stdout, "{:>10} {:>10} {:>12} {:>14} {:>14} {:>12}\n", "step", "time", "temperature",
        "potential", "total", "pressure");
  }
  say(stdout, "{:>10} {:>10.6g} {:>12.6g} {:>14.8g} {:>14.8g} {:>12.6g}\n", row.step, row.time,
      row.temperature, row.potential, row.potential + row.kinetic, trace(row.pressure) / 3);
}

void Console::progress(u64 step) {
  std::fflush(stdout);
  const double quiet = last_shown_.seconds();
  if (step == model_.first_step || (terminal_ ? bar_shown_ && quiet < 0.1 : quiet < 10)) return;
  last_shown_ = {};

  const double seconds = started_.seconds();
  const auto steps = static_cast<double>(step - model_.first_step);
  const auto total = static_cast<double>(model_.total_steps());
  const double done = static_cast<double>(step) / total;
  const std::string status =
      fmt::format("{:3.0f}%  {}  {} left", 100 * done, speed_text(model_, steps, 0, seconds),
                  clock_text(seconds * (1 - done) * total / steps));
  if (!terminal_) {
    say(stderr, "step {} of {}: {}\n", step, model_.total_steps(), status);
    return;
  }
  const std::size_t width = terminal_width() - 1;
  const std::size_t cells =
      std::clamp(width, status.size() + 8, status.size() + 43) - status.size() - 3;
  const auto filled = static_cast<std::size_t>(done * static_cast<double>(cells));
  say(stderr, "\r{:.{}}\033[K", fmt::format("[{:<{}}] {}", std::string(filled, '#'), cells, status),
      width);
  bar_shown_ = true;
}

void Console::clear_bar() {
  if (std::exchange(bar_shown_, false)) std::fputs("\r\033[K", stderr);
}

}  // namespace lockstep
