// The spherical indenter.
#include <gmock/gmock.h>

#include "lockstep/errors.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::indenter_test {
namespace {

TEST(Indenter, HasTheEnergyAndTheForceOfItsFormula) {
  const Model model = test_model(
      "protocols/indenter",
      {"run=[{steps: 50, timestep: 0.004, indenter: {center: [0.5, 4, 7], radius: 3, k: 100, "
       "velocity: [0, 0.5, -3]}}]"});
  const System end = final_system(cpu(), model);
  const Thermo row = run_model(cpu(), model).rows.back();
  const Vec3 center = {0.5, 4.1, 6.4};
  EXPECT_LT(norm(row.indenter_center - center), 1e-12);
  double energy = 0;
  Vec3 force;
  for (const Atom& atom : end.atoms) {
    Vec3 d = end.place_of(atom) - center;
    d.x = std::remainder(d.x, end.box.vectors()[0].x);
    const double depth = std::max(3 - norm(d), 0.0);
    energy += 100 * depth * depth * depth / 3;
    force += -100 * depth * depth / norm(d) * d;
  }
  EXPECT_GT(force.z, 10);
  EXPECT_NEAR(row.indenter.energy, energy, 1e-4 * energy);
  EXPECT_LT(norm(row.indenter.force - force), 1e-4 * force.z);
}

TEST(Indenter, DoesTheWorkThatTheAtomsGain) {
  const std::vector<Thermo> rows =
      run_model(cpu(), test_model("protocols/indenter",
                                  {"output.thermo.columns=[conserved]",
                                   "run=[{steps: 400, timestep: 0.002, indenter: {center: [4, 4, "
                                   "7.1], radius: 3, k: 100, velocity: [0, 0, -2]}}, "
                                   "{steps: 100, indenter: {velocity: [1, 0, 0]}}]"}))
          .rows;
  EXPECT_GT(rows.back().work, 50);
  EXPECT_NEAR(rows.back().column("conserved"), rows.front().column("conserved"),
              0.01 * rows.back().work);
  EXPECT_LT(norm(rows.back().indenter_center - Vec3{4.2, 4, 5.5}), 1e-12);
}

TEST(Indenter, IsRefusedWithTheCause) {
  for (const auto& [setting, cause] :
       {std::pair{"run.0.indenter={radius: 3, k: 1}", "the first indenter needs 'center'"},
        {"run.2.indenter.velocity=[0, 0, 1]", "takes no time"},
        {"run.0.deform={xy: {strain_rate: 0.01}}", "while the box is sheared"},
        {"system.periodic=[true, true, true]", "wider than the periodic box"}}) {
    const auto attempt = [setting = setting] { test_model("protocols/indenter", {setting}); };
    EXPECT_THAT(attempt, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace lockstep::testing::indenter_test
