#include <gmock/gmock.h>

#include <set>
#include <thread>

#include "lockstep/errors.hpp"
#include "parallel/split_domain.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"
#include "support/ranks.hpp"

namespace lockstep::testing::domain_test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const std::string tiled = "performance={skin: 0.4, tile_atoms: 60, threads_per_atom: 1}";
const std::string untiled = "performance={skin: 0.4, tile_atoms: 0, threads_per_atom: 1}";

/// The ids on a device.
struct Holding {
  std::set<u32> owned;
  std::set<u32> ghosts;
  u32 changes = 0;  ///< From one of those kinds to the other, along the slots.

  std::size_t size() const { return owned.size() + ghosts.size(); }
};

Holding holding_of(const DeviceState& state) {
  const auto atoms = state.now.fine_positions.download();
  const auto velocities = state.now.velocities.download();
  Holding holding;
  for (u32 slot = 0; slot < state.records[0].atoms; ++slot) {
    const bool ghost = kernel::host::is_ghost(velocities[slot]);
    (ghost ? holding.ghosts : holding.owned).insert(atoms[slot].id);
    if (slot > 0 && ghost != kernel::host::is_ghost(velocities[slot - 1])) ++holding.changes;
  }
  return holding;
}

/// What one rank saw of a run.
struct Story {
  Holding at_start;
  Holding at_end;
  u32 first_room = 0;
  u32 last_room = 0;
  std::vector<Sample> samples;
  std::string error;
  u64 hash = 0;
  u64 replays = 0;
  u32 fold = 0;
  bool had_tiles = false;
};

/// With a `lag`, the first rank is that much slower in each batch.
Story run_in(Device& device, Domain& domain, const Model& model, u32 steps,
             std::chrono::milliseconds lag = {}) {
  Stepper stepper(device, std::array{&model}, domain);
  stepper.set_dynamics(0, model.stages[0]);
  Story story;
  story.at_start = holding_of(stepper.state());
  story.first_room = stepper.state().atoms;
  story.samples.push_back(stepper.sample());
  try {
    while (stepper.step() < steps) {
      const u32 batch = std::min(35u, steps - static_cast<u32>(stepper.step()));
      for (Sample& sample : stepper.advance(batch, [](u64 step) { return step % 20 == 0; }))
        story.samples.push_back(std::move(sample));
      if (lag.count() > 0)
        domain.timed([&] {
          std::this_thread::sleep_for(domain.role() == kernel::ROLE_FIRST ? lag : 0 * lag);
        });
    }
  } catch (const InstabilityError& error) {
    story.error = error.what();
  }
  story.at_end = holding_of(stepper.state());
  story.last_room = stepper.state().atoms;
  story.hash = state_hash(stepper.state().download()[0], stepper.step(), model.seed);
  story.replays = stepper.replays();
  story.fold = stepper.state().records[0].grid.z.fold;
  story.had_tiles = stepper.tuning().tile_atoms > 0;
  return story;
}

void expect_same_results(const Story& story, const Story& expected) {
  EXPECT_EQ(story.error, expected.error);
  ASSERT_EQ(story.samples.size(), expected.samples.size());
  for (std::size_t i = 0; i < story.samples.size(); ++i) {
    const Totals& totals = story.samples[i].totals.at(0);
    EXPECT_EQ(totals.energies, expected.samples[i].totals[0].energies);
    EXPECT_EQ(totals.kinetic, expected.samples[i].totals[0].kinetic);
    EXPECT_EQ(totals.virial, expected.samples[i].totals[0].virial);
  }
}

/// Runs on several ranks, and expects of each the results of a single domain on the CPU.
std::vector<Story> run_split(Device& first, u32 ranks, const Model& model, u32 steps,
                             std::chrono::milliseconds lag = {}) {
  std::vector<Story> stories(ranks);
  run_ranks(first, ranks, [&](Device& device, Transport& transport) {
    // With no atoms to go by, the subdomains are equal.
    SplitDomain domain(device, transport,
                       model.rigid() ? model.system : model.system.without_atoms());
    stories[transport.rank()] = run_in(device, domain, model, steps, lag);
  });

  Domain whole;
  const Story expected = run_in(cpu(), whole, model, steps);
  EXPECT_EQ(stories.front().hash, expected.hash);
  std::size_t owned = 0;
  for (const Story& story : stories) {
    expect_same_results(story, expected);
    owned += story.at_end.owned.size();
  }
  EXPECT_EQ(owned, model.system.atoms.size());
  return stories;
}

