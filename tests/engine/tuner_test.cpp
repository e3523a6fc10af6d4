// The tuner is told made-up times here, so no test depends on a clock.
#include "engine/tuner.hpp"
#include "engine/tuning_memory.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::tuner_test {
namespace {

const DeviceInfo gpu = {
    .backend = Backend::cuda, .gpu = true, .compute_units = 100, .largest_group = 1024};
const Tuning start = {.skin = 0.5, .tile_atoms = 224};

/// Least for a skin of 0.72, tiles of 504 and 4 threads for each atom.
double made_up_time(const Tuning& tuning) {
  const auto off = [](double ratio) { return std::abs(std::log(ratio)); };
  return 1 + 0.3 * off(tuning.skin / 0.72) + 0.1 * off((tuning.tile_atoms + 1) / 505.0) +
         0.1 * off(tuning.threads_per_atom / 4.0);
}

/// Returns every tuning that it asked for. The last is what it ended with.
std::vector<Tuning> search(Tuner tuner, bool affordable = true) {
  std::vector<Tuning> used = {tuner.best()};
  for (int batch = 0; batch < 500 && !tuner.settled(); ++batch) {
    if (const auto next = tuner.timed(used.back(), made_up_time(used.back()), affordable))
      used.push_back(*next);
  }
  EXPECT_EQ(tuner.settled(), affordable);
  EXPECT_EQ(tuner.best(), used.back());
  return used;
}

TEST(Tuner, FindsTheFastestChoices) {
  const Tuning best = search(Tuner(start, {}, gpu, Tuner::Scope::atoms)).back();
  EXPECT_NEAR(best.skin, 0.72, 1e-9);
  EXPECT_EQ(best.tile_atoms, 504u);
  EXPECT_EQ(best.threads_per_atom, 4u);
  EXPECT_EQ(best.cells_per_radius, start.cells_per_radius)
      << "a change that gains nothing is undone";
}

TEST(Tuner, LeavesAloneWhatTheDeckSets) {
  for (const Tuning& tuning :
       search(Tuner(start, {.tile_atoms = 224, .skin = 0.5}, gpu, Tuner::Scope::atoms))) {
    EXPECT_EQ(tuning.skin, 0.5);
    EXPECT_EQ(tuning.tile_atoms, 224u);
  }
  EXPECT_EQ(search(Tuner(start, {.tune = false}, gpu, Tuner::Scope::atoms)).size(), 1u);
}

TEST(Tuner, TriesNothingThatTheRunCannotAfford) {
  EXPECT_EQ(search(Tuner(start, {}, gpu, Tuner::Scope::atoms), false).size(), 1u);
}

TEST(Tuner, TriesNoSkinBelowTheLeast) {
  Tuning thick = start;
  thick.skin = 5;
  const std::vector<Tuning> tried = search(Tuner(thick, {}, gpu, Tuner::Scope::triples, 4));
  EXPECT_EQ(std::ranges::min(tried, {}, &Tuning::skin).skin, 4);
}

TEST(TuningMemory, KeepsAChoiceForTheSameWorkOnTheSameDevice) {
  DeviceInfo device = gpu;
  device.name = "test device " + std::to_string(std::random_device()());
  const auto memory_for = [&device](const std::vector<std::string>& overrides) {
    const Model model = test_model("nve", overrides);
    return TuningMemory(device, std::array{&model});
  };
  const Tuning chosen = {.skin = 0.625, .tile_atoms = 77, .threads_per_atom = 2};
  EXPECT_FALSE(memory_for({}).settled());
  memory_for({}).remember(chosen, true);
  EXPECT_EQ(memory_for({"seed=2"}).start(), chosen);
  EXPECT_TRUE(memory_for({}).settled());
  EXPECT_NE(memory_for({"system.lattice.cells=[9, 9, 9]"}).start().tile_atoms, 77u);
  EXPECT_EQ(memory_for({"performance.skin=0.25"}).start().skin, 0.25);
}

TEST(TuningMemory, IsNotOfferedASkinThatTheBoxForced) {
  for (const bool narrow : {false, true}) {
    const Model model = test_model("nve", {narrow ? "system.lattice.cells=[3, 6, 6]" : "seed=1"});
    Domain domain;
    EXPECT_EQ(Stepper(cpu(), std::array{&model}, domain).constrained(), narrow);
  }
}

class Retuning : public OnEachDevice {};
RUN_ON_EACH_DEVICE(Retuning);

TEST_P(Retuning, InTheMiddleOfARunChangesNoBit) {
  const Model model = test_model("nve", {"run.0.steps=90"});
  Domain domain;
  Stepper stepper(device(), std::array{&model}, domain, Tuning{.skin = 0.2});
  stepper.set_dynamics(0, model.stages[0]);
  const u32 tile_atoms = device().info().backend == Backend::cpu ? 0 : 60;
  for (const Tuning& next : {Tuning{.skin = 0.6, .tile_atoms = tile_atoms}, Tuning{.listed = false},
                             Tuning{.skin = 0.3, .cells_per_radius = 1}}) {
    stepper.retune(next);
    EXPECT_EQ(stepper.tuning(), next);
    advance_to(stepper, stepper.step() + 30);
  }
  EXPECT_EQ(state_hash(stepper.state().download().front(), 90, 1),
            std::stoull(run_model(cpu(), model).hash, nullptr, 16));
}

TEST_P(Retuning, JustBeforeAFrameLeavesEachAtomItsEnergyAndForce) {
  struct Meddler : Observer {
    void thermo(const Thermo& /*row*/) override {
      if (stepper != nullptr)
        stepper->retune({.skin = 0.3, .cells_per_radius = stepper->step() == 0 ? 1u : 3u});
    }
    void frame(PendingFrame&& pending) override { last = pending().results; }
    Stepper* stepper = nullptr;
    AtomResults last;
  } meddler;
  const Model model = test_model(
      "nve", {"run.0.steps=25", "output.trajectory={every: 25, fields: [energy, force]}"});
  TimeLoop simulation(device(), model);
  meddler.stepper = &const_cast<Stepper&>(simulation.stepper());
  simulation.run(meddler);
  const AtomResults expected = simulation.evaluate().atoms;
  EXPECT_EQ(meddler.last.energies, expected.energies);
  EXPECT_TRUE(meddler.last.forces == expected.forces);
}

}  // namespace
}  // namespace lockstep::testing::tuner_test
