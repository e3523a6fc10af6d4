// The kinetic energy of half steps.
#include <fmt/format.h>

#include <numeric>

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

/// 27 regular triangles or tetrahedra, so close that they push each other hard.
Model rigid_bodies(int corners, const std::string& kinetic_energy) {
  const std::array<Vec3, 4> shape = {Vec3{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}};
  Random random(1);
  std::string atoms, bonds;
  int id = 0, bond = 0;
  for (int body = 0; body < 27; ++body) {
    const auto along = [&](int index) { return 1.6 * (index % 3) + uniform(random, 0, 0.15); };
    const Vec3 origin = {along(body), along(body / 3), along(body / 9)};
    for (int corner = 0; corner < corners; ++corner) {
      const Vec3 place = origin + shape.at(corner);
      atoms += fmt::format("{} {} 1 {} {} {}\n", ++id, body + 1, place.x, place.y, place.z);
      for (int back = 1; back <= corner; ++back)
        bonds += fmt::format("{} 1 {} {}\n", ++bond, id - back, id);
    }
  }
  const std::string text = fmt::format(
      "Bodies\n\n{} atoms\n{} bonds\n1 atom types\n1 bond types\n\n0 4.8 xlo xhi\n0 4.8 ylo yhi\n0 "
      "4.8 zlo zhi\n\n"
      "Masses\n\n1 1\n\nPair Coeffs\n\n1 1 1.1\n\nBond Coeffs\n\n1 100 0.70710678\n\nAtoms # "
      "bond\n\n{}\nBonds\n\n{}",
      id, bond, atoms, bonds);
  return deck_around_file("bodies.data", text, "units: lj\nsystem: {",
                          fmt::format(R"(}}
forces: [{{type: topology, cutoff: 2, styles: {{pair: lj, bond: harmonic}}, special: {{lj: [0, 0, 0]}}}}]
constraints: all-bonds
run: [{{steps: 1, timestep: 0.004, kinetic_energy: {}}}]
)",
                                      kinetic_energy))
      .model;
}

// The turning of a rigid body exerts no pressure. Tetrahedra are networks of constraints.
TEST_P(HalfSteps, AddOnlyTheMotionOfRigidBodiesCentresToThePressure) {
  for (const int corners : {3, 4}) {
    const Model model = rigid_bodies(corners, "half-step");
    const std::vector<Vec3> forces = TimeLoop(cpu(), model).evaluate().atoms.forces;
    double of_centres = 0;
    for (auto first = forces.begin(); first != forces.end(); first += corners)
      of_centres +=
          std::pow(0.002 * norm(std::accumulate(first, first + corners, Vec3{})), 2) / corners;
    const Thermo half = run_model(device(), model).rows.front();
    const Thermo whole = run_model(cpu(), rigid_bodies(corners, "on-step")).rows.front();
    EXPECT_GT(2 * (half.kinetic - whole.kinetic), 1.1 * of_centres);
    EXPECT_NEAR(3 * half.volume * (half.mean_pressure() - whole.mean_pressure()), of_centres,
                0.01 * of_centres);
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
