#include "measure/nearest_atoms.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace lockstep {
namespace {

std::vector<double> squares_to_all_images(const Cell& cell, std::span<const Vec3> atoms,
                                          Vec3 point) {
  const auto reach = [&](std::size_t axis) { return cell.periodic()[axis] ? 6 : 0; };
  std::vector<double> squares;
  for (int a = -reach(0); a <= reach(0); ++a) {
    for (int b = -reach(1); b <= reach(1); ++b) {
      for (int c = -reach(2); c <= reach(2); ++c) {
        for (const Vec3& atom : atoms) {
          const Vec3 apart = cell.nearest_image(atom - point) +
                             Vec3{1.0 * a, 1.0 * b, 1.0 * c} * cell.box().vectors();
          squares.push_back(dot(apart, apart));
        }
      }
    }
  }
  const auto kept = squares.begin() + std::min<std::ptrdiff_t>(9, std::ssize(squares));
  std::partial_sort(squares.begin(), kept, squares.end());
  return {squares.begin(), kept};
}

TEST(NearestAtoms, FindsWhatASearchOfAllImagesFinds) {
  std::mt19937 random(22);
  std::uniform_real_distribution<double> any(-1, 1);
  for (unsigned trial = 0; trial < 32; ++trial) {
    const auto tilt = [&] { return 3 * any(random); };
    const Cell cell(Box({{{6, 0, 0}, {tilt(), 5, 0}, {tilt(), tilt(), 8}}}),
                    {(trial & 1) != 0, (trial & 2) != 0, (trial & 4) != 0}, {any(random), 0, 0});
    const auto somewhere = [&] { return per_axis([&](std::size_t) { return 9 * any(random); }); };
    std::vector<Vec3> atoms(1 + trial / 8 * 25);
    std::ranges::generate(atoms, somewhere);
    const NearestAtoms search(cell, atoms);
    std::vector<NearestAtoms::Neighbor> found;
    for (int query = 0; query < 3; ++query) {
      const Vec3 point = somewhere();
      search.find(point, 9, found);
      const std::vector<double> expected = squares_to_all_images(cell, atoms, point);
      ASSERT_EQ(found.size(), expected.size());
      for (std::size_t rank = 0; rank < found.size(); ++rank) {
        EXPECT_NEAR(found[rank].square, expected[rank], 1e-9);
        EXPECT_LT(norm(cell.nearest_image(point + found[rank].apart - atoms[found[rank].atom])),
                  1e-9);
      }
    }
  }
}

}  // namespace
}  // namespace lockstep
