// Running the models of tests.
#pragma once

#include "engine/time_loop.hpp"
#include "support/inputs.hpp"

namespace lockstep::testing {

struct RowRecorder : Observer {
  void thermo(const Thermo& row) override { rows.push_back(row); }
  std::vector<Thermo> rows;
};

/// What a run gave.
struct Record {
  std::string hash;
  std::string csv;
  std::vector<Thermo> rows;
};

Record run_model(Device& device, const Model& model);

/// Runs all stages, and returns the atoms as they end.
System final_system(Device& device, const Model& model);

/// The forces, energies and virial must have the bits that the CPU gives with no list.
void expect_sums_of_all_pairs(Device& device, const Model& model);

/// Runs batches until the stepper is at `step`.
void advance_to(Stepper& stepper, u64 step);

}  // namespace lockstep::testing
