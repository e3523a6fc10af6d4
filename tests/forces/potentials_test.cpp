// The potentials against LAMMPS, and their part of the promise.
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <numeric>

#include "core/hash.hpp"
#include "forces/learned/learned_potential.hpp"
#include "forces/three_body/three_body_potential.hpp"
#include "reference/evaluator.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::potentials_test {
namespace {

const std::filesystem::path folder = source_path("tests/data/potentials");

Model model_of_case(const YAML::Node& keys) {
  YAML::Node deck = YAML::Clone(keys);
  deck.remove("lammps");
  if (!deck["units"]) deck["units"] = "metal";
  for (YAML::Node entry : deck["forces"]) {
    const std::filesystem::path file = entry["file"].as<std::string>("");
    if (file.parent_path() == "INPUTS")
      entry["file"] = (source_path("inputs/potentials") / file.filename()).string();
    if (file.parent_path() != "REFERENCE") continue;

    entry["file"] = (reference_path("potentials") / file.filename()).string();
  }
  return parse_deck(YAML::Dump(deck), folder / "cases.yaml").model;
}

/// One case of cases.yaml on one device.
class LammpsCase : public ::testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override {
    if (YAML::Dump(keys).find("REFERENCE") != std::string::npos) {
      REQUIRE_REFERENCE("potentials");
    }
  }
  static Device& device() { return device_named(std::get<1>(GetParam())); }

  const YAML::Node keys = YAML::LoadFile(folder / "cases.yaml")[std::get<0>(GetParam())];
  const YAML::Node expected = YAML::LoadFile(folder / "expected.yaml")[std::get<0>(GetParam())];
};
class ReferencePotentials : public LammpsCase {};

auto every_case_on(const std::vector<std::string>& devices) {
  return ::testing::Combine(::testing::ValuesIn(keys_of(folder / "cases.yaml")),
                            ::testing::ValuesIn(devices));
}
std::string case_name(const ::testing::TestParamInfo<LammpsCase::ParamType>& instance) {
  return std::get<1>(instance.param) + '_' + std::get<0>(instance.param);
}

// A table is one buffer, which the limited device has no room for.
INSTANTIATE_TEST_SUITE_P(On, LammpsCase, every_case_on(unlimited_device_names()), case_name);
INSTANTIATE_TEST_SUITE_P(On, ReferencePotentials, every_case_on({"cpu_0"}), case_name);

void expect_like_lammps(const Model& model, const Evaluation& result, const YAML::Node& expected,
                        double tolerance) {
  const Thermo thermo = Thermometer(model).read(result.totals, {}, 0, 0);
  const auto potential = expected["potential"].as<double>();
  EXPECT_NEAR(thermo.potential, potential, tolerance * std::abs(potential));

  const auto virial = expected["pressure_times_volume"].as<std::vector<double>>();
  const Mat3& p = thermo.pressure;
  const std::array ours = {p[0].x, p[1].y, p[2].z, p[0].y, p[0].z, p[1].z};
  for (std::size_t n = 0; n < ours.size(); ++n) {
    EXPECT_NEAR(ours[n] * thermo.volume / model.units.pressure_per_density, virial[n],
                tolerance * norm({virial[0], virial[1], virial[2]}));
  }

  const auto rms = expected["rms_force"].as<double>();
  const auto first = expected["first_forces"].as<std::vector<double>>();
  const std::vector<Vec3>& forces = result.atoms.forces;
  for (std::size_t n = 0; n < first.size(); ++n)
    EXPECT_NEAR(forces[n / 3][n % 3], first[n], tolerance * rms);
  double squares = 0;
  for (const Vec3& force : forces) squares += dot(force, force);
  EXPECT_NEAR(std::sqrt(squares / static_cast<double>(forces.size())), rms, tolerance * rms);
}

TEST_P(ReferencePotentials, MatchLammpsAndTheEngineOnEveryAtom) {
  const Model model = model_of_case(keys);
  const Evaluation exact = reference::evaluate(model);
  expect_like_lammps(model, exact, expected, 1e-7);
  const AtomResults ours = TimeLoop(cpu(), model).evaluate().atoms;
  const double tolerance = 1e-5 * expected["rms_force"].as<double>();
  for (std::size_t id = 0; id < ours.forces.size(); ++id) {
    EXPECT_LT(norm(ours.forces[id] - exact.atoms.forces[id]), tolerance);
    EXPECT_NEAR(ours.energies[id], exact.atoms.energies[id], tolerance);
  }
}

