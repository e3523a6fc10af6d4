// The protocols against LAMMPS and against exact results. The back ends give the same bits, so the
// CPU stands for all of them here.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include "lockstep/errors.hpp"
#include "model/reshape.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::protocol_physics_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Device& one_thread() { return device_named("cpu_one_thread"); }

std::vector<Thermo> rows_of(const std::string& deck, const std::vector<std::string>& overrides) {
  return run_model(one_thread(), test_model(deck, overrides)).rows;
}

System end_of(const Model& model) { return final_system(one_thread(), model); }

double value_of(const Thermo& row, const std::string& name) {
  const auto standard = std::ranges::find(standard_columns(), name, &ThermoColumn::name);
  return standard != standard_columns().end() ? standard->value(row) : row.column(name);
}

const std::string no_forces = "forces.0.coefficients.Ar.epsilon=0";

TEST(Protocols, MatchLammps) {
  const std::filesystem::path folder = source_path("tests/data/protocols");
  const YAML::Node expected = YAML::LoadFile(folder / "expected.yaml");
  for (const auto& named : YAML::LoadFile(folder / "cases.yaml")) {
    const auto name = named.first.as<std::string>();
    auto overrides = named.second["set"].as<std::vector<std::string>>();
    std::string columns;
    for (const auto& column : expected[name]) columns += column.first.as<std::string>() + ',';
    overrides.push_back(fmt::format("output.thermo.columns=[{}]", columns));
    const Thermo last =
        run_model(one_thread(), read_deck(folder / "base.yaml", overrides).model).rows.back();
    for (const auto& column : expected[name]) {
      const auto value = column.second.as<double>();
      EXPECT_NEAR(value_of(last, column.first.as<std::string>()), value,
                  named.second["tolerance"].as<double>(1e-4) * std::max(1.0, std::abs(value)))
          << name << ' ' << column.first;
    }
  }
}

// Each keeps `conserved` to a small part of the energy that it moves.
TEST(Conserved, StaysWhileHeatAndWorkFlow) {
  const std::string bath = "thermostat: {temperature: {from: 2, to: 0.8}, tau: 0.2, type: ";
  const std::string press = "barostat: {type: c-rescale, tau: 2, modulus: 20, temperature: 1, ";
  for (const std::string& keys :
       {bath + "bussi}", bath + "nose-hoover}", bath + "langevin}", press + "pressure: 10}",
        fmt::format("{}pressure: 10, coupling: triclinic}}, {}bussi}}", press, bath),
        std::string("deform: {xy: {strain_rate: 0.3}, z: {strain_rate: -0.05}}"),
        std::string("move: {group: some, velocity: [1, 0, 0]}"),
        std::string("pull: {group: some, force: [0, 5, 0]}, restrain: {group: rest, k: 2}")}) {
    const std::vector<Thermo> rows =
        rows_of("nve", {"forces.0.truncation=force-shift", "run.0.timestep=0.002",
                        "groups={some: {ids: 1-50}, rest: {except: some}}",
                        fmt::format("run.1={{steps: 1000, timestep: 0.002, {}}}", keys),
                        "output.thermo={every: 50, columns: [conserved]}"});
    double moved = 0;
    double strayed = 0;
    // A move begins by replacing velocities, which makes `conserved` jump.
    const std::span since = std::span(rows).subspan(keys.starts_with("move") ? 7 : 0);
    for (const Thermo& row : since) {
      moved = std::max(moved, std::abs(value_of(row, "total") - value_of(since[0], "total")));
      strayed = std::max(strayed, std::abs(row.column("conserved") - since[0].column("conserved")));
    }
    EXPECT_GT(moved, 100) << keys;
    EXPECT_LT(strayed, 0.01 * moved) << keys;
  }
}

