// Monte Carlo swaps of species.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>

#include "lockstep/errors.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::swaps_test {
namespace {

constexpr double cutoff = 1.9, temperature = 0.7;
constexpr std::array<Vec3, 6> sites = {Vec3{0, 0, 0},    {1.15, 0, 0},     {0.5, 1.1, 0},
                                       {0.6, 0.3, 1.05}, {1.7, 1.05, 0.2}, {0.4, -1.2, 0.1}};
constexpr std::array epsilons = {1.0, 0.4, 2.0}, sigmas = {1.0, 1.08, 0.93};

/// Each pair's energy at the cutoff counts `shift` times against it.
double energy_of(const std::array<u32, 6>& species, double shift) {
  double energy = 0;
  for (u32 i = 0; i < 6; ++i) {
    for (u32 j = 0; j < i; ++j) {
      const double r = norm(sites[i] - sites[j]),
                   sigma = (sigmas[species[i]] + sigmas[species[j]]) / 2;
      const auto at = [&](double distance) {
        return 4 * std::sqrt(epsilons[species[i]] * epsilons[species[j]]) *
               (std::pow(sigma / distance, 12) - std::pow(sigma / distance, 6));
      };
      if (r < cutoff) energy += at(r) - shift * at(cutoff);
    }
  }
  return energy;
}

// The atoms are too heavy to move. The rows report energies without a shift, and the dynamics
// samples those with one.
TEST(Swaps, SampleTheExactDistributionOfSixSites) {
  std::array<u32, 6> species = {0, 0, 0, 1, 1, 2};
  std::string text = "6\nLattice=\"6 0 0 0 6 0 0 0 6\"\n";
  for (u32 n = 0; n < 6; ++n)
    text += fmt::format("{} {} {} {}\n", "ABC"[species[n]], sites[n].x, sites[n].y, sites[n].z);
  const Model model = deck_around_file("sites.xyz", text, "units: lj\nsystem: {",
                                       R"(, masses: {A: 1e9, B: 1e9, C: 1e9}}
forces:
  - type: lj
    cutoff: 1.9
    mixing: lorentz-berthelot
    coefficients: {A: {epsilon: 1, sigma: 1}, B: {epsilon: 0.4, sigma: 1.08}, C: {epsilon: 2, sigma: 0.93}}
run: [{steps: 8000, timestep: 1e-6, swap: {species: [A, B, C], every: 1, attempts: 16, temperature: 0.7}}]
output: {thermo: {every: 1}}
)")
                          .model;
  const std::vector<Thermo> rows = run_model(device_named("cpu_one_thread"), model).rows;

  std::vector<std::pair<double, double>> counts_and_weights;
  double counted = 0, weights = 0;
  do {
    const double energy = energy_of(species, 0);
    const auto count = static_cast<double>(std::ranges::count_if(
        rows, [&](const Thermo& row) { return std::abs(row.potential - energy) < 2e-5; }));
    counted += count;
    weights +=
        counts_and_weights.emplace_back(count, std::exp(-energy_of(species, 1) / temperature))
            .second;
  } while (std::ranges::next_permutation(species).found);
  ASSERT_EQ(counted, rows.size());
  double chi2 = 0;
  for (const auto& [count, weight] : counts_and_weights)
    chi2 += std::pow(count - counted * weight / weights, 2) / (counted * weight / weights);
  // With 59 degrees of freedom, one run in a thousand has more.
  EXPECT_LT(chi2, 98);
  EXPECT_GT(rows.back().swaps, rows.size());
}

TEST(Swaps, CountTheirEnergyAsHeatAndLeaveOtherAtomsInPlace) {
  const Model model = test_model(
      "protocols/swaps", {"forces.0.truncation=force-shift", "output.thermo.columns=[conserved]",
                          "run=[{steps: 40, timestep: 0.001, swap: {species: [A, C], group: top, "
                          "temperature: 0, every: 5, attempts: 30}}]"});
  const std::vector<Thermo> rows = run_model(cpu(), model).rows;
  EXPECT_LT(rows.back().heat, -1);
  EXPECT_NEAR(rows.back().column("conserved"), rows.front().column("conserved"), 0.05);

  const System& start = model.system;
  const System end = final_system(cpu(), model);
  for (u32 id = 0; id < end.atoms.size(); ++id) {
    EXPECT_EQ(end.atoms[id].species, start.atoms[id].species);
    if (norm(end.box.separation(end.atoms[id].position, start.atoms[id].position)) < 0.5) continue;
    EXPECT_NE(end.species[end.atoms[id].species], "B");
    EXPECT_GE(start.place_of(start.atoms[id]).z, 4);
  }
}

TEST(Swaps, RejectATrialWhoseForceIsOutOfRange) {
  const Model model =
      deck_around_file("pair.xyz",
                       "3\nLattice=\"9 0 0 0 9 0 0 0 9\"\nA 0 0 0\nA 0.3 0 0\nB 4 4 4\n",
                       "units: lj\nsystem: {", R"(}
forces: [{type: lj, cutoff: 3, mixing: lorentz-berthelot, coefficients: {A: {epsilon: 1, sigma: 0.27}, B: {epsilon: 1, sigma: 2}}}]
run: [{steps: 4, timestep: 0.002, swap: {species: [A, B], every: 1, temperature: 1}}]
)")
          .model;
  EXPECT_EQ(run_model(cpu(), model).rows.back().swaps, 0);
}

TEST(Swaps, AreRefusedWithTheCause) {
  for (const auto& [deck, setting, cause] :
       {std::tuple{"swaps", "run.1.swap.group=all", "its group 'base' is held"},
        {"swaps", "run.1.swap={species: [A, B], group: top}", "need a 'temperature'"},
        {"swaps", "run.0.swap.species=[A, A]", "A is listed twice"},
        {"swaps", "run.0={minimize: {}, timestep: 0.004, swap: {species: [A, B]}}", "takes steps"},
        {"brine", "run.1.swap={species: [O, Na], temperature: 300}", "part of a molecule"}}) {
    const auto attempt = [deck = deck, setting = setting] {
      test_model(std::string("protocols/") + deck, {setting});
    };
    EXPECT_THAT(attempt, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace lockstep::testing::swaps_test
