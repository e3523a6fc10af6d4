#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <string>

#include "core/stopwatch.hpp"
#include "model/observables.hpp"

namespace lockstep {

/// Prints, and does not mind if nobody is listening any more: a run outlives its terminal or pipe.
template <class... Values>
void say(std::FILE* stream, fmt::format_string<Values...> format, Values&&... values) {
  std::fputs(fmt::format(format, std::forward<Values>(values)...).c_str(), stream);
}

/// Shows a run as it goes: a thermo table on standard output, and progress on standard error. On a
/// terminal, progress is a bar that is redrawn in place. Otherwise it is a plain line now and then.
class Console {
 public:
  Console(const Model& model, bool with_table);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_bar(); }

  void stage_begins(const Stage& stage);
  void thermo(const Thermo& row);
  void progress(u64 step);

 private:
  void clear_bar();

  const Model& model_;
  bool with_table_;
  bool terminal_;
  bool bar_shown_ = false;
  bool header_due_ = true;
  Stopwatch started_;
  Stopwatch last_shown_;
};

/// "12.3 million atom-steps/s", with ns/day in units that have a nanosecond.
std::string speed_text(const Model& model, double steps, double simulated_time, double seconds);

}  // namespace lockstep