TEST(Thermostats, RelaxAnIdealGasInTauAndFollowARamp) {
  for (const auto& [type, relaxation] : {std::pair{"bussi", 1.0}, std::pair{"langevin", 0.5}}) {
    const std::vector<Thermo> rows = rows_of(
        "nve",
        {no_forces, "system.lattice.cells=[12, 12, 12]", "output.thermo.every=400",
         fmt::format("run.0={{steps: 1600, timestep: 0.0025, thermostat: {{type: {}, tau: 1, "
                     "temperature: {{from: 3, to: 1}}}}}}",
                     type)});
    ASSERT_EQ(rows.size(), 5u);
    // dT/dt = (3 - t / 2 - T) / relaxation. The temperature of 6,912 atoms varies by 1%.
    for (const Thermo& row : rows) {
      const double lagging = 3 + relaxation / 2;
      const double exact =
          lagging - row.time / 2 + (1.44 - lagging) * std::exp(-row.time / relaxation);
      EXPECT_NEAR(row.temperature, exact, 0.04 * exact) << type << " at " << row.time;
    }
  }
}

TEST(Thermostats, TallyTheHeatOfEachGroup) {
  const std::vector<Thermo> rows = rows_of(
      "nve",
      {no_forces,
       "groups={a: {ids: 1-100}, b: {ids: 101-250}, c: {ids: 251-450}, d: {ids: 451-500}}",
       "run.0.thermostat=[{type: langevin, group: a, temperature: 5, tau: 0.1}, {type: bussi, "
       "group: b, temperature: 0.2, tau: 0.1}, {type: nose-hoover, group: c, temperature: 3, tau: "
       "0.1}]",
       "output.thermo.columns=[heat_a, heat_b, heat_c, heat_d]"});
  const auto gain = [&](const std::string& group) {
    return rows.back().column("kinetic_" + group) - rows.front().column("kinetic_" + group);
  };
  for (const std::string group : {"a", "b", "c", "d"})
    EXPECT_NEAR(rows.back().column("heat_" + group), gain(group), 2e-3) << group;
  EXPECT_EQ(gain("d"), 0);
  EXPECT_NEAR(rows.back().column("temperature_a"), 5, 3 * 5 * std::sqrt(2.0 / 300));
  EXPECT_NEAR(rows.back().column("temperature_b"), 0.2, 3 * 0.2 * std::sqrt(2.0 / 450));
}

// With no noise, a crystal at rest has ln V fall by (target - P) / modulus in each tau.
TEST(Barostat, RelaxesInTauAlongTheAxesThatItIsGiven) {
  for (const auto& [pressure, moves] :
       {std::pair{"2", Vec3{1, 1, 1}}, std::pair{"{xy: 2}", Vec3{1, 1, 0}},
        std::pair{"{z: 2}", Vec3{0, 0, 1}}}) {
    const std::vector<Thermo> rows =
        rows_of("nve", {no_forces, "system.velocities.temperature=0", "run.0.steps=200",
                        fmt::format("run.0.barostat={{type: c-rescale, pressure: {}, tau: 0.5, "
                                    "compressibility: 0.05, temperature: 0}}",
                                    pressure)});
    for (std::size_t axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(std::log(rows.back().shape.edges[axis] / rows.front().shape.edges[axis]),
                  -moves[axis] * 2 * 0.05 * (1 / 0.5) / 3, 1e-7);
    }
  }
}

TEST(Barostat, KeepsTheFrameOfATurnedBox) {
  const Model model = test_model(
      "mixture", {"run=[{steps: 40, timestep: 0.004, barostat: {type: c-rescale, pressure: 60, "
                  "tau: 1, modulus: 50, temperature: 1}}]"});
  const Box box = end_of(model).box;
  const double scale = std::cbrt(box.volume() / model.system.box.volume());
  EXPECT_LT(scale, 0.999);
  for (std::size_t n = 0; n < 3; ++n)
    EXPECT_LT(norm(box.vectors()[n] - scale * model.system.box.vectors()[n]), 1e-6);
}

class FailingBoxes : public OnEachDevice {};
RUN_ON_EACH_DEVICE(FailingBoxes);

