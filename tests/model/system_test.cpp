#include <gtest/gtest.h>

#include "reference/evaluator.hpp"
#include "support/inputs.hpp"

namespace lockstep::testing::system_test {
namespace {

TEST(Replicate, KeepsTheEnergyPerAtomAndTheUnwrappedPositions) {
  Model model = test_model("mixture");
  const Atom first = model.system.atoms[0];
  const auto unwrapped = [&model](const FixedPosition& p) {
    return (fractions_of(p) + Vec3{1.0 * p.image[0], 1.0 * p.image[1], 1.0 * p.image[2]}) *
           model.system.box.vectors();
  };
  const Vec3 expected = unwrapped(first.position) + model.system.box.vectors()[0];
  const double energy = reference::evaluate(model).totals.energies[0];
  model.system = replicated(model.system, {3, 1, 2});
  EXPECT_NEAR(reference::evaluate(model).totals.energies[0], 6 * energy, 1e-7);
  EXPECT_LT(norm(unwrapped(model.system.atoms[512].position) - expected), 1e-12);
}

TEST(StateHash, SeesEveryPartOfTheState) {
  const System system = test_model("mixture").system;
  const std::vector<std::function<void(System&)>> changes = {
      [](System& s) { s.atoms[9].position.fraction[2] ^= 1; },
      [](System& s) { ++s.atoms[9].position.image[1]; },
      [](System& s) { s.atoms[9].velocity[2] = std::nextafter(s.atoms[9].velocity[2], 9.0f); },
      [](System& s) { s.atoms[9].species ^= 1; },
      [](System& s) { s.atoms[9].mass *= 2; },
      [](System& s) { std::swap(s.atoms[3], s.atoms[4]); },
      [](System& s) {
        s.box = Box::orthogonal({9, 9, 9});
      }};
  for (const auto& change : changes) {
    System changed = system;
    change(changed);
    EXPECT_NE(state_hash(changed, 0, 1), state_hash(system, 0, 1));
  }
  EXPECT_NE(state_hash(system, 1, 1), state_hash(system, 0, 1));
  EXPECT_NE(state_hash(system, 0, 2), state_hash(system, 0, 1));
}

}  // namespace
}  // namespace lockstep::testing::system_test
