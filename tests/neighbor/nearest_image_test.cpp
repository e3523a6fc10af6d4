// Cutoffs that reach over half of a tilted box's width.
#include "core/nearest_image.hpp"

#include <gtest/gtest.h>

#include "reference/evaluator.hpp"
#include "support/devices.hpp"
#include "support/force_checks.hpp"
#include "support/models.hpp"

namespace lockstep::testing::nearest_image_test {
namespace {

const Mat3 dodecahedron = {{{1, 0, 0}, {0, 1, 0}, {0.5, 0.5, std::sqrt(0.5)}}};
const Mat3 octahedron = {{{1, 0, 0},
                          {-1.0 / 3, std::sqrt(8.0) / 3, 0},
                          {-1.0 / 3, -std::sqrt(2.0) / 3, std::sqrt(6.0) / 3}}};

/// It is near one of the two, and just holds a cutoff of 2.5.
Box narrow_box(Random& random) {
  Mat3 vectors = random() % 2 == 0 ? dodecahedron : octahedron;
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column <= row; ++column)
      vectors[row][column] += uniform(random, -0.1, 0.1);
  }
  const double scale = uniform(random, 2.501, 2.7) /
                       longest_cutoff_in(Box({9 * vectors[0], 9 * vectors[1], 9 * vectors[2]})) * 9;
  return Box({scale * vectors[0], scale * vectors[1], scale * vectors[2]});
}

TEST(NearestImage, AllowsHalfOfTheEdgeOfADodecahedronAndAnOctahedron) {
  for (const Mat3& shape : {dodecahedron, octahedron})
    EXPECT_NEAR(longest_cutoff_in(Box({20 * shape[0], 20 * shape[1], 20 * shape[2]})), 9.998, 1e-9);
  EXPECT_EQ(longest_cutoff_in(Box::orthogonal({20, 30, 40})), 10);
}

TEST(NearestImage, IsTheShortestOfAll) {
  for_random_seeds(50, [](Random& random) {
    const Box box = narrow_box(random);
    const Vec3 vector =
        Vec3{uniform(random, -0.5, 0.5), uniform(random, -0.5, 0.5), uniform(random, -0.5, 0.5)} *
        box.vectors();
    double least = HUGE_VAL;
    for (int n = 0; n < 343; ++n) {
      const std::array counts = {n % 7 - 3, n / 7 % 7 - 3, n / 49 - 3};
      least = std::min(
          least,
          norm(vector + Vec3{1.0 * counts[0], 1.0 * counts[1], 1.0 * counts[2]} * box.vectors()));
    }
    EXPECT_NEAR(norm(nearest_image(box, vector)), least, 1e-9);
  });
}

TEST(NearestImage, GivesEveryDeviceThePairsOfTheReference) {
  for_random_seeds(6, [](Random& random) {
    System system{narrow_box(random), {"A", "B"}};
    scatter_atoms(random, system, 70, {}, 20, 0.9);
    const Model model = model_of(random, system);
    EXPECT_LT(relative_error(TimeLoop(cpu(), model).evaluate().atoms.forces,
                             reference::evaluate(model).atoms.forces),
              1e-5);
    for (const std::string& name : main_device_names())
      expect_sums_of_all_pairs(device_named(name), model);
  });
}

}  // namespace
}  // namespace lockstep::testing::nearest_image_test
