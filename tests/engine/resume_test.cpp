#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::resume_test {
namespace {

class Resuming : public OnEachDevice {};
RUN_ON_EACH_DEVICE(Resuming);

TEST_P(Resuming, FromAnyStepGivesTheRestOfTheUnbrokenRun) {
  const Model model = test_model("stages");
  const Record whole = run_model(cpu(), model);
  for_random_seeds(6, [&](Random& random) {
    Model rest = model;
    rest.first_step = std::array<u64, 4>{47, 100, 160, 1 + random() % 159}[random() % 4];
    TimeLoop first(cpu(), model);
    Observer nobody;
    EXPECT_EQ(first.run(nobody, rest.first_step), rest.first_step == 160);
    rest.system = first.system();

    const Record resumed = run_model(device(), rest);
    EXPECT_EQ(resumed.hash, whole.hash);
    EXPECT_TRUE(whole.csv.ends_with(resumed.csv));
    EXPECT_EQ(resumed.rows.size(), std::ranges::count_if(whole.rows, [&](const Thermo& row) {
                return row.step > rest.first_step;
              }));
  });
}

TEST_P(Resuming, CountsStepsInSixtyFourBits) {
  const auto from = [](Device& device, u64 step) {
    Model model = test_model(
        "stages", {"run=[{steps: " + std::to_string(step + 20) +
                       ", timestep: 5, thermostat: {type: langevin, temperature: 300, tau: 50}}]",
                   "output.thermo.every=16"});
    model.first_step = step;
    return run_model(device, model);
  };
  const u64 border = u64{1} << 32;
  const Record across = from(device(), 3 * border - 10);
  ASSERT_EQ(across.rows.size(), 1u);
  EXPECT_TRUE(across.csv.starts_with("12884901888,64424509440,"));
  EXPECT_EQ(across.hash, from(cpu(), 3 * border - 10).hash);
  EXPECT_NE(across.rows[0].kinetic, from(cpu(), border - 10).rows.at(0).kinetic)
      << "the noise repeats";
}

}  // namespace
}  // namespace lockstep::testing::resume_test