TEST_P(LammpsCase, MatchesWithOneResult) {
  const Model model = model_of_case(keys);
  TimeLoop simulation(device(), model);
  const std::vector<Vec3> hot = simulation.stepper().state().download_results().front().forces;
  const Evaluation result = simulation.evaluate();
  expect_like_lammps(model, result, expected, 1e-5);
  EXPECT_EQ(hot, result.atoms.forces);
  EXPECT_EQ(std::accumulate(hot.begin(), hot.end(), Vec3{}), Vec3{});

  Model unlisted = model;
  unlisted.performance.neighbor_list = false;
  const Evaluation defined = TimeLoop(cpu(), unlisted).evaluate();
  EXPECT_EQ(result.atoms.forces, defined.atoms.forces);
  EXPECT_EQ(result.atoms.energies, defined.atoms.energies);
  EXPECT_EQ(result.totals.virial, defined.totals.virial);
}

// LAMMPS shares the virial of an angle among its atoms in another way.
TEST_P(LammpsCase, GivesEachAtomLammpssVirial) {
  Model model = model_of_case(keys);
  model.output.trajectory = TrajectoryOutput{.stress = true};
  const std::vector<Mat3> virials = TimeLoop(device(), model).evaluate().atoms.virials;
  model.performance.neighbor_list = false;
  EXPECT_EQ(virials, TimeLoop(cpu(), model).evaluate().atoms.virials);
  const auto& entry = model.force_field.entries[0];
  if (entry.as<ThreeBodyPotential>() != nullptr || entry.as<LearnedPotential>() != nullptr) return;
  const auto theirs = expected["first_virial"].as<std::vector<double>>();
  const Mat3& w = virials.at(0);
  const std::array ours = {w[0].x, w[1].y, w[2].z, w[0].y, w[0].z, w[1].z};
  for (std::size_t n = 0; n < ours.size(); ++n)
    EXPECT_NEAR(ours[n], theirs[n], 3e-5 * expected["rms_force"].as<double>());
}

class Potentials : public OnEachDevice {};
RUN_ON_MAIN_DEVICES(Potentials);

TEST_P(Potentials, LetTheMinimizerPartAtomsThatOverlap) {
  for (const auto& [deck, system] :
       {std::pair{"copper", "0.085, species: Cu"}, std::pair{"silicon", "0.05, species: Si"},
        std::pair{"carbide", "0.05, species: Si"}}) {
    const Model model = test_model(
        deck, {fmt::format("system={{random: {{atoms: 150, gap: 0.05, density: {}}}}}", system),
               "run=[{minimize: {max_steps: 80}}]"});
    const Record record = run_model(device(), model);
    EXPECT_LT(record.rows.back().potential, -2 * 150) << deck;
    EXPECT_EQ(record.hash, run_model(cpu(), model).hash) << deck;
    if (!tries_variants(GetParam())) break;
  }
}

TEST(Potentials, GiveThePublishedLatticeEnergies) {
  REQUIRE_REFERENCE("potentials");
  for (const YAML::Node& one :
       YAML::LoadFile(reference_path("potentials/expected.yaml"))["lattices"]) {
    const std::filesystem::path file = one["file"].as<std::string>();
    const Model model =
        parse_deck(
            fmt::format("{{units: metal, system: {{lattice: {{type: {}, constant: {}, cells: [{}], "
                        "species: {:.2}}}}}, forces: [{{type: {}, file: {}}}]}}",
                        one["lattice"].as<std::string>(),
                        one["lattice_constant_angstrom"].as<double>(),
                        fmt::join(one["cells"].as<std::vector<int>>(), ", "), file.string(),
                        file.extension().string().substr(1), file.string()),
            reference_path("potentials/deck.yaml"))
            .model;
    const auto energy = one["recomputed"]["energy"].as<double>();
    EXPECT_NEAR(TimeLoop(cpu(), model).thermo().potential, energy, 1e-6 * std::abs(energy)) << file;
  }
}

TEST_P(Potentials, SayWhenADensityIsBeyondItsTable) {
  EXPECT_TRUE(TimeLoop(device(), test_model("copper")).stepper().warnings().empty());
  const Model crushed = test_model("copper", {"system.lattice.constant=2.6"});
  EXPECT_EQ(TimeLoop(device(), crushed).stepper().warnings().size(), 1u);
}

struct Golden {
  std::string deck, state, csv;
};