/// Each rank lacked some atoms, had ghosts of others, and came to own new ones.
void expect_real_split(const std::vector<Story>& stories, const Model& model) {
  for (const Story& story : stories) {
    EXPECT_EQ(story.error, "");
    EXPECT_LT(story.at_end.size(), model.system.atoms.size());
    EXPECT_FALSE(story.at_end.ghosts.empty());
    EXPECT_FALSE(std::ranges::includes(story.at_start.owned, story.at_end.owned));
  }
}

/// A block of atoms in the second half of a long box, which flies into the first.
Model flying_block(const std::string& performance) {
  Model model = test_model("nve", {"system.lattice.cells=[16, 4, 4]", performance});
  System& system = model.system;
  std::erase_if(system.atoms, [](const Atom& atom) {
    return atom.position.fraction[0] >> 60 < 10 || atom.position.fraction[0] >> 60 > 13;
  });
  for (Atom& atom : system.atoms) atom.velocity[0] += 20;
  return model;
}

class TwoDomains : public OnEachDevice {};
RUN_ON_EACH_DEVICE(TwoDomains);

TEST_P(TwoDomains, GiveTheBitsOfOneAtConstantEnergy) {
  for (const std::string& performance : {tiled, untiled}) {
    const Model model = test_model("nve", {"system.lattice.cells=[10, 4, 4]", performance});
    const std::vector<Story> stories = run_split(device(), 2, model, 100);
    expect_real_split(stories, model);
    EXPECT_EQ(stories[0].had_tiles,
              performance == tiled && device().info().backend != Backend::cpu);
  }
}

TEST_P(TwoDomains, GiveTheBitsOfOneForATriclinicMixtureWithAThermostat) {
  for (const std::string& performance : {tiled, untiled}) {
    const Model model = test_model("mixture", {"system.replicate=[2, 5, 2]", performance});
    expect_real_split(run_split(device(), 2, model, 80), model);
  }
}

// The box is so large that a rank's brick is only a part of the mesh, and that tiles have windows.
TEST_P(TwoDomains, GiveTheBitsOfOneWithABrickOfTheMeshEach) {
  for (const std::string tile_atoms : {"100", "0"}) {
    const Model model = test_model(
        "protocols/brine", {"system.water.molecules=1500",
                            "run=[{steps: 12, timestep: 1 fs, velocities: {temperature: 300}}]",
                            "forces.0.electrostatics={method: pme, mesh: [40, 35, 42]}",
                            "performance.tile_atoms=" + tile_atoms});
    device().start_profile();
    for (const Story& story : run_split(device(), 2, model, 12)) EXPECT_EQ(story.error, "");
    const DeviceInfo& info = device().info();
    EXPECT_EQ(device().end_profile().contains("spread_tiles"),
              tile_atoms != "0" && info.backend != Backend::cpu && info.local_memory >= 48 << 10);
  }
}

TEST_P(TwoDomains, ReplayTogether) {
  for (const std::string& performance : {tiled, untiled}) {
    const Model model =
        test_model("hot", {"system.lattice.cells=[3, 3, 8]", "run.0.timestep=0.002", performance});
    const std::vector<Story> stories = run_split(device(), 2, model, 300);
    expect_real_split(stories, model);
    EXPECT_GT(stories[0].replays, 0u);
    EXPECT_EQ(stories[0].replays, stories[1].replays);
  }
}

TEST_P(TwoDomains, GrowFromNothingAsAtomsArrive) {
  for (const std::string& performance : {tiled, untiled}) {
    const Model model = flying_block(performance);
    const std::vector<Story> stories = run_split(device(), 2, model, 130);
    EXPECT_EQ(stories[0].at_start.size(), 0u);
    EXPECT_GT(stories[0].at_end.owned.size(), model.system.atoms.size() * 9 / 10);
    EXPECT_GT(stories[0].last_room, stories[0].first_room);
  }
}

TEST_P(TwoDomains, FailTogetherAtTheLastGoodStep) {
  for (const float speed : {150.0f, 1e4f}) {
    Model model = test_model("nve", {"system.lattice.cells=[10, 4, 4]", untiled});
    model.system.atoms[17].velocity = {speed, speed, 0};
    for (const Story& story : run_split(device(), 2, model, 40)) EXPECT_NE(story.error, "");
  }
}

