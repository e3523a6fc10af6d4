#pragma once

#include <string>

#include "cli/terminal.hpp"
#include "model/observables.hpp"

namespace lockstep {

/// Shows a run as it goes: a thermo table on standard output, and progress on standard error.
class Console {
 public:
  Console(const Model& model, bool with_table) : model_(model), with_table_(with_table) {}

  void stage_begins(const Stage& stage);
  void minimizing(u32 iterations);
  void minimized(u32 iterations, double largest_force);
  void thermo(const Thermo& row);
  void progress(u64 step);

 private:
  const Model& model_;
  bool with_table_;
  u64 most_iterations_ = 0;
  bool header_due_ = true;
  ProgressBar bar_;
};

/// "12.3 million atom-steps/s", with ns/day in units that have a nanosecond.
std::string speed_text(const Model& model, double steps, double simulated_time, double seconds);

}  // namespace lockstep
