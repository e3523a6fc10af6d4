#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "reference/evaluator.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::pair_forces_test {
namespace {

constexpr std::array truncations = {Truncation::none, Truncation::shift, Truncation::force_shift,
                                    Truncation::charmm_switch, Truncation::force_switch};

Model random_fluid(Random& random, Truncation truncation, std::size_t species, double gap) {
  System system{random_box(random, 5.5, 8, true), {}, {}};
  for (std::size_t i = 0; i < species; ++i) system.species.push_back(std::to_string(i));
  scatter_atoms(random, system, 300, {}, 50, gap);
  return model_of(random, system, truncation);
}

/// The forces of the hot kernel. TimeLoop::evaluate gives those of the wide one.
std::vector<Vec3> hot_forces(const TimeLoop& simulation) {
  return simulation.stepper().state().download_results().front().forces;
}

double force_error(const std::vector<Vec3>& forces, const std::vector<Vec3>& exact) {
  double error2 = 0;
  double size2 = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    error2 += dot(forces[i] - exact[i], forces[i] - exact[i]);
    size2 += dot(exact[i], exact[i]);
  }
  return std::sqrt(error2 / size2);
}

/// Sums of the magnitudes of the pair terms, which the accuracy targets are parts of.
std::pair<double, double> energy_and_virial_scales(const Model& model) {
  Model pair = model;
  pair.system.atoms.resize(2);
  double energy = 0;
  double virial = 0;
  const std::vector<Atom>& atoms = model.system.atoms;
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      pair.system.atoms = {atoms[i], atoms[j]};
      const Totals totals = reference::evaluate(pair).totals;
      energy += std::abs(totals.energies[0]);
      virial += std::abs(trace(totals.virial));
    }
  }
  return {energy, virial};
}

void expect_like_reference(Device& device, const Model& model) {
  const Evaluation exact = reference::evaluate(model);
  const auto [energy_scale, virial_scale] = energy_and_virial_scales(model);
  TimeLoop simulation(device, model);
  const std::vector<Vec3> hot = hot_forces(simulation);
  const Evaluation result = simulation.evaluate();

  EXPECT_EQ(hot, result.atoms.forces);
  EXPECT_LT(force_error(hot, exact.atoms.forces), 1e-5);
  EXPECT_NEAR(result.totals.energies[0], exact.totals.energies[0], 2e-6 * energy_scale);
  for (std::size_t row = 0; row < 3; ++row)
    EXPECT_LT(norm(result.totals.virial[row] - exact.totals.virial[row]), 2e-6 * virial_scale);
  for (std::size_t i = 0; i < hot.size(); ++i) {
    EXPECT_NEAR(result.atoms.energies[i], exact.atoms.energies[i],
                1e-5 * std::max(1.0, std::abs(exact.atoms.energies[i])));
  }
}

class PairForces : public OnEachDevice {};
RUN_ON_EACH_DEVICE(PairForces);

TEST_P(PairForces, MatchTheReferenceForEveryTruncation) {
  for (const Truncation truncation : truncations) {
    for_random_seeds(4, [truncation](Random& random) {
      expect_like_reference(device(), random_fluid(random, truncation, 2, 0.85));
    });
  }
}

// A hot kernel with a wrong formula is hidden wherever that overflows, and so falls back on the
// definition. Lone pairs leave it nowhere to hide.
TEST_P(PairForces, OfEveryStyleAreTheDefinedOnesAtEveryDistance) {
  std::string pairs = "1024\nLattice=\"48 0 0 0 48 0 0 0 48\"\n";
  for (int n = 0; n < 512; ++n) {
    const int x = n % 8 * 6, y = n / 8 % 8 * 6, z = n / 64 * 6;
    pairs += fmt::format("Cu {0} {1} {2}\nCu {3} {1} {2}\n", x, y, z, x + 0.8 + n / 512.0);
  }
  for (const char* style :
       {"zbl, switch_from: 1.2", "lj, coefficients: {Cu: {epsilon: 0.01, sigma: 1}}",
        "morse, coefficients: {Cu: {d0: 0.3, alpha: 1.4, r0: 1.5}}",
        "buckingham, coefficients: {Cu: {a: 100, rho: 0.3, c: 1}}",
        "yukawa, coefficients: {Cu: {a: 5, kappa: 1}}", "soft, coefficients: {Cu: {a: 5}}",
        "expression, energy: 1 / r^2"}) {
    SCOPED_TRACE(style);
    const Model model =
        deck_around_file("pairs.xyz", pairs, "units: metal\nsystem: {",
                         fmt::format("}}\nforces: [{{type: {}, cutoff: 1.8}}]\n", style))
            .model;
    TimeLoop simulation(device(), model);
    const std::vector<Vec3> hot = hot_forces(simulation);
    EXPECT_EQ(hot, TimeLoop(cpu(), model).evaluate().atoms.forces);
    if (!tries_variants(GetParam())) break;
  }
}

TEST_P(PairForces, MatchTheReferenceForMoreSpeciesThanLanes) {
  for_random_seeds(2, [](Random& random) {
    expect_like_reference(device(), random_fluid(random, Truncation::none, 20, 0.85));
  });
}

TEST_P(PairForces, MatchTheReferenceBeyondThirtyTwoBits) {
  for_random_seeds(4, [](Random& random) {
    expect_like_reference(device(), random_fluid(random, Truncation::none, 2, 0.5));
  });
}