TEST_P(FailingBoxes, EndTheRunAtOneStepWithTheReason) {
  const std::string press = "run.0.barostat={type: c-rescale, tau: 1, modulus: 1, temperature: 0, ";
  for (const auto& [setting, reason] :
       {std::pair{press + "pressure: 4}", "the box has collapsed"},
        std::pair{press + "pressure: 1000}", "step 1: the box would collapse or burst"},
        std::pair{press + "pressure: -6}", "over a million long"},
        // 6.7 * (1 - 0.0025 n) is under 4 from n = 162.
        std::pair{std::string("run.0.deform={y: {strain_rate: -0.5}}"),
                  "step 162: the box has collapsed"}}) {
    const Model model =
        test_model("protocols/thermostats",
                   {no_forces, "run=[{steps: 2000, timestep: 0.005}]", setting,
                    "system.lattice.density=0.8512", "system.velocities.temperature=0"});
    const auto failure = [&](Device& on) {
      TimeLoop simulation(on, model);
      Observer nobody;
      try {
        simulation.run(nobody);
      } catch (const InstabilityError& error) {
        return fmt::format("{} {}", error.what(), simulation.hash());
      }
      return std::string("no error");
    };
    const std::string message = failure(device());
    EXPECT_THAT(message, HasSubstr(reason));
    EXPECT_EQ(message, failure(one_thread()));
  }
}

TEST(Deform, KeepsASlowRateExactly) {
  const std::vector<Thermo> rows =
      rows_of("nve", {"run.0.deform={x: {strain_rate: 1e-6}, yz: {strain_rate: -1e-7}}"});
  EXPECT_NEAR(rows.back().column("strain_x"), 1.5e-6, 1e-10);
  EXPECT_NEAR(rows.back().column("strain_yz"), -1.5e-7, 1e-10);
}

TEST(Deform, CountsShearThroughFlips) {
  const Thermo last = rows_of("nve", {no_forces, "run.0.deform={xz: {strain_rate: 2.2}}"}).back();
  EXPECT_NEAR(last.column("strain_xz"), 3.3, 1e-8);
  EXPECT_NEAR(last.column("xz") / last.column("lx"), 0.3, 1e-8);
}

TEST(Reshaping, MovesNoAtom) {
  for_random_seeds(30, [](Random& random) {
    const auto any = [&](double most) { return uniform(random, -most, most); };
    System system{Box({Vec3{9, 0, 0}, Vec3{any(30), 8, 0}, Vec3{any(30), any(30), 7}}), {"A"}, {}};
    scatter_atoms(random, system, 20, {}, 40, 0);
    const auto places = [&] {
      std::vector<Vec3> unwrapped;
      for (const Atom& atom : system.atoms) {
        const auto laps = [&](std::size_t axis) {
          return system.boundary.open[axis] ? 0.0 : atom.position.image[axis];
        };
        unwrapped.push_back(
            (system.coordinates_of(atom.position) + Vec3{laps(0), laps(1), laps(2)}) *
            system.box.vectors());
      }
      return unwrapped;
    };
    const std::vector<Vec3> before = places();
    flip_tilts(system);
    const UpperTriangular edges = upper_of(system.box.aligned());
    for (std::size_t tilt = 3; tilt < 6; ++tilt)
      EXPECT_LE(std::abs(edges[tilt]), edges[upper_row[tilt]] / 2);

    const std::size_t axis = random() % 3;
    system.boundary.open[axis] = true;
    fit_open_axis(system, axis, {}, 2.5, uniform(random, 0, 0.2));
    const std::vector<Vec3> after = places();
    for (std::size_t id = 0; id < after.size(); ++id) {
      EXPECT_LT(norm(after[id] - before[id]), 1e-10);
      const double fraction = fractions_of(system.atoms[id].position)[axis];
      EXPECT_GT(std::min(fraction, 1 - fraction) * system.box.widths()[axis], 4.999);
    }
  });
}

TEST(OpenAxes, LetAtomsFlyAsFarAsTheyLike) {
  const Model model = test_model("nve", {no_forces, "system.periodic=[false, true, false]",
                                         "run.0={steps: 400, timestep: 0.1}"});
  const System end = end_of(model);
  EXPECT_GT(end.box.widths().x, 200);
  for (std::size_t id = 0; id < end.atoms.size(); ++id) {
    const Atom& atom = model.system.atoms[id];
    const Vec3 exact = model.system.place_of(atom) + 40.0 * model.system.velocity_of(atom);
    EXPECT_NEAR(end.place_of(end.atoms[id]).x, exact.x, 1e-4);
    EXPECT_NEAR(end.place_of(end.atoms[id]).z, exact.z, 1e-4);
  }
}

