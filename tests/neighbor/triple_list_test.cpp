// The list of triples, for random mixtures of waters, ions and branched solutes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "neighbor/triples/triple_list.hpp"
#include "neighbor/triples/triples.hpp"
#include "support/devices.hpp"
#include "support/models.hpp"

namespace lockstep::testing::triple_list_test {
namespace {

constexpr double cutoff = 5;

/// The sections of a LAMMPS data file. The types are oxygen, hydrogen and anything else.
struct Mixture {
  std::vector<Vec3> places;
  std::string atoms, bonds;
  int molecules = 0, bond_count = 0;

  std::size_t add(int type, double charge, Vec3 place) {
    places.push_back(place);
    atoms += fmt::format("{} {} {} {} {} {} {}\n", places.size(), molecules, type, charge, place.x,
                         place.y, place.z);
    return places.size() - 1;
  }

  /// One that lies 1 A from `parent`, and no nearer to any atom from `first` on.
  void branch(Random& random, std::size_t first, std::size_t parent, int type, double charge) {
    for (int tries = 0; tries < 100; ++tries) {
      const Vec3 way = {uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, -1, 1)};
      const Vec3 place = places[parent] + way / norm(way);
      if (std::ranges::any_of(std::span(places).subspan(first),
                              [&](Vec3 other) { return norm(other - place) < 0.99; }))
        continue;
      const std::size_t atom = add(type, charge, place);
      bonds += fmt::format("{} 1 {} {}\n", ++bond_count, parent + 1, atom + 1);
      return;
    }
  }

