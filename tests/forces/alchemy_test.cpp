// Alchemy, against GROMACS, an exact Ewald sum and finite differences.
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include "forces/alchemy/alchemy_potential.hpp"
#include "reference/evaluator.hpp"
#include "support/devices.hpp"
#include "support/force_checks.hpp"
#include "support/models.hpp"

namespace lockstep::testing::alchemy_test {
namespace {

std::string windows_text(const std::vector<Lambdas>& windows) {
  std::vector<std::string> lists;
  for (std::size_t n = 0; n < lambda_names.size(); ++n) {
    std::vector<double> values(windows.size());
    std::ranges::transform(windows, values.begin(), [&](const Lambdas& own) { return own[n]; });
    lists.push_back(fmt::format("{}: [{:.8f}]", lambda_names[n], fmt::join(values, ", ")));
  }
  return fmt::format("{{{}}}", fmt::join(lists, ", "));
}

std::vector<std::string> quick_devices() {
  std::vector<std::string> names = unlimited_device_names();
  std::erase_if(names, [](const std::string& name) {
    return !tries_variants(name) || (name.starts_with("cpu") && name != "cpu_0");
  });
  return names;
}

class Alchemy : public OnEachDevice {};
RUN_ON_DEVICES(Alchemy, quick_devices());

Model published_model(const YAML::Node& one, const std::vector<Lambdas>& windows, std::size_t own,
                      bool tail = false) {
  const auto setting = [&](const char* key) { return one["settings"][key].as<std::string>(); };
  const std::string decoupling =
      one["settings"]["couple-moltype"]
          ? fmt::format(", decouple: MOL, intramolecular: {}", setting("couple-intramol") == "yes")
          : "";
  return parse_deck(
             fmt::format(R"(units: real
system: {{topology: {}, file: {}}}
forces: [{{type: topology, cutoff: 10, tail_correction: {}, electrostatics: {{tolerance: 1e-6}}}}]
constraints: water
alchemy: {{windows: {}, window: {}, soft_core: {{alpha: {}, sigma: {} nm, power: {}, coulomb: {}}}{}}})",
                         one["files"][0].as<std::string>(), one["files"][1].as<std::string>(), tail,
                         windows_text(windows), own, setting("sc-alpha"), setting("sc-sigma"),
                         setting("sc-power"), setting("sc-coul") == "yes", decoupling),
             reference_path("free-energy/deck.yaml"))
      .model;
}

TEST_P(Alchemy, MatchesTheExactSinglePoints) {
  REQUIRE_REFERENCE("free-energy");
  for (const auto& named :
       YAML::LoadFile(reference_path("free-energy/expected.yaml"))["single_points"]["cases"]) {
    SCOPED_TRACE(named.first.as<std::string>());
    const YAML::Node one = named.second;
    std::vector<YAML::Node> points(one["points"].begin(), one["points"].end());
    if (one["hard_window"]) points.push_back(one["hard_window"]);
    std::vector<Lambdas> windows(points.size());
    std::ranges::transform(points, windows.begin(),
                           [](const YAML::Node& point) { return point["lambda"].as<Lambdas>(); });
    const std::size_t own =
        one["forces"] ? static_cast<std::size_t>(
                            std::ranges::find(windows, one["forces"]["lambda"].as<Lambdas>()) -
                            windows.begin())
                      : 1;
    const Model model = published_model(one, windows, own);
    TimeLoop simulation(device(), model);
    const Thermo row = simulation.thermo();
    for (std::size_t k = 0; k < points.size(); ++k) {
      const auto exact = points[k]["exact"]["potential"].as<double>();
      EXPECT_NEAR(row.potential + row.column(window_column(k)), exact,
                  0.01 + 1e-6 * std::max(exact, 0.0));
    }
    for (std::size_t n = 0; n < lambda_names.size(); ++n)
      EXPECT_NEAR(row.column(slope_column(n)), points[own]["exact"]["dU"][n].as<double>(), 2e-3);
    if (one["forces"]) {
      EXPECT_LT(relative_error(simulation.evaluate().atoms.forces,
                               read_forces(reference_path(
                                   "free-energy/" + one["forces"]["file"].as<std::string>()))),
                2e-5);
    }
    if (!one["tail"]) continue;
    EXPECT_NEAR(
        TimeLoop(device(), published_model(one, windows, own, true)).thermo().column("du_vdw") -
            row.column("du_vdw"),
        one["tail"]["all_N_squared_pairs"]["dU"].as<double>(), 2e-4);
  }
}

/// Of the molecules in tests/data/molecules.
Model mixture(const std::string& topology, const std::string& forces, const std::string& keys,
              const std::vector<Lambdas>& windows, std::size_t own) {
  return parse_deck(
             fmt::format(
                 "{{units: real, system: {{file: mixture.gro, topology: {}.top}}, forces: [{{type: "
                 "topology, cutoff: 9, {}}}], alchemy: {{windows: {}, window: {}, {}}}}}",
                 topology, forces, windows_text(windows), own, keys),
             source_path("tests/data/molecules/deck.yaml"))
      .model;
}

// The numbers are those of GROMACS 2026.3, by mdrun -rerun with the settings of gromacs-pme in
// tests/data/molecules/cases.yaml.
TEST(AlchemyOfOwnMolecules, MatchesGromacs) {
  struct Case {
    const char *topology, *keys;
    double vdw;  // Of the second window.
    std::array<double, 4> potentials;
  };
  for (const Case& one : std::vector<Case>{
           {"hybrid", "", 0, {287.6945, 238.9479, 214.1225, 187.8257}},
           {"hybrid",
            "soft_core: {power: 2, coulomb: true}",
            0.6,
            {287.6945, 238.8400, 214.1190, 187.8257}},
           {"mixture",
            "decouple: amine, intramolecular: true",
            0,
            {290.2805, 288.1027, 279.5293, 282.1318}},
           {"mixture", "decouple: amine", 0, {290.2805, 292.7800, 294.5574, 296.6004}},
           {"mixture", "decouple: NA", 0, {290.2805, 294.1432, 303.2728, 303.3857}}}) {
    const Thermo row =
        TimeLoop(cpu(), mixture(one.topology, "electrostatics: {tolerance: 1e-6}", one.keys,
                                {{0, 0, 0}, {0.3, one.vdw, 0.4}, {1, 0.5, 0.7}, {1, 1, 1}}, 1))
            .thermo();
    for (std::size_t k = 0; k < one.potentials.size(); ++k)
      EXPECT_NEAR(row.potential + row.column(window_column(k)), one.potentials[k], 3e-3)
          << one.keys;
  }
}

template <std::size_t count>
const char* any_of(Random& random, const char* const (&choices)[count]) {
  return choices[random() % count];
}

// The first window is anywhere, and the second far from it. The rest are beside the first.
TEST_P(Alchemy, HasTheSlopesAndTheEnergiesOfOtherWindows) {
  for_random_seeds(device().info().backend == Backend::cpu ? 16 : 2, [](Random& random) {
    constexpr double step = 1e-4;
    const bool hybrid = random() % 2 == 0;
    const std::string forces =
        fmt::format("{}, electrostatics: {}",
                    any_of(random, {"tail_correction: true", "truncation: shift",
                                    "truncation: switch, switch_from: 7",
                                    "truncation: force-switch, switch_from: 7"}),
                    any_of(random, {"{tolerance: 1e-6}", "{tolerance: 1e-6}", "{method: dsf}",
                                    "{method: reaction-field}"}));
    const std::string keys = fmt::format(
        "soft_core: {{power: {}, coulomb: {}, alpha: {}}}, {}", 1 + random() % 2, random() % 2 == 0,
        any_of(random, {"0", "0.5", "0.8"}),
        hybrid ? ""
               : any_of(random, {"decouple: amine", "decouple: amine, intramolecular: true",
                                 "decouple: NA"}));
    SCOPED_TRACE(forces + keys);
    std::vector<Lambdas> windows(2);
    for (Lambdas& window : windows)
      std::ranges::generate(window, [&] { return std::round(uniform(random, 5, 95)) / 100; });
    for (std::size_t n = 0; n < 6; ++n)
      windows.emplace_back(Lambdas(windows[0]))[n / 2] += n % 2 == 0 ? step : -step;
    const auto in_window = [&](std::size_t own) {
      return mixture(hybrid ? "hybrid" : "mixture", forces, keys, windows, own);
    };
    const Model model = in_window(0);
    TimeLoop simulation(device(), model);
    const Thermo row = simulation.thermo();
    EXPECT_NEAR(row.potential + row.column(window_column(1)),
                TimeLoop(device(), in_window(1)).thermo().potential, 1e-3);
    const Evaluation exact = reference::evaluate(model), ours = simulation.evaluate();
    const std::span<const double> energies = std::span(exact.totals.quantities).last(6);
    for (std::size_t n = 0; n < lambda_names.size(); ++n)
      EXPECT_NEAR(row.column(slope_column(n)), (energies[2 * n] - energies[2 * n + 1]) / (2 * step),
                  2e-3);
    EXPECT_LT(relative_error(ours.atoms.forces, exact.atoms.forces), 1e-5);
    for (std::size_t n = 0; n < 9; ++n)
      EXPECT_NEAR(ours.totals.virial[n / 3][n % 3], exact.totals.virial[n / 3][n % 3], 5e-3);
  });
}

}  // namespace
}  // namespace lockstep::testing::alchemy_test
