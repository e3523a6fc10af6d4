// Molecules and charges against GROMACS, LAMMPS, OpenMM and NIST, and their part of the promise.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include <numeric>
#include <utility>

#include "forces/coulomb/coulomb_potential.hpp"
#include "formats/text.hpp"
#include "reference/evaluator.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::molecules_test {
namespace {

const std::filesystem::path folder = source_path("tests/data/molecules");
const std::filesystem::path systems = reference_path("systems");

Model model_of_case(const std::string& name, const std::vector<std::string>& overrides = {}) {
  YAML::Node deck = YAML::Clone(YAML::LoadFile(folder / "cases.yaml")[name]);
  deck.remove("peer");
  deck["units"] = "real";
  for (const char* key : {"file", "topology"}) {
    const std::filesystem::path file = std::as_const(deck)["system"][key].as<std::string>("");
    if (file.parent_path() != "REFERENCE") continue;

    deck["system"][key] = (systems / file.filename()).string();
  }
  return parse_deck(YAML::Dump(deck), folder / "cases.yaml", overrides).model;
}

/// Of the entries whose names begin with one of these words. Peers count impropers as dihedrals.
double energy_of(const Model& model, const Totals& totals, std::string_view words) {
  double sum = words == "restraint" ? totals.restraints : 0;
  for (std::size_t n = 0; n < totals.energies.size(); ++n) {
    const std::string& name = model.force_field.entries[n].name;
    for (const std::string_view word : split(words))
      sum += name.starts_with(word) ||
                     (word == "dihedrals" && (name == "dihedral" || name == "improper"))
                 ? totals.energies[n]
                 : 0;
  }
  return sum;
}

double rms_difference(const std::vector<Vec3>& a, const std::vector<Vec3>& b) {
  double squares = 0;
  for (std::size_t id = 0; id < a.size(); ++id) squares += dot(a[id] - b[id], a[id] - b[id]);
  return std::sqrt(squares / static_cast<double>(a.size()));
}

void expect_like_peer(const Model& model, const Evaluation& result, const YAML::Node& expected,
                      double tolerance) {
  // Pairs attract and repel, so their sums may be far smaller than their terms.
  double scale = 0;
  for (const auto& term : expected["terms"]) scale += std::abs(term.second.as<double>());
  for (const auto& term : expected["terms"]) {
    const auto name = term.first.as<std::string>();
    const auto energy = term.second.as<double>();
    EXPECT_NEAR(energy_of(model, result.totals, name == "dihedral" ? "dihedrals" : name), energy,
                tolerance * (name == "coulomb" ? scale : std::max(std::abs(energy), 1.0)))
        << name;
  }
  if (expected["virial"]) {
    EXPECT_NEAR(trace(result.totals.virial), expected["virial"].as<double>(),
                10 * tolerance * scale);
  }
  const std::vector<Vec3>& forces = result.atoms.forces;
  const auto rms = expected["rms_force"].as<double>();
  const auto some = expected["some_forces"].as<std::vector<double>>();
  for (std::size_t n = 0; n < some.size(); ++n)
    EXPECT_NEAR(forces[n / 3 * (3 * forces.size() / some.size())][n % 3], some[n],
                5 * tolerance * rms)
        << n;
  EXPECT_NEAR(rms_difference(forces, std::vector<Vec3>(forces.size())), rms, tolerance * rms);
}

const std::vector<std::string> own_cases = {
    "gromacs-pme", "gromacs-reaction-field", "gromacs-leap", "gromacs-beads",
    "lammps-dsf",  "lammps-ewald",           "lammps-plain"};

class PeerMolecules : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Case, PeerMolecules,
                         ::testing::ValuesIn(keys_of(folder / "expected.yaml")),
                         [](const auto& instance) { return test_name(instance.param); });

// GROMACS works in single precision.
TEST_P(PeerMolecules, MatchThePeer) {
  const std::string& name = GetParam();
  if (std::ranges::count(own_cases, name) == 0) {
    REQUIRE_REFERENCE("systems");
  }
  const Model model = model_of_case(name);
  expect_like_peer(model, TimeLoop(cpu(), model).evaluate(),
                   YAML::LoadFile(folder / "expected.yaml")[name],
                   name.starts_with("gromacs") ? 3e-5 : 1e-5);
}

TEST(Molecules, MatchTheReferenceOnEveryAtom) {
  for (const std::string& name : own_cases) {
    SCOPED_TRACE(name);
    const Model model = model_of_case(name);
    const Evaluation exact = reference::evaluate(model);
    const Evaluation ours = TimeLoop(cpu(), model).evaluate();
    const double rms =
        rms_difference(exact.atoms.forces, std::vector<Vec3>(exact.atoms.forces.size()));
    EXPECT_LT(rms_difference(ours.atoms.forces, exact.atoms.forces), 1e-5 * rms);
    // What the mesh gives a unit charge of itself, and is then taken off again.
    constexpr double self_energy = 75;
    for (std::size_t id = 0; id < exact.atoms.energies.size(); ++id)
      EXPECT_NEAR(ours.atoms.energies[id], exact.atoms.energies[id], 1e-5 * self_energy) << id;
    for (std::size_t row = 0; row < 3; ++row)
      EXPECT_LT(norm(ours.totals.virial[row] - exact.totals.virial[row]),
                1e-4 * rms * std::sqrt(exact.atoms.forces.size()));
  }
}

