#include "measure/pair_search.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <numeric>
#include <set>

#include "measure/common_neighbors.hpp"
#include "support/inputs.hpp"

namespace lockstep::testing::pair_search_test {
namespace {

std::vector<u32> all_of(const Snapshot& frame) {
  std::vector<u32> atoms(frame.positions.size());
  std::iota(atoms.begin(), atoms.end(), 0);
  return atoms;
}

TEST(PairSearch, FindsEachPairWithinItsRadiusOnceInAnyCell) {
  for_random_seeds(60, [](Random& random) {
    const Box box = random_box(random, 4, random() % 3 == 0 ? 500 : 15, random() % 2 == 0);
    Snapshot frame{0, 0,
                   Cell(box, {random() % 4 != 0, random() % 4 != 0, random() % 4 != 0},
                        {uniform(random, -1, 1), 0, -0.5})};
    for (int atom = 0; atom < 150; ++atom)
      frame.positions.push_back(per_axis([&](std::size_t) { return uniform(random, -9, 9); }));
    const double radius = std::min(uniform(random, 0.5, 8), frame.cell.periodic_width() / 2);
    const std::vector<u32> atoms = all_of(frame);
    const PairSearch search(frame, atoms, atoms, radius);

    for (u32 slot = 0; slot < search.slots(); ++slot) {
      std::multiset<u32> found;
      const auto distance_to = [&](u32 atom) {
        return norm(
            frame.cell.nearest_image(frame.positions[atom] - frame.positions[search.tag(slot)]));
      };
      search.each_range(slot, [&](u32 begin, u32 end) {
        search.each_distance(slot, begin, end - begin, [&](std::size_t, float distance, u32 atom) {
          if (distance > radius) return;
          RC_ASSERT(std::abs(distance - distance_to(atom)) < 1e-4);
          found.insert(atom);
        });
      });
      for (const u32 atom : atoms)
        RC_ASSERT(distance_to(atom) > radius - 1e-4 || found.count(atom) == 1);
    }
  });
}

struct Crystal {
  Structure structure;
  Mat3 vectors;  ///< Nearest neighbours are 1 apart.
  std::vector<Vec3> basis;
};

TEST(CommonNeighbors, KnowsRattledCrystalsOfAnySizeAndScaleFromTheirPrimitiveCells) {
  const double f = std::sqrt(0.5);
  const double b = std::sqrt(1.0 / 3);
  const std::vector<Crystal> crystals = {
      {Structure::fcc, {Vec3{0, f, f}, Vec3{f, 0, f}, Vec3{f, f, 0}}, {{}}},
      {Structure::bcc, {Vec3{-b, b, b}, Vec3{b, -b, b}, Vec3{b, b, -b}}, {{}}},
      {Structure::hcp,
       {Vec3{1, 0, 0}, Vec3{0.5, std::sqrt(0.75), 0}, Vec3{0, 0, std::sqrt(8.0 / 3)}},
       {{}, {1.0 / 3, 1.0 / 3, 0.5}}},
      {Structure::other, {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}, {{}}}};
  for_random_seeds(40, [&](Random& random) {
    const Crystal& crystal = crystals[random() % crystals.size()];
    const double scale = uniform(random, 0.5, 20);
    const std::array copies = {3 + random() % 4, 3 + random() % 4, 3 + random() % 4};
    Mat3 vectors = crystal.vectors;
    for (std::size_t axis = 0; axis < 3; ++axis)
      vectors[axis] = scale * static_cast<double>(copies[axis]) * vectors[axis];
    Snapshot frame{0, 0, Cell(Box(vectors))};
    for (u64 copy = 0; copy < copies[0] * copies[1] * copies[2]; ++copy) {
      const std::array place = {copy % copies[0], copy / copies[0] % copies[1],
                                copy / copies[0] / copies[1]};
      for (const Vec3& site : crystal.basis) {
        const Vec3 fractions =
            site + per_axis([&](std::size_t axis) { return static_cast<double>(place[axis]); });
        frame.positions.push_back(scale * (fractions * crystal.vectors + per_axis([&](std::size_t) {
                                             return uniform(random, -0.03, 0.03);
                                           })));
      }
    }
    RC_ASSERT(std::ranges::count(local_structures(frame), crystal.structure) ==
              std::ssize(frame.positions));
  });
}

}  // namespace
}  // namespace lockstep::testing::pair_search_test
