// Collective variables and their biases, against finite differences and exact results.
#include <fmt/format.h>

#include "reference/evaluator.hpp"
#include "support/devices.hpp"
#include "support/force_checks.hpp"
#include "support/models.hpp"

namespace lockstep::testing::bias_test {
namespace {

constexpr auto variable_names = std::to_array<const char*>(
    {"gap", "rise", "height", "bend", "twist", "size", "change", "shell"});

/// The variables of the deck, with no other force than one well. Its atoms are shaken, and the
/// whole is moved across the faces of the box.
Model shaken(Random& random, const std::string& variable) {
  Model model = test_model(
      "protocols/biases",
      {"forces.0.coefficients.Ar.epsilon=0",
       "variables.shell.m=24",  // A finite difference must not see the kink at its cutoff.

       fmt::format("run=[{{steps: 1, timestep: 0.001, bias: {{type: "
                   "harmonic, variable: {}, k: {}, center: 0.1}}}}]",
                   variable, variable == "shell" ? 0.5 : 50)});
  const Vec3 away = {uniform(random, -9, 9), uniform(random, -3, 3), uniform(random, -9, 9)};
  for (Atom& atom : model.system.atoms)
    model.system.shift(atom.position,
                       away + Vec3{uniform(random, -0.3, 0.3), uniform(random, -0.3, 0.3),
                                   uniform(random, -0.3, 0.3)});
  return model;
}

TEST(Biases, HaveTheForcesAndTheVirialOfFiniteDifferences) {
  for_random_seeds(4, [](Random& random) {
    for (const char* variable : variable_names) {
      SCOPED_TRACE(variable);
      const Model model = shaken(random, variable);
      const Evaluation ours = TimeLoop(cpu(), model).evaluate(), exact = reference::evaluate(model);
      EXPECT_LT(relative_error(ours.atoms.forces, exact.atoms.forces), 2e-5);
      for (std::size_t n = 0; n < variable_names.size(); ++n)
        EXPECT_NEAR(ours.totals.quantities.at(n), exact.totals.quantities.at(n),
                    2e-6 * (1 + std::abs(exact.totals.quantities[n])));
      expect_finite_differences(random, model, ours);
    }
  });
}

TEST(Biases, DoTheWorkThatTheTotalEnergyGains) {
  const std::vector<Thermo> rows =
      run_model(cpu(),
                test_model("protocols/biases",
                           {"forces.0.truncation=shift",
                            "run=[{steps: 1000, timestep: 0.001, bias: [{type: harmonic, variable: "
                            "gap, k: 500, center: {from: 2, to: 3}}, {type: harmonic, variable: "
                            "size, k: {from: 0, to: 300}, center: 2}]}]"}))
          .rows;
  const double work = rows.back().column("bias_work");
  EXPECT_GT(work, 10);
  EXPECT_NEAR(
      rows.back().potential + rows.back().kinetic - rows.front().potential - rows.front().kinetic,
      work, 0.01 * work);
}

}  // namespace
}  // namespace lockstep::testing::bias_test