// Hoare and Pal, Adv. Phys. 20, 161 (1971): the icosahedron.
TEST(Minimizer, FindsTheClusterOfThirteenAndKeepsVelocitiesAndTime) {
  struct Recorder : Observer {
    void warning(const std::string& text) override { warnings.push_back(text); }
    void minimized(u32 /*iterations*/, double largest) override { force = largest; }
    std::vector<std::string> warnings;
    double force = 1;
  };
  Model model = test_model(
      "nve", {"system.lattice={type: fcc, constant: 1.6, cells: [4, 4, 4], species: Ar}",
              "system.region={sphere: {radius: 1.2}}", "system.periodic=[false, false, false]",
              "forces.0.cutoff=10", "system.velocities.temperature=0.05",
              "run=[{steps: 1000, timestep: 0.005}, {minimize: {force_tolerance: 1e-3}}]"});
  ASSERT_EQ(model.system.atoms.size(), 13u);
  TimeLoop simulation(one_thread(), model);
  Recorder recorder;
  simulation.run(recorder);
  EXPECT_NEAR(simulation.thermo().potential, -44.326801, 2e-5);
  EXPECT_LE(recorder.force, 1e-3);
  EXPECT_EQ(simulation.step(), 1000u);
  EXPECT_THAT(recorder.warnings, ElementsAre());

  Model unrelaxed = model;
  unrelaxed.stages.pop_back();
  EXPECT_EQ(simulation.system().atoms[3].velocity, end_of(unrelaxed).atoms[3].velocity);

  model.stages[1].minimization = Minimization{1e-3, 5};
  TimeLoop(one_thread(), model).run(recorder);
  EXPECT_THAT(recorder.warnings, ElementsAre(HasSubstr("has not converged in 5 iterations")));
}

TEST(Minimizer, UndoesAnyOverlap) {
  for_random_seeds(4, [](Random& random) {
    const Model model = test_model(
        "protocols/minimize", {fmt::format("seed={}", random() % 1000), "system.random.gap=0.01",
                               "run=[{minimize: {force_tolerance: 0.01}}]"});
    TimeLoop simulation(one_thread(), model);
    Observer nobody;
    simulation.run(nobody);
    for (const Vec3& force : simulation.evaluate().atoms.forces) EXPECT_LE(norm(force), 0.01);
    EXPECT_LT(simulation.thermo().potential, -4 * 200);
  });
}

// A crushed film swells until its faces lie on the walls.
TEST(Minimizer, LetsReflectingWallsBearTheForce) {
  const Model model =
      test_model("nve", {"system.lattice.density=1.3", "system.periodic=[true, true, false]",
                         "walls=[{type: reflect, axis: z, low: -0.1, high: 6.6}]",
                         "run=[{minimize: {max_steps: 300, force_tolerance: 0.01}}]"});
  struct Strict : Observer {
    void warning(const std::string& text) override { ADD_FAILURE() << text; }
  } strict;
  TimeLoop simulation(one_thread(), model);
  simulation.run(strict);
  const System end = simulation.system();
  for (const double wall : {-0.1, 6.6}) {
    const auto touches = [&](const Atom& atom) {
      return std::abs(end.place_of(atom).z - wall) < 2e-5;
    };
    EXPECT_EQ(std::ranges::count_if(end.atoms, touches), 50);
  }
}

TEST(Periods, GoByStageAndByPowers) {
  std::vector<u64> steps;
  for (const Thermo& row : rows_of(
           "nve", {"run=[{steps: 50, timestep: 0.005}, {steps: 45, output: {thermo: {every: "
                   "{log: 3, repeat: 20}}}}, {steps: 30, output: {thermo: false}}, {steps: 30}]"}))
    steps.push_back(row.step);
  EXPECT_THAT(steps, ElementsAre(0, 25, 50, 51, 53, 59, 70, 71, 73, 79, 90, 91, 93, 150));
}

}  // namespace
}  // namespace lockstep::testing::protocol_physics_test