TEST(Molecules, HaveAtMostTwiceOpenMmsErrorOfTheMesh) {
  REQUIRE_REFERENCE("systems");
  for (const char* name : {"alanine", "dhfr", "ionic"}) {
    const auto forces = [&](const char* tolerance) {
      const Model model =
          model_of_case(name, {std::string("forces.0.electrostatics.tolerance=") + tolerance});
      return TimeLoop(cpu(), model).evaluate().atoms.forces;
    };
    EXPECT_LT(rms_difference(forces("5e-4"), forces("1e-6")),
              2 * YAML::LoadFile(folder / "expected.yaml")[name]["usual_mesh_error"].as<double>())
        << name;
  }
}

class MolecularForces : public OnEachDevice {};
RUN_ON_MAIN_DEVICES(MolecularForces);

TEST_P(MolecularForces, HaveOneResultWithAnyList) {
  for (const std::string& name : own_cases) {
    SCOPED_TRACE(name);
    // A smaller mesh, whose sizes have every radix between them.
    const bool meshed = name == "gromacs-pme" || name == "lammps-ewald";
    const std::string mesh = name == "gromacs-pme" ? "[21, 25, 16]" : "[18, 7, 35]";
    const Model model =
        model_of_case(name, {meshed ? "forces.0.electrostatics={mesh: " + mesh + "}" : "seed=1"});
    expect_sums_of_all_pairs(device(), model);
    if (!tries_variants(GetParam())) break;
  }
}

TEST(Molecules, GiveNistsEnergiesOfWater) {
  REQUIRE_REFERENCE("nist-spce");
  constexpr double kelvin = 8.314462618 / 4184;
  for (const YAML::Node& one :
       YAML::LoadFile(reference_path("nist-spce/expected.yaml"))["configurations"]) {
    for (const double tolerance : {5e-4, 1e-6}) {
      const Model model =
          parse_deck(fmt::format("{{units: real, system: {{file: {}}}, constraints: water, "
                                 "forces: [{{type: topology, cutoff: 10, tail_correction: true, "
                                 "special: {{lj: [0, 0, 0], coulomb: [0, 0, 0]}}, electrostatics: "
                                 "{{tolerance: {}}}}}]}}",
                                 one["file"].as<std::string>(), tolerance),
                     reference_path("nist-spce/deck.yaml"))
              .model;
      const double total = kelvin * one["converged_rc10"]["total"].as<double>();
      EXPECT_NEAR(TimeLoop(cpu(), model).thermo().potential, total,
                  std::max(tolerance, 5e-6) * std::abs(total))
          << one["file"];
    }
  }
}

TEST(Molecules, GiveThePublishedValuesOfLammpssExamples) {
  REQUIRE_REFERENCE("systems");
  const YAML::Node expected = YAML::LoadFile(systems / "expected.yaml");
  const Model chain =
      parse_deck(
          R"({units: lj, system: {file: data.chain.gz}, forces: [{type: topology, cutoff: 1.12, truncation: shift,
    styles: {pair: lj, bond: fene}, special: {lj: [0, 1, 1]},
    coefficients: {pair: {1: {epsilon: 1, sigma: 1}}, bond: {1: {k: 30, r0: 1.5, epsilon: 1, sigma: 1}}}}]})",
          systems / "deck.yaml")
          .model;
  const Thermo row = TimeLoop(cpu(), chain).thermo();
  const auto published = [&](const char* system, const char* key) {
    return expected[system]["published"][key].as<double>();
  };
  EXPECT_NEAR(row.temperature, published("chain", "temperature"), 1e-6);
  EXPECT_NEAR(row.potential / 32000, published("chain", "pair") + published("chain", "bond"), 2e-5);
  EXPECT_NEAR(row.mean_pressure(), published("chain", "pressure"), 5e-5);

  const Model peptide =
      parse_deck(
          R"({units: real, system: {file: data.peptide}, constraints: [4, 6, 8, 10, 12, 14, 18, angle 31],
    forces: [{type: topology, cutoff: 10, truncation: switch, switch_from: 8, mixing: arithmetic, electrostatics: {tolerance: 1e-5},
    styles: {pair: lj, bond: harmonic, angle: charmm, dihedral: charmm, improper: harmonic},
    special: {lj: [0, 0, 0], coulomb: [0, 0, 0]}}]})",
          systems / "deck.yaml")
          .model;
  TimeLoop simulation(cpu(), peptide);
  const Totals totals = simulation.evaluate().totals;
  for (const char* term : {"bond", "angle", "dihedral", "improper"})
    EXPECT_NEAR(energy_of(peptide, totals, term), published("peptide", term), 2e-4) << term;
  EXPECT_NEAR(energy_of(peptide, totals, "lj"), published("peptide", "vdw"), 2e-3);
  // The published mesh is coarse.
  EXPECT_NEAR(energy_of(peptide, totals, "coulomb"),
              published("peptide", "coulomb_real") + published("peptide", "coulomb_long"), 1.5);
  EXPECT_NEAR(simulation.thermo().temperature, published("peptide", "temperature"), 1e-3);
}