TEST_P(PairForces, MatchTheReferenceInABoxOfTwoThousandSigma) {
  for_random_seeds(2, [](Random& random) {
    System system{Box::orthogonal({2000, 2000, 2000}), {"A"}, {}};
    scatter_atoms(random, system, 600, {1999, 7, 1000}, 4, 0.8);
    const Model model = model_of(random, system);
    EXPECT_LT(
        force_error(hot_forces(TimeLoop(device(), model)), reference::evaluate(model).atoms.forces),
        1e-5);
  });
}

TEST_P(PairForces, SumToExactlyZero) {
  for (const Truncation truncation : truncations) {
    for_random_seeds(4, [truncation](Random& random) {
      const Model model = random_fluid(random, truncation, 2, uniform(random, 0.5, 0.9));
      const TimeLoop simulation(device(), model);
      std::array<i64, 3> sum{};
      for (const kernel::Force& force :
           simulation.stepper().state().forces.download(model.system.atoms.size())) {
        sum = {sum[0] + force.x, sum[1] + force.y, sum[2] + force.z};
      }
      EXPECT_EQ(sum, (std::array<i64, 3>{}));
    });
  }
}

TEST_P(PairForces, LeaveOutPairsAtExactlyHalfTheBox) {
  for_random_seeds(20, [](Random& random) {
    const double edge = uniform(random, 3, 9);
    Model model = model_of(random, {Box::orthogonal({edge, 10, 10}),
                                    {"A"},
                                    {Atom{}, Atom{.position = {{u64{1} << 63, 0, 0}}}}});
    pairs_of(model)[0].cutoff = edge / 2;
    TimeLoop simulation(device(), model);
    EXPECT_EQ(hot_forces(simulation), std::vector<Vec3>(2));
    EXPECT_EQ(simulation.evaluate().totals.energies[0], 0);
  });
}

// The truncations here have a continuous energy and force. A float32 energy allows three digits.
TEST_P(PairForces, AreTheGradientOfTheirOwnEnergy) {
  for (const Truncation truncation :
       {Truncation::force_shift, Truncation::charmm_switch, Truncation::force_switch}) {
    for_random_seeds(2, [truncation](Random& random) {
      const Model model = random_fluid(random, truncation, 2, 0.9);
      const Vec3 move = {uniform(random, -1e-3, 1e-3), uniform(random, -1e-3, 1e-3), 1e-3};
      const auto energy_at = [&](double sign) {
        Model moved = model;
        moved.system.atoms[0].position = model.system.box.locate(
            model.system.box.wrapped(model.system.atoms[0].position) + sign * move);
        return TimeLoop(device(), moved).evaluate().totals.energies[0];
      };
      const Vec3 force = hot_forces(TimeLoop(device(), model))[0];
      EXPECT_NEAR((energy_at(-1) - energy_at(1)) / 2, dot(force, move),
                  1e-3 * norm(move) * (norm(force) + 3));
    });
  }
}

TEST(Reference, ForcesAndVirialMatchFiniteDifferences) {
  for (const Truncation truncation : truncations) {
    for_random_seeds(4, [truncation](Random& random) {
      const Model model = random_fluid(random, truncation, 3, 0.85);
      const Evaluation exact = reference::evaluate(model);
      const auto slope = [&](auto change) {
        Model ahead = model;
        Model behind = model;
        change(ahead.system, 1e-8);
        change(behind.system, -1e-8);
        return (reference::evaluate(ahead).totals.energies[0] -
                reference::evaluate(behind).totals.energies[0]) /
               2e-8;
      };
      const Vec3 u = {uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, -1, 1)};
      const Vec3 v = {uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, -1, 1)};
      const auto move = [&](System& system, double h) {
        system.atoms[0].position =
            system.box.locate(system.box.wrapped(system.atoms[0].position) + h * u);
      };
      const auto strain = [&](System& system, double h) {
        Mat3 vectors = system.box.vectors();
        for (Vec3& vector : vectors) vector += h * dot(v, vector) * u;
        system.box = Box(vectors);
      };
      EXPECT_NEAR(-slope(move), dot(exact.atoms.forces[0], u), 2e-4);
      EXPECT_NEAR(-slope(strain), dot(u, exact.totals.virial * v), 1e-3);
    });
  }
}

TEST_P(PairForces, MatchNistsConfigurations) {
  REQUIRE_REFERENCE("nist-lj");
  const YAML::Node configurations =
      YAML::LoadFile(reference_path("nist-lj/expected.yaml"))["configurations"];
  ASSERT_EQ(configurations.size(), 5u);
  for (const YAML::Node& configuration : configurations) {
    for (const auto& item : configuration["recomputed"]) {
      const auto name = item.first.as<std::string>();
      const auto file = configuration["file"].as<std::string>();
      SCOPED_TRACE(fmt::format("{} {}", file, name));
      const Model model =
          test_model("nve", {fmt::format("system={{file: '{}'}}",
                                         absolute(reference_path("nist-lj") / file).string()),
                             fmt::format("forces.0.cutoff={}", name.back()),
                             name.starts_with("force") ? "forces.0.truncation=force-shift"
                                                       : "forces.0.tail_correction=true"});
      const Thermo exact = Thermometer(model).read(reference::evaluate(model).totals, {}, 0, 0);
      EXPECT_NEAR(exact.potential - exact.tail, item.second["energy"].as<double>(), 1e-7);
      EXPECT_NEAR(exact.virial, item.second["virial"].as<double>(), 1e-7);
      EXPECT_NEAR(exact.tail, item.second["tail"].as<double>(), 1e-8);
      expect_like_reference(device(), model);
    }
  }
}

}  // namespace
}  // namespace lockstep::testing::pair_forces_test