TEST(ManyDomains, GiveTheBitsOfOne) {
  const std::array models = {test_model("nve", {"system.lattice.cells=[9, 8, 8]"}),
                             test_model("mixture", {"system.replicate=[4, 4, 2]"})};
  for (const Model& model : models) {
    for (const u32 ranks : {3, 4, 8}) expect_real_split(run_split(cpu(), ranks, model, 240), model);
  }
}

// With whole halos, two ranks would each hold all that lies within the radius of both faces.
TEST(ManyDomains, KeepHalfOfTheHaloWhileSumsFitThirtyTwoBits) {
  const auto ghosts_at = [](const std::string& temperature) {
    const Model model =
        test_model("nve", {"system.lattice.cells=[5, 5, 16]", "run.0.timestep=0.001",
                           "system.velocities.temperature=" + temperature});
    return run_split(cpu(), 2, model, 100).front().at_end.ghosts.size();
  };
  EXPECT_NEAR(static_cast<double>(ghosts_at("100")) / static_cast<double>(ghosts_at("1")), 2, 0.4);
}

TEST(ManyDomains, KeepHalfOfTheHaloOfRigidWaterAndAllOfTheSolutes) {
  const Model model = test_model(
      "protocols/alchemy", {"alchemy=null", "system.topology=../../data/molecules/mixture.top",
                            "system.replicate=[1, 1, 5]", "system.velocities={temperature: 300}",
                            "forces.0.cutoff=6", "run=[{steps: 30, timestep: 0.5 fs}]"});
  const System& system = model.system;
  std::array<double, 2> near{}, absent{};  // Of the other atoms, and of the amines'.
  for (const Story& story : run_split(cpu(), 4, model, 30)) {
    const Holding& held = story.at_start;
    for (u32 id = 0; id < system.atoms.size(); ++id) {
      const auto is_near = [&](u32 own) { return norm(system.separation(id, own)) < 5; };
      if (held.owned.contains(id) || std::ranges::none_of(held.owned, is_near)) continue;
      const bool amine = id % 205 < 44;
      ++near[amine];
      absent[amine] += held.ghosts.contains(id) ? 0 : 1;
    }
    EXPECT_LT(story.at_end.ghosts.size(), 1.2 * static_cast<double>(held.ghosts.size()));
  }
  EXPECT_NEAR(absent[0] / near[0], 0.5, 0.15);
  EXPECT_GT(near[1], 0);
  EXPECT_EQ(absent[1], 0);
}

// These energies need wide sums, and the forces do not.
TEST(ManyDomains, TakeTheWholeHaloForASample) {
  Model model = test_model("nve", {"system.lattice.cells=[5, 5, 16]"});
  model.force_field = test_model("nve", {"forces=[{type: expression, energy: 1e9 + (r - 2)^2, "
                                         "cutoff: 2, coefficients: {Ar: {}}}]"})
                          .force_field;
  run_split(cpu(), 2, model, 25);
}

TEST(ManyDomains, TakeAtomsFromASlowRankWithTheSameBits) {
  const Model model = test_model("nve", {"system.lattice.cells=[9, 8, 8]"});
  const Story slow = run_split(cpu(), 4, model, 140, std::chrono::milliseconds(150)).front();
  EXPECT_LT(2 * slow.at_end.owned.size(), slow.at_start.owned.size());
}

// Routes keep a bit for each rank, 32 to a word.
TEST(ManyDomains, MayBeMoreThanAWordHasBits) {
  const Model model = test_model("nve", {"system.lattice.cells=[9, 8, 8]"});
  expect_real_split(run_split(cpu(), 36, model, 60), model);
}

TEST(ManyDomains, MayBeThinnerThanTheCutoff) { run_split(cpu(), 7, test_model("hot"), 200); }

TEST(ManyDomains, NeedNoSkin) {
  run_split(cpu(), 3, test_model("hot", {"system.lattice.cells=[3, 3, 8]", "performance.skin=0"}),
            60);
}

TEST(SplitDomain, MayBeTheOnlyOne) { run_split(cpu(), 1, test_model("nve"), 40); }

TEST(ManyDomains, FoldTheCellsOfALongBox) {
  const Model model = test_model("nve", {"system.lattice.cells=[4, 4, 40]", tiled});
  for (const Story& story : run_split(cpu(), 8, model, 60)) EXPECT_GT(story.fold, 2u);
}

// Ghosts then lie in planes of their own, and fill their own clusters.
TEST(ManyDomains, FitTheCpusCellsToEqualSubdomains) {
  const Model model = test_model("nve", {"system.lattice.cells=[5, 5, 25]"});
  for (const Story& story : run_split(cpu(), 3, model, 100)) EXPECT_LE(story.at_end.changes, 2u);
}

