#include <gmock/gmock.h>

#include "lockstep/errors.hpp"
#include "source/h5md_units.hpp"
#include "source/timeline.hpp"

namespace lockstep::testing::source_test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Optional;

Timeline two_stages() {
  Timeline timeline{{0, 10, 20, 30, 40, 50}, {0, 0.1, 0.2, 0.4, 0.6, 0.8}};
  timeline.set_stages({{.name = "warm", .steps = 20}, {.name = "0", .steps = 30}});
  return timeline;
}

TEST(FrameChoice, SlicesAsPythonDoesWithinAStageOrATime) {
  const auto chosen = [](const FrameChoice& choice) { return choose_frames(two_stages(), choice); };
  EXPECT_THAT(chosen({"-1"}), ElementsAre(5));
  EXPECT_THAT(chosen({"1:-1:2"}), ElementsAre(1, 3));
  EXPECT_THAT(chosen({"-2:1e9"}), ElementsAre(4, 5));
  EXPECT_THAT(chosen({"::100"}), ElementsAre(0));
  EXPECT_THAT(chosen({.time = "0.1:0.4"}), ElementsAre(1, 2, 3));
  EXPECT_THAT(chosen({.stage = "warm"}), ElementsAre(0, 1, 2));
  EXPECT_THAT(chosen({.frames = "1:", .stage = "0"}), ElementsAre(4, 5))
      << "a name goes before an index";
  for (const char* wrong : {"6", "-7", "3:3", "1.5", "::0", "::-1", "a", "1:2:3:4", " "})
    EXPECT_THROW(chosen({wrong}), InputError) << wrong;
  for (const char* wrong : {"1", "2:1", "5:", "1ps:"})
    EXPECT_THROW(chosen({.time = wrong}), InputError) << wrong;
  EXPECT_THROW(chosen({.stage = "2"}), InputError);
}

TEST(EvenSpacing, RefusesAChangeOfTimestep) {
  EXPECT_NEAR(even_spacing(two_stages(), std::array<u64, 4>{2, 3, 4, 5}, 3), 0.2, 1e-12);
  EXPECT_THROW(even_spacing(two_stages(), std::array<u64, 3>{1, 2, 3}, 3), InputError);
}

TEST(H5mdUnits, AreConvertedWhateverTheirSpelling) {
  const UnitSystem& metal = unit_system("metal");
  const auto about = [](double value) { return Optional(DoubleNear(value, 1e-7 * value)); };
  EXPECT_THAT(h5md_scale("nm", powers::length, metal), about(10));
  EXPECT_THAT(h5md_scale("10-10 m", powers::length, metal), about(1));
  EXPECT_THAT(h5md_scale("60 s", powers::time, metal), about(6e13));
  EXPECT_THAT(h5md_scale("Angstrom/fs", powers::velocity, metal), about(1000));
  EXPECT_THAT(h5md_scale("nm ps-1", powers::velocity, unit_system("real")), about(0.01));
  EXPECT_THAT(h5md_scale("kJ mol-1 nm-1", powers::force, metal), about(0.1 / 96.48533212));
  EXPECT_THAT(h5md_scale("kg mol-1", powers::mass, metal), about(1000));
  for (const char* wrong : {"", "sigma", "ps", "nm+2", "0 nm", "-1 nm", "nm-", "k", "nm1.5"})
    EXPECT_EQ(h5md_scale(wrong, powers::length, metal), std::nullopt) << wrong;
}

}  // namespace
}  // namespace lockstep::testing::source_test
