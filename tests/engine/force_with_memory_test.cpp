// The force in tests/module has no code for any of this.
#include <gmock/gmock.h>

#include "lockstep/errors.hpp"
#include "parallel/split_domain.hpp"
#include "reference/evaluator.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"
#include "support/ranks.hpp"

namespace lockstep::testing::force_with_memory_test {
namespace {

class ForceWithMemory : public OnEachDevice {};
RUN_ON_MAIN_DEVICES(ForceWithMemory);

Model biased(const std::vector<std::string>& overrides = {}) {
  return test_model("../module/bias", overrides);
}

/// The hash of each replica after 100 steps in one batch, and whether that was replayed.
std::pair<std::vector<u64>, bool> hashes_after_a_batch(Device& device, Domain& domain,
                                                       const std::vector<const Model*>& models) {
  Stepper stepper(device, models, domain);
  for (u32 replica = 0; replica < models.size(); ++replica)
    stepper.set_dynamics(replica, models[replica]->stages[0]);
  advance_to(stepper, 100);
  std::vector<u64> hashes;
  for (const System& system : stepper.state().download())
    hashes.push_back(state_hash(system, 100, 0));
  return {hashes, stepper.replays() > 0};
}

/// With no list, nothing is replayed.
u64 plain_hash(Model model) {
  model.performance.neighbor_list = false;
  return hashes_after_a_batch(cpu(), Domain::whole(), {&model}).first.front();
}

TEST_P(ForceWithMemory, HasTheEnergyForcesAndVirialOfItsReference) {
  const Model model = biased();
  const Evaluation expected = reference::evaluate(model);
  const Evaluation found = TimeLoop(device(), model).evaluate();
  EXPECT_GT(expected.totals.energies[1], 1);
  EXPECT_NEAR(found.totals.energies[1], expected.totals.energies[1], 1e-4);
  EXPECT_NEAR(trace(found.totals.virial), trace(expected.totals.virial), 1);
  EXPECT_NEAR(found.atoms.energies[0], expected.atoms.energies[0], 1e-3);
  EXPECT_LT(norm(found.atoms.forces[0] - expected.atoms.forces[0]), 1e-3);
  EXPECT_EQ(found.totals.quantities, expected.totals.quantities);
}

TEST_P(ForceWithMemory, GivesTheSameRowsAndHashAsTheCpu) {
  const Record expected = run_model(cpu(), biased());
  const Record found = run_model(device(), biased());
  EXPECT_EQ(found.hash, expected.hash);
  EXPECT_EQ(found.csv, expected.csv);
  EXPECT_EQ(run_model(device(), biased({"output.thermo.every=7"})).hash, expected.hash);
}

TEST_P(ForceWithMemory, IsReplayed) {
  const Model model = biased({"performance.skin=0.05"});
  const auto [hashes, replayed] = hashes_after_a_batch(device(), Domain::whole(), {&model});
  EXPECT_TRUE(replayed);
  EXPECT_EQ(hashes.front(), plain_hash(model));
}

TEST_P(ForceWithMemory, HasItsOwnMemoryInEachReplica) {
  const Model one = biased(), other = biased({"seed=2"});
  EXPECT_THAT(hashes_after_a_batch(device(), Domain::whole(), {&one, &other}).first,
              ::testing::ElementsAre(plain_hash(one), plain_hash(other)));
}

TEST_P(ForceWithMemory, IsSplitOverRanks) {
  const Model model = biased();
  const u64 expected = plain_hash(model);
  run_ranks(device(), 4, [&](Device& own, Transport& transport) {
    SplitDomain domain(own, transport, model.system);
    const u64 found = hashes_after_a_batch(own, domain, {&model}).first.front();
    if (transport.rank() == 0) {
      EXPECT_EQ(found, expected);
    }
  });
}

TEST_P(ForceWithMemory, ExplainsItsOwnFault) {
  EXPECT_THAT(
      [] {
        run_model(device(), biased({"forces.1.k=1e9", "forces.1.start=1000"}));
      },
      ::testing::ThrowsMessage<InstabilityError>("step 0: the bias on atom 1 (Ar) is too stiff."));
}

}  // namespace
}  // namespace lockstep::testing::force_with_memory_test
