#include <fmt/format.h>
#include <gmock/gmock.h>

#include "lockstep/errors.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::instability_test {
namespace {

using ::testing::HasSubstr;

struct Failure {
  std::string message;
  u64 step = 0;
  u64 hash = 0;

  bool operator==(const Failure&) const = default;
};

Failure failure_of(Device& device, const Model& model) {
  TimeLoop simulation(device, model);
  struct Inspector : Observer {
    void thermo(const Thermo& row) override {
      EXPECT_TRUE(std::isfinite(row.potential + row.kinetic + trace(row.pressure)));
    }
  } inspector;
  try {
    simulation.run(inspector);
  } catch (const InstabilityError& error) {
    return {error.what(), simulation.step(), simulation.hash()};
  }
  return {};
}

class Instability : public OnEachDevice {};
RUN_ON_EACH_DEVICE(Instability);

TEST_P(Instability, EndsAtTheSameStepWithTheLastGoodState) {
  for (const char* timestep : {"run.0.timestep=0.03", "run.0.timestep=0.08", "run.0.timestep=5"}) {
    const Failure expected =
        failure_of(cpu(), test_model("nve", {timestep, "performance.neighbor_list=false"}));
    EXPECT_THAT(expected.message,
                HasSubstr("step " + std::to_string(expected.step + 1) + ": atom"));
    EXPECT_TRUE(failure_of(device(), test_model("nve", {timestep})) == expected)
        << expected.message;

    const Model shorter =
        test_model("nve", {timestep, "run.0.steps=" + std::to_string(expected.step)});
    EXPECT_EQ(std::stoull(run_model(device(), shorter).hash, nullptr, 16), expected.hash);
  }
}

TEST_P(Instability, NeverGivesANumberThatIsNotFinite) {
  for_random_seeds(12, [](Random& random) {
    const auto power = [&](double low, double high) {
      return fmt::format("{:.3g}", std::pow(10, uniform(random, low, high)));
    };
    const Model model = test_model(
        "nve", {"run.0.steps=40", "output.thermo.every=1", "run.0.timestep=" + power(-3, 2),
                "system.masses.Ar=" + power(-6, 6), "system.velocities.temperature=" + power(-3, 8),
                "forces.0.coefficients.Ar.epsilon=" + power(-6, 4)});
    const Failure failure = failure_of(device(), model);
    EXPECT_TRUE(failure == failure_of(cpu(), model)) << failure.message;
  });
}

TEST_P(Instability, NamesOverlappingAtoms) {
  for (const double distance : {0.0, 1e-7, 0.31}) {
    Model model = test_model("nve");
    model.system.atoms[401].position = model.system.box.locate(
        model.system.box.wrapped(model.system.atoms[16].position) + Vec3{0, distance, 0});
    EXPECT_THAT([&] { TimeLoop(device(), model); },
                ::testing::ThrowsMessage<InstabilityError>(
                    HasSubstr("step 0: atoms 17 (Ar) and 402 (Ar) are")));
  }
}

}  // namespace
}  // namespace lockstep::testing::instability_test
