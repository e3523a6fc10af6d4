// The adaptive timestep, and the forces of hard collisions.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "lockstep/errors.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::adaptive_timestep_test {
namespace {

/// Two tungsten atoms, one of which flies straight at the other.
Model collision(const std::string& energy, const std::string& stage) {
  return deck_around_file(
             "pair.xyz", "2\nLattice=\"40 0 0 0 40 0 0 0 40\"\nW 0 0 0\nW 2 0 0\n",
             "units: metal\nsystem: {",
             fmt::format(R"(, velocities: {{groups: {{first: {{energy: {}, direction: x}}}}}}}}
groups: {{first: {{ids: [1]}}}}
forces: [{{type: zbl, switch_from: 1.2, cutoff: 1.8}}]
run: [{}]
output: {{thermo: {{every: 5}}}}
)",
                         energy, stage))
      .model;
}

class Collisions : public OnEachDevice {};
RUN_ON_DEVICES(Collisions, unlimited_device_names());

// Equal masses trade their velocities, and half of the energy is potential at the turning point.
TEST_P(Collisions, At100KilovoltsKeepTheirEnergyWithAShortTimestep) {
  for (const char* stage : {"{steps: 1500, timestep: 0.001 fs}",
                            "{steps: 1500, timestep: 1 fs, adapt_timestep: {max_move: 0.003}}"}) {
    const Model model = collision("100 keV", stage);
    const std::vector<Thermo> rows = run_model(device(), model).rows;
    EXPECT_NEAR(std::ranges::max(rows, {}, &Thermo::potential).potential, 5e4, 100);
    EXPECT_NEAR(rows.back().kinetic, 1e5, 10);
    const System end = final_system(device(), model);
    EXPECT_NEAR(end.atoms[1].velocity[0] / model.system.atoms[0].velocity[0], 1, 1e-4);
  }
}

TEST(HardCollisions, StillStopARunWhoseTimestepIsTooLongForThem) {
  // The second step ends 0.15 angstrom before the other atom.
  const auto attempt = [] {
    run_model(cpu(), collision("100 keV", "{steps: 9, timestep: 0.286 fs}"));
  };
  EXPECT_THAT(attempt,
              ::testing::ThrowsMessage<InstabilityError>(::testing::HasSubstr("out of range")));
}

TEST(AdaptiveTimestep, FollowsTheFastestAtomAndAddsUpToTheTime) {
  const Model model =
      test_model("protocols/cascade",
                 {"system.velocities.groups.knocked.energy=200 eV", "output.thermo.every=1",
                  "run=[{steps: 900, timestep: 1 fs, adapt_timestep: {max_move: 0.02, every: 1}}, "
                  "{steps: 5}]"});
  const std::vector<Thermo> rows = run_model(cpu(), model).rows;
  double speed = 0;
  for (const Atom& atom : model.system.atoms)
    speed = std::max(speed, norm(model.system.velocity_of(atom)));
  EXPECT_EQ(rows[0].timestep, rows[1].timestep);
  EXPECT_LE(rows[1].timestep * speed, 0.02);
  EXPECT_GT(rows[1].timestep * speed, 0.8 * 0.0199);
  EXPECT_GT(rows[900].timestep, 4 * rows[1].timestep);
  EXPECT_EQ(rows.back().timestep, 1e-3);
  for (std::size_t n = 1; n < rows.size(); ++n)
    ASSERT_NEAR(rows[n].time - rows[n - 1].time, rows[n].timestep, 1e-12);
  EXPECT_NEAR(rows.back().potential + rows.back().kinetic, rows[0].potential + rows[0].kinetic,
              0.2);
}

TEST(AdaptiveTimestep, GivesOutputOnTheFirstStepOfEachPeriodInTime) {
  const std::vector<Thermo> rows =
      run_model(cpu(), test_model("protocols/cascade", {"run.1.steps=0"})).rows;
  ASSERT_GE(rows.size(), 4);
  for (std::size_t n = 1; n < rows.size(); ++n) {
    EXPECT_GE(rows[n].time, 1e-4 * static_cast<double>(n));
    EXPECT_LT(rows[n].time - rows[n].timestep, 1e-4 * static_cast<double>(n));
  }
}

TEST(AdaptiveTimestep, KeepsWhatItHasChosenAndNeverExceedsWhatIsAllowed) {
  for_random_seeds(50, [](Random& random) {
    double timestep = 2;
    for (int look = 0; look < 40; ++look) {
      const double allowed = std::exp(uniform(random, -6, 2));
      timestep = AdaptiveTimestep::next(timestep, allowed, 2);
      ASSERT_LE(timestep, std::min(allowed, 2.0));
      ASSERT_GT(timestep, 0.6 * std::min(allowed, 2.0));
      ASSERT_EQ(AdaptiveTimestep::next(timestep, allowed, 2), timestep);
    }
  });
}

TEST(AdaptiveTimestep, IsRefusedWithTheCause) {
  for (const auto& [setting, cause] :
       {std::pair{"run.0={time: 1 ps, timestep: 1 fs, adapt_timestep: {max_move: 0.1}}",
                  "needs 'steps'"},
        {"run.0.deform={x: {strain_rate: 0.01}}", "a timestep that stays the same"}}) {
    const auto attempt = [setting = setting] { test_model("protocols/cascade", {setting}); };
    EXPECT_THAT(attempt, ::testing::ThrowsMessage<InputError>(::testing::HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace lockstep::testing::adaptive_timestep_test