// They change only with the arithmetic version.
const std::vector<Golden> golden = {{"alloy", "6faa5257112b5f4a", "8f40e81ed53ba905"},
                                    {"copper", "1b92b1434324f87c", "0790cb14bf5d7506"},
                                    {"carbide", "0d4003f1fe1bb7f5", "8cb8bbe6b690a00b"},
                                    {"learned", "590a3af6c09bb968", "2caf2c33c57e6303"},
                                    {"expansion", "d99697d89c446ced", "91006ef9ff8245bc"},
                                    {"silicon", "4a99b1c0ca9884e3", "dc341745ce577982"},
                                    {"push-off", "a87dab54551fe135", "66bb6a94a1b681fb"},
                                    {"meam", "6371aaed50ba0b2d", "ca62ca55c1512017"},
                                    {"angular", "c2d8f9547812de26", "c2f83c23824bf3b3"}};

std::span<const Golden> golden_for(const std::string& device) {
  return tries_variants(device) ? std::span(golden) : std::span(golden).subspan(1, 4);
}

TEST_P(Potentials, GiveOneHashWithAnyList) {
  for (const auto& [deck, state, csv] : golden_for(GetParam())) {
    for (const char* performance :
         {"{}", "{neighbor_list: false}", "{skin: 0.1, tile_atoms: 0, threads_per_atom: 4}",
          "{tile_atoms: 60, threads_per_atom: 2}"}) {
      const Record record =
          run_model(device(), test_model(deck, {std::string("performance=") + performance}));
      EXPECT_EQ(record.hash, state) << deck << performance;
      EXPECT_EQ(hexadecimal(hash_text(record.csv)), csv) << deck << performance << record.csv;
      if (!tries_variants(GetParam())) break;
    }
  }
}

TEST_P(Potentials, ResumeExactly) {
  for (const Golden& one : golden_for(GetParam())) {
    const Model model = test_model(one.deck);
    for (const u64 step : {37, 60, 85}) {
      if (step >= model.total_steps() || (step > 37 && model.stages.size() == 1)) continue;
      TimeLoop first(cpu(), model);
      Observer nobody;
      first.run(nobody, step);
      Model rest = model;
      rest.first_step = step;
      rest.system = first.system();
      EXPECT_EQ(run_model(device(), rest).hash, one.state) << one.deck << " from " << step;
    }
  }
}

TEST_P(Potentials, TransferNoMoreInALongBatchThanInAShortOne) {
  for (const Golden& one : golden_for(GetParam())) {
    const Model model = test_model(one.deck, {"run.0.timestep=1e-6"});
    Domain domain;
    Stepper stepper(device(), std::array{&model}, domain);
    stepper.set_dynamics(0, model.stages[0]);
    const auto waits_for = [&](u32 steps) {
      const u64 before = device().traffic().waits;
      EXPECT_EQ(stepper.advance(steps, [](u64 step) { return step % 2 == 0; }).size(), steps / 2);
      return device().traffic().waits - before;
    };
    waits_for(2);  // A stage may begin with forces of its own.
    EXPECT_EQ(waits_for(20), waits_for(60)) << one.deck;
  }
}

TEST(Potentials, ConserveEnergy) {
  for (const char* deck : {"alloy", "copper", "carbide", "silicon", "meam", "angular"}) {
    const std::vector<Thermo> rows =
        run_model(cpu(), test_model(deck, {"run.0={steps: 2000, timestep: 0.1 fs}"})).rows;
    for (const Thermo& row : rows) {
      EXPECT_NEAR(row.potential + row.kinetic, rows[0].potential + rows[0].kinetic,
                  2e-4 * rows[0].kinetic)
          << deck;
    }
  }
}

TEST(Ramps, GiveTheForcesOfTheirValueAtEachStep) {
  const std::string frozen = "run=[{steps: 10, timestep: 1e-9}]";
  const auto energy_at = [&](const std::string& sigma, std::size_t row) {
    const std::string own = fmt::format("{{epsilon: 2, sigma: {}}}", sigma);
    const std::string forces = fmt::format(
        "forces=[{{type: lj, cutoff: 2, truncation: force-shift, mixing: geometric, coefficients: "
        "{{A: {0}, B: {{epsilon: 1, sigma: 0.5}}}}}},"
        "{{type: expression, cutoff: 2, energy: epsilon*exp(-r/sigma), coefficients: {{default: "
        "{0}}}}}]",
        own);
    return run_model(cpu(), test_model("push-off", {frozen, forces, "system.random.gap=0.8",
                                                    "output.thermo.every=1"}))
        .rows.at(row)
        .potential;
  };
  for (const std::size_t step : {0, 3, 10}) {
    const double held = energy_at(std::to_string(0.4 + 0.05 * static_cast<double>(step)), 0);
    EXPECT_NEAR(energy_at("{from: 0.4, to: 0.9}", step), held, 1e-6 * std::abs(held));
  }
}

}  // namespace
}  // namespace lockstep::testing::potentials_test
