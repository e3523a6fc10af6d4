// Constraint networks, and the virtual sites that are not linear.
#include <gmock/gmock.h>

#include "lockstep/errors.hpp"
#include "model/constraints.hpp"
#include "reference/evaluator.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::networks_test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// A molecule whose atoms are each tied to one or two earlier ones. Its constraints are
/// independent, and form chains, branches and rings.
Model random_network(Random& random, u32 atoms, const std::string& stage) {
  Model model = parse_deck(
                    "{units: real, forces: [{type: topology, cutoff: 3, electrostatics: none}], "
                    "system: {water: {model: spce, molecules: 100, density: 1e-3 g/cm3}}, "
                    "output: {thermo: {every: 50}}, run: [" +
                        stage + "]}",
                    "deck.yaml")
                    .model;
  System& system = model.system;
  const auto topology = std::make_shared<Topology>(system.molecules());
  topology->constraints.clear();
  topology->exclusions.clear();
  std::vector<Vec3> places = {{}};
  const auto tie = [&](u32 a, u32 b) {
    topology->constraints.push_back({{a, b}, norm(places[a] - places[b])});
  };
  for (u32 id = 1; id < atoms; ++id) {
    const u32 parent = id - 1 - random() % std::min(id, 3u), second = random() % id;
    const Vec3 way = {uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, -1, 1)};
    places.push_back(places[parent] + 1.5 / norm(way) * way);
    tie(parent, id);
    const Vec3 other = places[id] - places[second];
    if (norm(other) > 1 && norm(cross(way, other)) > 0.6 * norm(way) * norm(other) &&
        random() % 4 == 0)
      tie(second, id);
  }
  for (u32 id = 0; id < system.atoms.size(); ++id) {
    if (id < atoms) system.atoms[id].position = system.box.locate(places[id]);
    system.atoms[id].mass = static_cast<float>(uniform(random, 4, 40));
    system.atoms[id].species = 1;  // Water's hydrogens have no Lennard-Jones term.
  }
  system.topology = topology;
  return model;
}

TEST(Networks, OfAnyShapeKeepTheirLengthsAndTheirEnergy) {
  for_random_seeds(8, [](Random& random) {
    const Model model = random_network(random, 6 + random() % 200,
                                       "{steps: 200, timestep: 1, velocities: {temperature: 300}}");
    TimeLoop simulation(cpu(), model);
    RowRecorder recorder;
    simulation.run(recorder);
    const System system = simulation.system();
    for (const auto& [atoms, length] : system.molecules().constraints) {
      const Vec3 bond = system.separation(atoms[0], atoms[1]);
      const Vec3 a = system.velocity_of(system.atoms[atoms[0]]),
                 b = system.velocity_of(system.atoms[atoms[1]]);
      EXPECT_NEAR(norm(bond) / length, 1, 1e-6);
      EXPECT_NEAR(dot(bond, a - b) / length, 0, 1e-6);
    }
    EXPECT_NEAR(recorder.rows.back().kinetic / recorder.rows.front().kinetic, 1, 2e-4);
  });
}

TEST(Networks, HaveTheVirialOfTheReference) {
  Model model = test_model("protocols/beads", {"run=[{minimize: {max_steps: 20}}, {steps: 10, "
                                               "timestep: 5, velocities: {temperature: 300}}]"});
  TimeLoop simulation(cpu(), model);
  Observer nobody;
  simulation.run(nobody);
  const Mat3 virial = simulation.evaluate().totals.virial;
  model.system = simulation.system();
  const Mat3 exact =
      reference::with_constraints(reference::evaluate(model), model, model.stages.back()).virial;
  for (std::size_t row = 0; row < 3; ++row) EXPECT_LT(norm(virial[row] - exact[row]), 1e-3) << row;
}

TEST(Networks, ConserveEnergyWithSitesAndRestraints) {
  const std::vector<Thermo> rows =
      run_model(cpu(),
                test_model("protocols/beads",
                           {"system.defines=[HELD=200, TWISTED]", "forces.0.truncation=force-shift",
                            "run=[{minimize: {max_steps: 100}}, {steps: 1000, timestep: 2, "
                            "velocities: {temperature: 300}}]"}))
          .rows;
  for (const Thermo& row : std::span(rows).subspan(2))
    EXPECT_NEAR(row.potential + row.kinetic, rows[2].potential + rows[2].kinetic,
                5e-4 * rows[2].kinetic);
}

TEST(Networks, TakeAllBonds) {
  const Model model = test_model(
      "protocols/amines", {"constraints=all-bonds",
                           "run=[{steps: 50, timestep: 2 fs, velocities: {temperature: 300}}]"});
  const Topology& topology = model.system.molecules();
  EXPECT_TRUE(
      std::ranges::any_of(rigid_groups(topology, model.system.atoms.size()), &RigidGroup::network));
  TimeLoop simulation(cpu(), model);
  Observer nobody;
  simulation.run(nobody);
  for (const Link& bond : std::span(topology.bonds).first(5))
    EXPECT_NEAR(norm(simulation.system().separation(bond[0], bond[1])),
                std::ranges::find(topology.constraints, bond, &Constraint::atoms)->length, 2e-6);
}

TEST(Networks, ThatAreRedundantAreRefused) {
  Topology five;
  for (u32 a = 0; a < 5; ++a) {
    for (u32 b = 0; b < a; ++b) five.constraints.push_back({{b, a}, 1});
  }
  EXPECT_THAT([&] { rigid_groups(five, 5); },
              ThrowsMessage<InputError>(HasSubstr("more than it takes to make them rigid")));

  // Six constraints hold a square in its plane, where five would do.
  Random random(1);
  Model model = random_network(random, 1, "{steps: 5, timestep: 1}");
  const auto topology = std::make_shared<Topology>(model.system.molecules());
  const std::array<Vec3, 4> corners = {{{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}};
  for (u32 a = 0; a < 4; ++a) {
    model.system.atoms[a].position = model.system.box.locate(corners[a]);
    for (u32 b = 0; b < a; ++b)
      topology->constraints.push_back({{b, a}, norm(corners[a] - corners[b])});
  }
  model.system.topology = topology;
  EXPECT_THAT([&] { run_model(cpu(), model); },
              ThrowsMessage<InstabilityError>(HasSubstr("one follows from the others")));
}

}  // namespace
}  // namespace lockstep::testing::networks_test