  void add_molecule(Random& random, Vec3 place) {
    ++molecules;
    const u64 kind = random() % 16;
    const bool water = kind > 4;
    // Waters are of three models: with one Lennard-Jones atom, with three, and with none.
    const int oxygen = kind == 5 ? 2 : 1, hydrogen = kind == 6 ? 3 : 2;
    const double charge = water ? -0.2 : kind == 4 ? 0 : uniform(random, -0.2, 0.2);
    const std::size_t first = add(water ? oxygen : 3, charge, place);
    for (u64 more = water ? 2 : kind % 4 == 0 ? 0 : 1 + random() % 13; more > 0; --more) {
      const std::size_t parent = water ? first : first + random() % (places.size() - first);
      branch(random, first, parent, water ? hydrogen : 2 + static_cast<int>(random() % 2),
             random() % 9 == 0 ? 0 : 0.1);
    }
  }
};

/// A dense slab across a face of the box, and a thinner gas beside it.
Model random_mixture(Random& random, bool tilted, double width, u64 molecules) {
  const auto random_vector = [&](double least, double most) {
    return width * Vec3{uniform(random, least, most), uniform(random, least, most),
                        uniform(random, least, most)};
  };
  const Vec3 edges = random_vector(1, 1.15), tilts = tilted ? random_vector(-0.21, 0.21) : Vec3{};
  const Mat3 box = {Vec3{edges.x, 0, 0}, Vec3{tilts.x, edges.y, 0},
                    Vec3{tilts.y, tilts.z, edges.z}};
  const std::size_t across = random() % 3;
  const double share_of_gas = uniform(random, 0.3, 1);
  Mixture mixture;
  for (u64 n = 0; n < molecules; ++n) {
    std::array fraction = {uniform(random, 0, 1), uniform(random, 0, 1), uniform(random, 0, 1)};
    if (uniform(random, 0, 1) > share_of_gas) fraction[across] = uniform(random, -0.15, 0.15);
    mixture.add_molecule(random, Vec3{fraction[0], fraction[1], fraction[2]} * box);
  }
  const std::string text = fmt::format(
      "A mixture\n\n{} atoms\n{} bonds\n3 atom types\n1 bond types\n\n0 {} xlo xhi\n0 {} ylo "
      "yhi\n0 {} zlo zhi\n"
      "{} {} {} xy xz yz\n\nMasses\n\n1 16\n2 1\n3 12\n\nPair Coeffs\n\n1 0.1 0.02\n2 0 0\n3 0.2 "
      "0.03\n\n"
      "Bond Coeffs\n\n1 100 1\n\nAtoms # full\n\n{}\nBonds\n\n{}",
      mixture.places.size(), mixture.bond_count, edges.x, edges.y, edges.z, tilts.x, tilts.y,
      tilts.z, mixture.atoms, mixture.bonds);
  Model model = deck_around_file("mixture.data", text, "units: real\nsystem: {",
                                 R"(, velocities: {temperature: 300}}
forces:
  - {type: topology, cutoff: 5, electrostatics: {method: dsf}, styles: {pair: lj, bond: harmonic},
     mixing: geometric, special: {lj: [0, 0, 0], coulomb: [0, 0, 0]}}
constraints: none
run: [{steps: 12, timestep: 0.2}]
)")
                    .model;
  model.performance.skin = uniform(random, 0.2, 1.2);
  model.performance.tile_atoms = 40 + random() % 30;
  model.performance.cells_per_radius = 2;
  model.performance.group_size = 64;
  return model;
}

/// Each pair within the cutoff and its two allowances is listed once, unless it is excluded or has
/// no term.
void expect_complete_list(const Stepper& stepper, const System& system) {
  const Topology& topology = system.molecules();
  const auto interact = [&](u32 a, u32 b) {
    return topology.charges[a] * topology.charges[b] != 0 ||
           (system.atoms[a].mass > 1 && system.atoms[b].mass > 1);
  };
  const DeviceState& state = stepper.state();
  const auto references = state.references.download(state.atoms);
  const auto atoms = state.now.fine_positions.download(state.atoms);
  const auto pairs = stepper.search()->listed_pairs(0);
  const std::set listed(pairs.begin(), pairs.end());
  ASSERT_EQ(listed.size(), pairs.size());
  for (const auto& [a, b] : topology.exclusions) ASSERT_FALSE(listed.contains({a, b}));
  for (u32 i = 0; i < state.atoms; ++i) {
    ASSERT_FALSE(listed.contains({i, i}));
    for (u32 j = 0; j < i; ++j) {
      const kernel::ReferencePosition &a = references[i], &b = references[j];
      const Vec3 apart = {1.0 * static_cast<i32>(a.x - b.x), 1.0 * static_cast<i32>(a.y - b.y),
                          1.0 * static_cast<i32>(a.z - b.z)};
      if (norm(0x1p-32 * apart * state.boxes[0].vectors()) >=
          cutoff + a.displacement_limit + b.displacement_limit)
        continue;
      ASSERT_TRUE(
          listed.contains({atoms[i].id, atoms[j].id}) || !interact(atoms[i].id, atoms[j].id) ||
          std::ranges::binary_search(topology.exclusions, link_of(atoms[i].id, atoms[j].id)))
          << atoms[i].id << " and " << atoms[j].id;
    }
  }
}

std::vector<std::string> tiled_device_names() {
  std::vector<std::string> names = unlimited_device_names();
  std::erase_if(names, [](const std::string& name) { return name.starts_with("cpu"); });
  return names;
}

void expect_the_run_of_the_cpu(Device& device, const Model& model) {
  Domain domain;
  ASSERT_TRUE(Stepper(device, std::array{&model}, domain).lists_triples());
  const Record result = run_model(device, model), expected = run_model(cpu(), model);
  EXPECT_EQ(result.hash, expected.hash);
  EXPECT_EQ(result.csv, expected.csv);
}

class Triples : public OnEachDevice {};
RUN_ON_DEVICES(Triples, tiled_device_names());
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Triples);

void expect_every_pair(Device& device, const Model& model, bool in_a_ring) {
  Domain domain;
  const Stepper stepper(device, std::array{&model}, domain);
  ASSERT_TRUE(stepper.lists_triples());
  EXPECT_EQ(dynamic_cast<const TripleList&>(*stepper.search()).is_ring(), in_a_ring);
  expect_complete_list(stepper, model.system);
  expect_sums_of_all_pairs(device, model);
}

TEST_P(Triples, HoldEveryPairThatBruteForceFindsAndGiveTheDefinedSums) {
  for_random_seeds(8, [](Random& random) {
    const bool tilted = !tries_variants(GetParam()) || random() % 2 == 0;
    expect_every_pair(device(), random_mixture(random, tilted, 42, 1400), false);
  });
}

// A solute's triples reach further than half of such a box.
TEST_P(Triples, HoldEveryPairInABoxThatIsTooNarrowForBricks) {
  for_random_seeds(12, [](Random& random) {
    const bool tilted = !tries_variants(GetParam()) || random() % 2 == 0;
    expect_every_pair(device(), random_mixture(random, tilted, 14.5, 50 + random() % 30), true);
  });
}

