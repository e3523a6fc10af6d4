#include <set>

#include "device/cuda/cuda_device.hpp"
#include "device/opencl/opencl_device.hpp"
#include "neighbor/tiles/tile_list.hpp"
#include "state/replica_record.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::neighbor_search_test {
namespace {

/// Tries the 27 nearest images, so it does not rest on the wrapped difference being the nearest.
double nearest_distance(const Box& box, Vec3 difference) {
  double nearest2 = INFINITY;
  for (const double x : {-1, 0, 1}) {
    for (const double y : {-1, 0, 1}) {
      for (const double z : {-1, 0, 1}) {
        const Vec3 image = difference + Vec3{x, y, z} * box.vectors();
        nearest2 = std::min(nearest2, dot(image, image));
      }
    }
  }
  return std::sqrt(nearest2);
}

/// Every pair nearer than `needed` is listed once each way, and none further than `allowed`.
void expect_complete_list(const Stepper& stepper, double needed, double allowed) {
  const System system = stepper.state().download().front();
  const auto pairs = stepper.search()->listed_pairs(0);
  const std::set listed(pairs.begin(), pairs.end());
  ASSERT_EQ(listed.size(), pairs.size());
  for (u32 i = 0; i < system.atoms.size(); ++i) {
    ASSERT_FALSE(listed.contains({i, i}));
    for (u32 j = 0; j < i; ++j) {
      const double distance =
          nearest_distance(system.box, system.box.wrapped(system.atoms[i].position) -
                                           system.box.wrapped(system.atoms[j].position));
      const int count = static_cast<int>(listed.count({i, j}) + listed.count({j, i}));
      ASSERT_TRUE(distance < needed ? count == 2 : distance <= allowed || count == 0)
          << i << " and " << j << " at " << distance;
    }
  }
}

/// The premise of the rebuild test: a pair within the cutoff plus its two allowances was listed.
void expect_limits_covered(const Stepper& stepper) {
  const DeviceState& state = stepper.state();
  const auto references = state.references.download(state.atoms);
  const auto atoms = state.now.fine_positions.download(state.atoms);
  const auto pairs = stepper.search()->listed_pairs(0);
  const std::set listed(pairs.begin(), pairs.end());
  const auto place = [&](u32 i) {
    return 0x1p-32 * Vec3{1.0 * references[i].x, 1.0 * references[i].y, 1.0 * references[i].z} *
           state.boxes[0].vectors();
  };
  for (u32 i = 0; i < state.atoms; ++i) {
    for (u32 j = 0; j < state.atoms; ++j) {
      const bool needed = nearest_distance(state.boxes[0], place(i) - place(j)) <
                          2.5 + references[i].displacement_limit + references[j].displacement_limit;
      ASSERT_TRUE(i == j || !needed || listed.contains({atoms[i].id, atoms[j].id}));
    }
  }
}

/// A gas, dense clumps and atoms on the box's faces, in any mixture. The atoms do not interact.
Model random_model(Random& random) {
  const double most_edge = std::array{5.01, 12.0, 40.0, 2000.0}[random() % 4];
  System system{random_box(random, 5, most_edge, random() % 2 == 0), {"A"}, {}};
  scatter_atoms(random, system, 1 + static_cast<int>(random() % 200), {}, 3 * most_edge, 0);
  for (u64 clumps = random() % 4; clumps > 0; --clumps) {
    const Vec3 centre = random() % 2 == 0 ? Vec3{} : system.box.wrapped(system.atoms[0].position);
    scatter_atoms(random, system, static_cast<int>(random() % 150), centre, uniform(random, 0.1, 6),
                  0);
  }
  for (Atom& atom : system.atoms) {
    if (random() % 8 == 0)
      atom.position.fraction[random() % 3] =
          std::array{u64{0}, ~u64{0}, u64{1} << 63}[random() % 3];
    system.set_velocity(atom,
                        {uniform(random, -3, 3), uniform(random, -3, 3), uniform(random, -3, 3)});
  }
  Model model = model_of(random, system);
  pairs_of(model)[0].values[0] = 0;
  model.performance.skin = uniform(random, 0, 1);
  model.performance.cells_per_radius = 1 + random() % 3;
  model.performance.tile_atoms = std::array{0u, 30u, 240u}[random() % 3];
  model.performance.threads_per_atom = 1;
  model.performance.group_size = 64;
  return model;
}

class NeighborList : public OnEachDevice {};
RUN_ON_EACH_DEVICE(NeighborList);

TEST_P(NeighborList, HoldsEveryPairThatBruteForceFinds) {
  for_random_seeds(60, [](Random& random) {
    const Model model = random_model(random);
    Domain domain;
    const Stepper stepper(device(), std::array{&model}, domain);
    const Box& box = model.system.box;
    const double room = stepper.state().skewed ? std::min(box.aligned()[1].y, box.aligned()[2].z)
                                               : box.smallest_width() / 2;
    const double radius =
        std::clamp(room * (1 - 1e-4), 2.5, 2.5 + model.performance.skin.value_or(0));
    // Tiles also list atoms that are near only in a folded box.
    const kernel::CellGrid grid = stepper.state().records[0].grid;
    const bool aliased =
        stepper.tuning().tile_atoms > 0 && grid.x.fold * grid.y.fold * grid.z.fold > 1;
    // With tiles, an atom's part of the skin depends on its speed.
    const double least = stepper.tuning().tile_atoms > 0 ? 2.5 + 0.599 * (radius - 2.5) : radius;
    expect_complete_list(
        stepper, least,
        aliased ? INFINITY : radius * (stepper.tuning().tile_atoms > 0 ? 1.05 : 1.001));
  });
}

TEST_P(NeighborList, StaysCompleteAsAtomsFly) {
  for_random_seeds(8, [](Random& random) {
    const Model model = random_model(random);
    Domain domain;
    Stepper stepper(device(), std::array{&model}, domain);
    for (int look = 0; look < 4; ++look) {
      stepper.set_dynamics(0, {.timestep = uniform(random, 0.001, 0.05)});
      advance_to(stepper, stepper.step() + 1 + random() % 40);
      expect_complete_list(stepper, 2.5, INFINITY);
      expect_limits_covered(stepper);
    }
  });
}

std::vector<std::string> devices_with_tiles() {
  std::vector<std::string> names = device_names();
  std::erase_if(names, [](const std::string& name) { return name.starts_with("cpu"); });
  return names;
}

class TiledList : public OnEachDevice {};
RUN_ON_DEVICES(TiledList, devices_with_tiles());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(TiledList);

TEST_P(TiledList, TrimsHalosToFitLittleLocalMemory) {
  DeviceInfo info = device().info();
  info.local_memory = 10 << 10;
  info.largest_buffer = 1 << 26;
  const auto cramped = info.backend == Backend::cuda
                           ? open_cuda_device(info)
                           : open_opencl_device(info, OpenClFeatures::baseline);
  std::array<int, 2> trimmed{};
  for_random_seeds(10, [&](Random& random) {
    Model model = random_model(random);
    System& system = model.system;
    system = {random_box(random, 10, 12, random() % 2 == 0), {"A"}, {}};
    scatter_atoms(random, system, 800, {}, 100, 0);
    for (Atom& atom : system.atoms) system.set_velocity(atom, {uniform(random, -3, 3), 1, 1});
    model.performance.tile_atoms = 240;
    Domain domain;
    Stepper stepper(*cramped, std::array<const Model*, 1>{&model}, domain);
    stepper.set_dynamics(0, {.timestep = 0.02});
    advance_to(stepper, 20);
    expect_limits_covered(stepper);
    const auto* tiles = dynamic_cast<const TileList*>(stepper.search());
    if (tiles != nullptr && tiles->trimmed()) ++trimmed.at(system.box.tilted() ? 1 : 0);
  });
  EXPECT_GT(trimmed[0], 0);
  EXPECT_GT(trimmed[1], 0);
}

TEST_P(NeighborList, GrowsInTheMiddleOfABatch) {
  Model model =
      test_model("nve", {"system.lattice.density=0.02", "forces.0.coefficients.Ar.epsilon=0",
                         "performance={tile_atoms: 60, threads_per_atom: 1}"});
  const Vec3 centre = Vec3{0.5, 0.5, 0.5} * model.system.box.vectors();
  for (Atom& atom : model.system.atoms)
    model.system.set_velocity(atom, centre - model.system.box.wrapped(atom.position));
  Domain domain;
  Stepper stepper(device(), std::array<const Model*, 1>{&model}, domain);
  stepper.set_dynamics(0, {.timestep = 0.01});
  advance_to(stepper, 97);
  EXPECT_EQ(stepper.search()->listed_pairs(0).size(), 500u * 499u);
}

// A tile that overflows stops moving its atoms, so the later builds of that batch see chaos.
TEST(ListRoom, GrowsByWhatTheFirstFailingBuildNeeds) {
  kernel::Replica replica{.flags = no_flags};
  for (const auto& [found, elapsed] : {std::pair{90u, 7u}, {95u, 7u}, {400u, 8u}})
    kernel::host::kept_length(&replica, &replica.flags.longest_list, found, 80, elapsed);
  EXPECT_EQ(replica.flags.full_at, 7u);
  EXPECT_EQ(replica.flags.longest_list, 95u);
}

TEST_P(NeighborList, LeavesTilesForADroplet) {
  Model model =
      test_model("nve", {"system.lattice.cells=[10, 10, 10]",
                         "performance={tile_atoms: 30, threads_per_atom: 1, group_size: 64}"});
  const Box vacuum = Box::orthogonal({900, 900, 900});
  for (Atom& atom : model.system.atoms)
    atom.position = vacuum.locate(model.system.box.wrapped(atom.position));
  model.system.box = vacuum;
  Domain domain;
  EXPECT_EQ(Stepper(device(), std::array<const Model*, 1>{&model}, domain).tuning().tile_atoms, 0u);
}

TEST(ListGeometry, CellsGrowWithTheAtomsNotTheVolume) {
  EXPECT_LE(plan_list(Box::orthogonal({1e6, 1e6, 1e6}), 1000, 2.5, 0.5, 2).cells(), 2064u);
}

TEST(ListGeometry, TheSkinShrinksToFit) {
  EXPECT_NEAR(plan_list(Box::orthogonal({5.4, 9, 9}), 100, 2.5, 0.5, 2).skin, 0.2, 1e-4);
  EXPECT_EQ(plan_list(Box::orthogonal({5, 9, 9}), 100, 2.5, 0.5, 2).skin, 0);
}

}  // namespace
}  // namespace lockstep::testing::neighbor_search_test
