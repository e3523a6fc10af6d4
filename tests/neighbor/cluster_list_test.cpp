#include "neighbor/clusters/cluster_list.hpp"

#include <set>

#include "core/nearest_image.hpp"
#include "device/registry.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::cluster_list_test {
namespace {

/// The parameter is an instruction set.
class Clusters : public ::testing::TestWithParam<int> {
 protected:
  /// The threads set the number of parts.
  static std::unique_ptr<Device> open(int threads) {
    return open_device({Backend::cpu, GetParam(), threads});
  }
};
INSTANTIATE_TEST_SUITE_P(
    On, Clusters, ::testing::Range(0, static_cast<int>(find_devices(Backend::cpu).devices.size())));

int random_threads(Random& random) { return std::array{1, 2, 3, 7, 16}[random() % 5]; }

/// Vapour and droplets in any box, with any number of atoms in the last cluster.
Model random_model(Random& random, double gap) {
  const double most_edge = std::array{5.01, 9.0, 20.0, 300.0}[random() % 4];
  System system{random_box(random, 5, most_edge, random() % 2 == 0), {}, {}};
  for (int species = std::array{1, 2, 5}[random() % 3]; species > 0; --species)
    system.species.push_back(std::to_string(species));
  scatter_atoms(random, system, 1 + static_cast<int>(random() % 600), {}, 3 * most_edge, gap);
  for (u64 droplets = random() % 3; droplets > 0; --droplets) {
    scatter_atoms(random, system, static_cast<int>(random() % 800),
                  {0, uniform(random, 0, 9), uniform(random, 0, 9)}, uniform(random, 1, 5), gap);
  }
  for (Atom& atom : system.atoms) {
    system.set_velocity(atom,
                        {uniform(random, -3, 3), uniform(random, -3, 3), uniform(random, -3, 3)});
  }
  Model model = model_of(random, system, static_cast<Truncation>(random() % 5));
  model.performance.skin = uniform(random, 0, 1);
  return model;
}

/// To the bit, after so many steps. Returns the forces.
std::vector<Vec3> expect_like_all_pairs(Device& device, Model model, u64 steps) {
  const auto evaluate = [&](Device& on) {
    Domain domain;
    Stepper stepper(on, std::array<const Model*, 1>{&model}, domain);
    stepper.set_dynamics(0, {.timestep = 0.002});
    advance_to(stepper, steps);
    const Totals totals = stepper.sample().totals.front();
    return Evaluation{totals, stepper.state().download_results().front()};
  };
  const Evaluation listed = evaluate(device);
  model.performance.neighbor_list = false;
  const Evaluation all = evaluate(cpu());
  EXPECT_EQ(listed.atoms.forces, all.atoms.forces);
  EXPECT_EQ(listed.atoms.energies, all.atoms.energies);
  EXPECT_EQ(listed.totals.energies, all.totals.energies);
  EXPECT_EQ(listed.totals.virial, all.totals.virial);
  return listed.atoms.forces;
}

double least_distance(const Box& box, std::span<const kernel::Position> atoms, u32 size,
                      ClusterList::ClusterPair pair) {
  const auto at = [&](u32 slot) {
    const kernel::Position p = atoms[slot];
    return decltype(Atom::position){{u64{p.x} << 32, u64{p.y} << 32, u64{p.z} << 32}};
  };
  double least = INFINITY;
  for (u32 i = pair.own; i < pair.own + size; ++i) {
    for (u32 j = pair.other; j < pair.other + size; ++j)
      least = std::min(least, norm(nearest_image(box, box.separation(at(i), at(j)))));
  }
  return least;
}

TEST_P(Clusters, GiveTheBitsOfAllPairsAsAtomsMove) {
  for_random_seeds(15, [](Random& random) {
    expect_like_all_pairs(*open(random_threads(random)), random_model(random, 0.85), random() % 40);
  });
}

TEST_P(Clusters, GiveTheBitsOfAllPairsWhereTermsPassThirtyTwoBits) {
  for_random_seeds(20, [](Random& random) {
    expect_like_all_pairs(*open(random_threads(random)),
                          random_model(random, uniform(random, 0.48, 0.7)), 0);
  });
}

// The terms of the sum lie in several rows, lanes and parts, and each fits in 32 bits.
TEST_P(Clusters, NoticeAnOverflowThatNoOneTermCauses) {
  for_random_seeds(20, [](Random& random) {
    System system{random_box(random, 6, 9, true), {"A", "B", "C"}, {}};
    scatter_atoms(random, system, 500, {}, 30, 0);
    for (Atom& atom : system.atoms) atom.species = 0;
    const Vec3 centre = system.box.wrapped(system.atoms[0].position);
    system.atoms[0].species = 1;
    for (u32 id = 1; id <= 40; ++id) {
      const Vec3 direction = {1, uniform(random, -0.7, 0.7), uniform(random, -0.7, 0.7)};
      system.atoms[id].position = system.box.locate(centre + 0.8 / norm(direction) * direction);
      system.atoms[id].species = 2;
    }
    Model model = model_of(random, system);
    std::vector<PairParameters>& pairs = pairs_of(model);
    std::ranges::fill(pairs, PairParameters{{0, 1}, 2.5});
    pairs[1 * 3 + 2].values[0] = pairs[2 * 3 + 1].values[0] = 1;

    const std::vector<Vec3> forces = expect_like_all_pairs(*open(random_threads(random)), model, 0);
    const double range = 0x1p31 * model.units.force_quantum;
    EXPECT_LT(norm(forces[1]), range / 4);
    EXPECT_GT(norm(forces[0]), 4 * range);

    // A sum that only just wraps round must not be taken for its remainder.
    const double epsilon = uniform(random, 0.9, 2.1) * range / forces[0].x;
    std::vector<PairParameters>& weaker = pairs_of(model);
    weaker[1 * 3 + 2].values[0] = weaker[2 * 3 + 1].values[0] = std::abs(epsilon);
    expect_like_all_pairs(*open(random_threads(random)), model, 0);
  });
}

// Every term's low word is near its largest, so that an atom's 4,199 of them pass 2^31.
TEST_P(Clusters, TallyAnAtomWithThousandsOfNeighbors) {
  Random random(1);
  System system{Box::orthogonal({9, 9, 9}), {"A", "B"}, {}};
  system.atoms.resize(4200, {.position = system.box.locate({1, 0, 0})});
  system.atoms[0] = {.species = 1};
  Model model = model_of(random, system);
  // At the minimum of the potential, a term is -epsilon.
  const PairParameters bond = {{0.499 * 0x1p20 * model.units.energy_quantum, std::pow(2, -1.0 / 6)},
                               2.5};
  pairs_of(model) = {{{0, 1}, 2.5}, bond, bond, {{0, 1}, 2.5}};
  expect_like_all_pairs(*open(2), model, 0);
}

TEST_P(Clusters, AreListedOnceAndOnlyIfNear) {
  for_random_seeds(20, [](Random& random) {
    const Model model = random_model(random, 0.85);
    const std::unique_ptr<Device> device = open(random_threads(random));
    Domain domain;
    const Stepper stepper(*device, std::array{&model}, domain);
    const auto& list = dynamic_cast<const ClusterList&>(*stepper.search());
    const auto atoms = stepper.state().now.positions.download();
    std::set<std::pair<u32, u32>> seen;
    for (const ClusterList::ClusterPair pair : list.cluster_pairs(0)) {
      ASSERT_TRUE(seen.insert(std::minmax(pair.own, pair.other)).second);
      ASSERT_LT(least_distance(model.system.box, atoms, list.cluster_atoms(), pair),
                1.001 * (2.5 + stepper.tuning().skin));
    }
  });
}

TEST_P(Clusters, SleepOnlyOutsideTheCutoff) {
  const Model model = test_model("nve", {"performance.skin=0.8"});
  const std::unique_ptr<Device> device = open(3);
  Domain domain;
  Stepper stepper(*device, std::array{&model}, domain);
  stepper.set_dynamics(0, model.stages[0]);
  const auto& list = dynamic_cast<const ClusterList&>(*stepper.search());
  for (u64 step = 1; step <= 100; ++step) {
    advance_to(stepper, step);
    const auto atoms = stepper.state().now.positions.download();
    int asleep = 0;
    for (const ClusterList::ClusterPair pair : list.cluster_pairs(0)) {
      if (pair.awake) continue;
      ++asleep;
      ASSERT_GT(least_distance(model.system.box, atoms, list.cluster_atoms(), pair), 2.5);
    }
    ASSERT_GT(asleep, 0);
  }
}

// Clusters that were cut for the box's mean density would be flat, and meet many more.
TEST_P(Clusters, StayCompactInADroplet) {
  const auto listed = [](const Model& model) {
    const std::unique_ptr<Device> device = open(2);
    Domain domain;
    const Stepper stepper(*device, std::array{&model}, domain);
    return dynamic_cast<const ClusterList&>(*stepper.search()).cluster_pairs(0).size();
  };
  const Model bulk =
      test_model("nve", {"system.lattice.cells=[12, 12, 12]", "performance.skin=0.5"});
  Model droplet = bulk;
  droplet.system.box = Box::orthogonal({300, 300, 300});
  for (Atom& atom : droplet.system.atoms)
    atom.position = droplet.system.box.locate(bulk.system.box.wrapped(atom.position));
  EXPECT_LT(listed(droplet), listed(bulk) * 5 / 4);
}

}  // namespace
}  // namespace lockstep::testing::cluster_list_test