// The waters have a loop of their own, and the barostat takes the diagonal of the virial alone.
TEST_P(Triples, GiveTheRunOfTheCpu) {
  const char* deck = R"(units: real
system: {water: {model: tip3p, molecules: 900, salt: 1}}
run:
  - minimize: {force_tolerance: 5, max_steps: 8}
  - steps: 24
    timestep: 2 fs
    velocities: {temperature: 300}
    thermostat: {type: langevin, temperature: 300, tau: 200}
    barostat: {type: c-rescale, pressure: 1, tau: 1000, modulus: 2.2 GPa, every: 5}
output: {thermo: {every: 12}}
performance: {tile_atoms: 50, skin: 1}
)";
  for (const char* truncation :
       {"force-switch, switch_from: 5", "switch, switch_from: 5", "force-shift", "shift", "none"}) {
    SCOPED_TRACE(truncation);
    const Model model =
        parse_deck(fmt::format("{}forces: [{{type: topology, cutoff: 6, truncation: {}}}]", deck,
                               truncation),
                   "brine.yaml", {})
            .model;
    ASSERT_NO_FATAL_FAILURE(expect_the_run_of_the_cpu(device(), model));
    if (!tries_variants(GetParam())) break;
  }
}

// Its charges are one triple and its oxygen another. The two replicas share their launches.
TEST_P(Triples, GiveTheRunOfTheCpuForFourPointWater) {
  const Model model = parse_deck(R"(units: real
system: {water: {model: tip4p-2005, molecules: 900, salt: 3}, velocities: {temperature: 300}}
forces: [{type: topology, cutoff: 6}]
run: [{steps: 16, timestep: 1 fs, thermostat: {type: langevin, temperature: 300, tau: 200}}]
output: {thermo: {every: 8}}
performance: {tile_atoms: 50, skin: 1}
)",
                                 "brine.yaml", {})
                          .model;
  ASSERT_NO_FATAL_FAILURE(expect_the_run_of_the_cpu(device(), model));

  if (!tries_variants(GetParam())) return;
  Model other = model;
  ++other.seed;
  Domain domain;
  Stepper both(device(), std::array<const Model*, 2>{&other, &model}, domain);
  ASSERT_TRUE(both.lists_triples());
  for (const u32 replica : {0, 1}) both.set_dynamics(replica, model.stages[0]);
  Stepper alone(cpu(), std::array{&model}, domain);
  alone.set_dynamics(0, model.stages[0]);
  advance_to(both, 16);
  advance_to(alone, 16);
  EXPECT_EQ(state_hash(both.state().download()[1], 16, 1),
            state_hash(alone.state().download()[0], 16, 1));
}

TEST(TripleGrouping, PutsTheChargesOfFourPointWaterTogether) {
  const Topology water = {.charges = {0, 0.5, 0.5, -1},
                          .bonds = {{0, 1}, {0, 2}},
                          .sites = {{3, {0, 1, 2}, {0.1, 0.1}}}};
  EXPECT_THAT(group_in_triples(water, 4),
              ::testing::UnorderedElementsAre(TripleIds{3, 2, 1}, TripleIds{0, 0, 0}));
}

TEST(TripleGrouping, HasEachAtomOnceAndNearItsLead) {
  for_random_seeds(20, [](Random& random) {
    const u32 atoms = 1 + random() % 200;
    Topology topology;
    for (u32 id = 1; id < atoms; ++id) {
      for (u64 bonds = random() % 8 == 0 ? random() % 3 : 1; bonds > 0; --bonds)
        topology.bonds.push_back(link_of(id, id - 1 - random() % std::min(id, 5u)));
    }
    topology.tidy();
    std::set<Link> near;
    for (const std::vector<Link>& links : pairs_by_bonds(topology.bonds, atoms, 2))
      near.insert(links.begin(), links.end());
    std::vector<int> counts(atoms);
    for (const TripleIds& triple : group_in_triples(topology, atoms)) {
      for (const u32 id : std::set(triple.begin(), triple.end())) {
        ++counts[id];
        EXPECT_TRUE(id == triple[0] || near.contains(link_of(id, triple[0])));
      }
    }
    EXPECT_EQ(counts, std::vector<int>(atoms, 1));
  });
}

}  // namespace
}  // namespace lockstep::testing::triple_list_test