TEST(SplitDomain, AgreesOnASkinAndNeedsAList) {
  const auto skin_with = [](const std::string& other) {
    const std::array models = {test_model("nve"), test_model("nve", {other})};
    std::array<double, 2> skins{};
    run_ranks(cpu(), 2, [&](Device& device, Transport& transport) {
      const Model& model = models.at(transport.rank());
      SplitDomain domain(device, transport, model.system);
      skins.at(transport.rank()) = Stepper(device, std::array{&model}, domain).tuning().skin;
    });
    return skins;
  };
  EXPECT_EQ(skin_with("performance.skin=0.1"), (std::array{0.1, 0.1}));
  EXPECT_THAT([&] { skin_with("performance.neighbor_list=false"); },
              ThrowsMessage<InputError>(HasSubstr("needs a neighbour list")));
}

TEST(DomainGrid, HoldEachPositionOnceWhereverTheirCutsMove) {
  for_random_seeds(20, [](Random& random) {
    System system{random_box(random, 5, 50, true), {"A"}, {}};
    scatter_atoms(random, system, static_cast<int>(random() % 100), {}, uniform(random, 0.001, 50),
                  0);
    const auto count = static_cast<u32>(1 + random() % 24);
    DomainGrid subdomains(system, count);
    for (int round = 0; round < 30; ++round) {
      u128 volume = 0;
      std::vector<double> loads(count);
      for (u32 n = 0; n < count; ++n) {
        const auto [x, y, z] = subdomains[n];
        volume += (u128{x.extent} + 1) * (u128{y.extent} + 1) * (u128{z.extent} + 1);
        for (u32 other = 0; other < count; ++other)
          ASSERT_EQ(
              kernel::host::in_subdomain(subdomains[other], {x.first, y.first + y.extent, z.first}),
              other == n);
        loads[n] = n % 3 == 0 ? 0 : uniform(random, 0, 1);
      }
      for (u32 n = 0; n < count; ++n) {
        const auto [x, y, z] = subdomains[n];
        ASSERT_EQ(subdomains.holder_of({x.first, y.first + y.extent, z.first}), n);
        ASSERT_EQ(subdomains.holder_of({x.first + x.extent, y.first, z.first + z.extent}), n);
      }
      ASSERT_TRUE(volume == u128{1} << 96);
      subdomains.balance(loads);
    }
  });
}

TEST(DomainGrid, AreEqualUnlessTheAtomsAreUneven) {
  const auto first_width = [](const System& system) { return DomainGrid(system, 2)[0].x.extent; };
  System system = test_model("nve", {"system.lattice.cells=[16, 4, 4]"}).system;
  system.atoms.resize(system.atoms.size() - 10);
  EXPECT_EQ(first_width(system), 0x7fffffffu);
  EXPECT_NEAR(0x1p-32 * first_width(flying_block(untiled).system), 0.75, 0.02);
}

TEST(LoadBalancer, TellASlowOrFastRankFromNoise) {
  for_random_seeds(20, [](Random& random) {
    // The seconds until the first of 16 ranks is found out.
    const auto patience_with = [&](double slowness) {
      LoadBalancer loads(16);
      std::vector<double> seconds(16);
      for (int batch = 1; batch < 300; ++batch) {
        for (double& one : seconds) one = uniform(random, 0.92, 1.08);
        seconds[0] *= slowness;
        if (loads.add(seconds)) return batch;
      }
      return 300;
    };
    EXPECT_EQ(patience_with(1), 300);
    EXPECT_LT(patience_with(1.15), 30);
    EXPECT_EQ(patience_with(2), 1);
    EXPECT_EQ(patience_with(0.5), 1);
  });
}

TEST(DomainGrid, GiveAFastRankMoreOfTheBox) {
  constexpr u32 count = 8;
  DomainGrid subdomains(test_model("nve").system, count);
  std::vector<double> loads(count);
  for (int round = 0; round < 80; ++round) {
    for (u32 n = 0; n < count; ++n)
      loads[n] = (n == 5 ? 0.01 : 1) * subdomains[n].x.extent * subdomains[n].y.extent *
                 subdomains[n].z.extent;
    subdomains.balance(loads);
  }
  EXPECT_LT(std::ranges::max(loads), 1.05 * std::ranges::min(loads));
}

}  // namespace
}  // namespace lockstep::testing::domain_test
