#include <gtest/gtest.h>

#include "core/portable_math.hpp"
#include "lockstep/errors.hpp"
#include "support/inputs.hpp"

namespace lockstep::testing::core_test {
namespace {

TEST(HostMath, AgreesWithTheStandardLibrary) {
  for_random_seeds(2000, [](Random& random) {
    const double x = std::exp(uniform(random, -40, 40));
    EXPECT_NEAR(
        static_cast<double>(portable::cube_root(x) / std::cbrt(static_cast<long double>(x)) - 1), 0,
        0x1p-52);
    EXPECT_NEAR(portable::one_minus_exp(x) / -std::expm1(-x), 1, 1e-15);
    EXPECT_NEAR(portable::log(x), std::log(x), 1e-15 * std::abs(std::log(x)));
    const double y = uniform(random, -12, 12);
    EXPECT_NEAR(portable::exp(50 * y) / std::exp(50 * y), 1, 1e-15);
    EXPECT_NEAR(portable::pow(x, y) / std::pow(x, y), 1, 2e-13);
    EXPECT_NEAR(portable::erfc(y) / std::erfc(y), 1, 1e-13);
    EXPECT_NEAR(portable::sin(1e4 * y), std::sin(1e4 * y), 1e-15);
    EXPECT_NEAR(portable::cos(1e4 * y), std::cos(1e4 * y), 1e-15);
  });
  EXPECT_EQ(portable::cube_root(27), 3);
  EXPECT_EQ(portable::pow(-2, 3), -8);
  EXPECT_TRUE(std::isnan(portable::pow(-2, 0.5)));
}

TEST(Box, GivesPointsAndVectorsBackInTheUsersFrame) {
  for_random_seeds(200, [](Random& random) {
    const Box box = random_box(random, 1, 100, true);
    const auto& [a, b, c] = box.vectors();
    const Vec3 point = {uniform(random, -500, 500), uniform(random, -500, 500),
                        uniform(random, -500, 500)};
    const FixedPosition fixed = box.locate(point);
    const Vec3 images = {1.0 * fixed.image[0], 1.0 * fixed.image[1], 1.0 * fixed.image[2]};
    EXPECT_LT(norm(box.wrapped(fixed) + images * box.vectors() - point), 1e-10);
    EXPECT_LT(norm(box.to_user(box.to_engine(point)) - point), 1e-10);
    EXPECT_NEAR(box.volume() / std::abs(dot(a, cross(b, c))), 1, 1e-12);
    EXPECT_LT(norm(box.widths() - box.volume() * Vec3{1 / norm(cross(b, c)), 1 / norm(cross(c, a)),
                                                      1 / norm(cross(a, b))}),
              1e-10);
  });
}

TEST(Box, RefusesFlatCells) {
  EXPECT_THROW(Box::orthogonal({1, 1, 0}), InputError);
  EXPECT_THROW(Box({Vec3{1, 2, 3}, Vec3{2, 4, 6}, Vec3{0, 0, 1}}), InputError);
}

TEST(UnitSystem, ConvertsAndChecksDimensions) {
  EXPECT_EQ(unit_system("metal").convert(2, "fs", Dimension::time), 0.002);
  EXPECT_EQ(unit_system("real").convert(0.9, "nm", Dimension::length), 9);
  EXPECT_NEAR(unit_system("real").boltzmann, 0.0019872043, 1e-10);
  EXPECT_NEAR(unit_system("metal").boltzmann, 8.617333262e-5, 1e-14);
  EXPECT_THROW(unit_system("real").convert(1, "nm", Dimension::time), InputError);
  EXPECT_THROW(unit_system("lj").convert(1, "nm", Dimension::length), InputError);
}

}  // namespace
}  // namespace lockstep::testing::core_test
