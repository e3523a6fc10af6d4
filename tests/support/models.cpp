#include "support/models.hpp"

#include "core/hash.hpp"
#include "formats/thermo/thermo_csv.hpp"
#include "support/devices.hpp"

namespace lockstep::testing {

Record run_model(Device& device, const Model& model) {
  RowRecorder recorder;
  TimeLoop simulation(device, model);
  simulation.run(recorder);

  Record record = {.rows = std::move(recorder.rows)};
  for (const Thermo& row : record.rows)
    record.csv += thermo_line(model.output.thermo.value_or(ThermoOutput{}), row);
  record.hash = hexadecimal(simulation.hash());
  return record;
}

System final_system(Device& device, const Model& model) {
  TimeLoop simulation(device, model);
  Observer nobody;
  simulation.run(nobody);
  return simulation.system();
}

void expect_sums_of_all_pairs(Device& device, const Model& model) {
  const Evaluation result = TimeLoop(device, model).evaluate();
  Model unlisted = model;
  unlisted.performance.neighbor_list = false;
  const Evaluation defined = TimeLoop(cpu(), unlisted).evaluate();
  EXPECT_EQ(result.atoms.forces, defined.atoms.forces);
  EXPECT_EQ(result.atoms.energies, defined.atoms.energies);
  EXPECT_EQ(result.totals.energies, defined.totals.energies);
  EXPECT_EQ(result.totals.virial, defined.totals.virial);
}

void advance_to(Stepper& stepper, u64 step) {
  while (stepper.step() < step)
    stepper.advance(static_cast<u32>(step - stepper.step()), [](u64) { return false; });
}

}  // namespace lockstep::testing