TEST(Molecules, GiveMadelungsConstant) {
  const Model salt =
      parse_deck(
          R"({units: lj, system: {charges: {A: 1, B: -1}, lattice: {constant: 2, cells: [3, 3, 3], basis: {
    A: [[0, 0, 0], [0.5, 0.5, 0], [0.5, 0, 0.5], [0, 0.5, 0.5]], B: [[0.5, 0, 0], [0, 0.5, 0], [0, 0, 0.5], [0.5, 0.5, 0.5]]}}},
    forces: [{type: coulomb, cutoff: 2.9, tolerance: 1e-6}]})",
          "deck.yaml")
          .model;
  const Thermo row = TimeLoop(cpu(), salt).thermo();
  EXPECT_NEAR(row.potential / 108, -1.74756459, 1e-5);
  EXPECT_NEAR(row.virial, row.potential, 1e-4 * 108);
}

// Wigner's simple cubic lattice has an energy of -2.837297 / 2 for each charge, over its spacing.
TEST(Molecules, BalanceANetChargeByAUniformBackground) {
  const Deck deck = parse_deck(R"(units: lj
system: {charges: {A: 1}, lattice: {constant: 2, cells: [3, 3, 3], basis: {A: [[0, 0, 0]]}}}
forces: [{type: coulomb, cutoff: 2.9, tolerance: 1e-6}]
)",
                               "deck.yaml");
  EXPECT_THAT(deck.warnings, ::testing::Contains(::testing::HasSubstr("net charge of 27")));
  const Thermo row = TimeLoop(cpu(), deck.model).thermo();
  EXPECT_NEAR(row.potential / 27, -2.837297 / 4, 1e-5);
  EXPECT_NEAR(row.virial, row.potential, 1e-4 * 27);
}

// The papers' dipoles, and their coefficients of r^-6 between oxygens, in kcal/mol and angstrom.
TEST(Molecules, OfWaterAreThoseOfTheirPapers) {
  constexpr double debye = 0.2081943;
  for (const auto& [name, dipole, dispersion] :
       {std::tuple("spce", 2.35, std::pow(3.7122, 6) / 4.184), std::tuple("tip3p", 2.35, 595.0),
        std::tuple("tip4p-2005", 2.305, 4 * 93.2 * 0.0019872 * std::pow(3.1589, 6))}) {
    Model model = parse_deck(fmt::format(R"(units: real
system: {{water: {{model: {}, molecules: 1, density: 1e-3 g/cm3}}}}
forces: [{{type: topology, cutoff: 9, electrostatics: none}}]
)",
                                         name),
                             "deck.yaml")
                      .model;
    Vec3 moment;
    for (u32 id = 0; id < model.system.atoms.size(); ++id)
      moment += model.system.molecules().charges[id] * model.system.separation(id, 0);
    EXPECT_NEAR(norm(moment) / debye, dipole, 0.005) << name;
    const std::vector<double>& oxygens = pairs_of(model).front().values;
    EXPECT_NEAR(4 * oxygens[0] * std::pow(oxygens[1], 6), dispersion, 0.1) << name;
  }
}

// A step in either would heat a run.
TEST(Molecules, HaveNoStepInEwaldsForceOrEnergyAtTheCutoff) {
  CoulombPotential entry;
  entry.method = CoulombPotential::Method::pme;
  entry.radius = 9;
  entry.alpha = splitting_for(5e-4, 9);
  const ScreeningFit fit = entry.fit();
  const auto at_cutoff = [](const std::vector<double>& terms) {
    return std::accumulate(terms.begin(), terms.end(), 0.0);
  };
  // Ewald's own are 2e-4 and 3e-3.
  EXPECT_NEAR(9 * at_cutoff(fit.energy), 1, 1e-5);
  EXPECT_NEAR(9 * 9 * 9 * at_cutoff(fit.force), 1, 2e-4);
}

TEST(Molecules, KeepTheirEnergyWhenReplicated) {
  for (const char* name : {"lammps-dsf", "gromacs-reaction-field"}) {
    const Totals one = TimeLoop(cpu(), model_of_case(name)).evaluate().totals;
    const Totals six =
        TimeLoop(cpu(), model_of_case(name, {"system.replicate=[2, 1, 3]"})).evaluate().totals;
    for (std::size_t n = 0; n < one.energies.size(); ++n)
      EXPECT_NEAR(six.energies[n], 6 * one.energies[n], 2e-3) << name << n;
  }
}

}  // namespace
}  // namespace lockstep::testing::molecules_test
