// The kinetic energy of half steps.
#include <fmt/format.h>

#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::half_step_test {
namespace {

/// Its atoms are relaxed and warm, and then take two more steps at constant energy.
Model ending_in_two_steps(const std::string& deck, const std::string& timestep) {
  return test_model(
      "protocols/" + deck,
      {fmt::format(
           "run=[{{minimize: {{max_steps: 30}}}}, {{steps: 30, timestep: {}, velocities: "
           "{{temperature: 300}}, "
           "kinetic_energy: half-step, thermostat: {{type: bussi, temperature: 300, tau: 100}}}}, "
           "{{steps: 2, kinetic_energy: half-step}}]",
           timestep),
       "output={thermo: {every: 1}}"});
}

class HalfSteps : public OnEachDevice {};
RUN_ON_DEVICES(HalfSteps, unlimited_device_names());

// The decks have rigid water, stars and networks of constraints, virtual sites and free atoms.
TEST_P(HalfSteps, HaveTheKineticEnergyOfTheMovesBetweenSteps) {
  for (const auto& [deck, timestep] :
       {std::pair{"brine", "2 fs"}, {"beads", "10 fs"}, {"amines", "1 fs"}}) {
    SCOPED_TRACE(deck);
    const Model model = ending_in_two_steps(deck, timestep);
    TimeLoop loop(device(), model);
    RowRecorder recorder;
    std::vector<System> at;
    for (const u64 step : {30, 31, 32}) {
      loop.run(recorder, step);
      at.push_back(loop.system());
    }
    double of_moves = 0, on_step = 0;
    for (u32 id = 0; id < at[1].atoms.size(); ++id) {
      const Atom& atom = at[1].atoms[id];
      const double weight = atom.mass * model.units.energy_per_mv2 / 2;
      on_step += weight * std::pow(norm(at[1].velocity_of(atom)), 2);
      for (const System& other : {std::cref(at[0]), std::cref(at[2])}) {
        const double move = norm(other.box.separation(other.atoms[id].position, atom.position));
        of_moves += weight * std::pow(move / model.stages[2].timestep, 2) / 2;
      }
    }
    EXPECT_GT(of_moves, 1.0002 * on_step);
    EXPECT_NEAR(recorder.rows.rbegin()[1].kinetic, of_moves, 0.03 * (of_moves - on_step));
    EXPECT_EQ(recorder.rows.back().kinetic, run_model(cpu(), model).rows.back().kinetic);
    if (!tries_variants(GetParam())) break;
  }
}

// With omega dt = 1, the kinetic energy on the steps is a quarter too low.
TEST(HalfStepTemperature, IsThatOfThePositionsOfStiffSprings) {
  const Model model = parse_deck(R"(units: lj
system: {lattice: {type: fcc, density: 0.1, cells: [5, 5, 5], species: A}, velocities: {temperature: 1}}
forces: [{type: lj, cutoff: 1, coefficients: {A: {epsilon: 0, sigma: 1}}}]
run:
  - steps: 4000
    timestep: 0.01
    kinetic_energy: half-step
    restrain: {group: all, k: 10000}
    thermostat: {type: langevin, temperature: 1, tau: 0.1}
output: {thermo: {every: 10}}
)",
                                 "springs.yaml", {})
                          .model;
  const std::vector<Thermo> rows = run_model(cpu(), model).rows;
  double kinetic = 0, potential = 0;
  for (const Thermo& row : std::span(rows).subspan(20)) {
    kinetic += row.kinetic;
    potential += row.potential;
  }
  EXPECT_NEAR(kinetic / potential, 1, 0.01);
}

}  // namespace
}  // namespace lockstep::testing::half_step_test
