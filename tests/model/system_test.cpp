#include <gtest/gtest.h>

#include "model/lattice.hpp"
#include "reference/evaluator.hpp"
#include "support/inputs.hpp"

namespace lockstep::testing {
namespace {

TEST(Lattices, HaveTheirNeighboursAndDensity) {
  struct Case {
    std::string type;
    int neighbors;
    double distance;
  };
  for (const Case& known : {Case{"sc", 6, 1},
                            {"bcc", 8, std::sqrt(0.75)},
                            {"fcc", 12, std::sqrt(0.5)},
                            {"hcp", 12, 1},
                            {"diamond", 4, std::sqrt(3.0) / 4}}) {
    Lattice lattice{.type = known.type, .cells = {3, 4, 5}, .species = {{"A"}}};
    lattice.constant = lattice.constant_at(0.7);
    const System system = build_lattice(lattice, 1);
    EXPECT_NEAR(static_cast<double>(system.atoms.size()) / system.box.volume(), 0.7, 1e-14);
    for (const Atom& atom : system.atoms) {
      const auto within = [&](double factor) {
        return std::ranges::count_if(system.atoms, [&](const Atom& other) {
          return norm(system.box.separation(atom.position, other.position)) <
                 factor * known.distance * lattice.constant;
        });
      };
      ASSERT_EQ(within(1 - 1e-9), 1) << known.type;
      ASSERT_EQ(within(1 + 1e-9), known.neighbors + 1) << known.type;
    }
  }
}

TEST(Lattices, MeetFractionsExactlyAndDealByTheSeed) {
  const Lattice lattice{
      .type = "fcc", .cells = {5, 5, 5}, .species = {{"A", 0.7}, {"B", 0.2}, {"C", 0.1}}};
  EXPECT_EQ(build_lattice(lattice, 1).census(), (std::vector<u64>{350, 100, 50}));
  EXPECT_NE(build_lattice(lattice, 1).atoms, build_lattice(lattice, 2).atoms);
}

TEST(Lattices, AreTheSameCrystalInALeaningBox) {
  const Model leaning = test_model("nve", {"system.lattice.tilt=[2, 1, 1]"});
  EXPECT_TRUE(leaning.system.box.tilted());
  EXPECT_NEAR(reference::evaluate(leaning).totals.energies[0],
              reference::evaluate(test_model("nve")).totals.energies[0], 1e-8);
}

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
}  // namespace lockstep::testing
