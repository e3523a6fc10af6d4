#include <cmath>
#include <numbers>

#include "cpu/host.hpp"
#include "device/kernel.hpp"
#include "support/devices.hpp"

namespace lockstep::testing::math_test {
namespace {

using namespace kernel::host;

/// Bit patterns from `first`, `stride` apart.
struct Sweep {
  u32 first;
  u32 stride;
  u32 count;

  u32 bits(u32 index) const { return first + index * stride; }
};

Sweep floats_between(float low, float high, u32 count) {
  return {float_bits(low), (float_bits(high) - float_bits(low)) / count, count};
}

template <class Expected>
void expect_same_bits(Device& device, ProbedFunction function, Sweep sweep, Expected expected) {
  constexpr u32 chunk = 1 << 16;
  const Kernel<decltype(probe)> kernel(device, common_program(), "probe");
  const Buffer<float> buffer(device, chunk);
  for (u32 done = 0; done < sweep.count; done += chunk) {
    const u32 count = std::min(chunk, sweep.count - done);
    kernel(chunk, 1, buffer, function, sweep.bits(done), sweep.stride, count);
    const std::vector<float> values = buffer.download(count);
    for (u32 i = 0; i < count; ++i) {
      const u32 input = sweep.bits(done + i);
      if (float_bits(values[i]) != float_bits(expected(input)))
        FAIL() << "function " << function << " at 0x" << std::hex << input;
    }
  }
}

class PortableMath : public OnEachDevice {};
RUN_ON_EACH_DEVICE(PortableMath);

TEST_P(PortableMath, ReciprocalAndSquareRootAreCorrectlyRoundedForEveryMantissa) {
  const auto inverse = [](u32 bits) { return static_cast<float>(1.0 / float_from_bits(bits)); };
  const auto root = [](u32 bits) {
    return static_cast<float>(std::sqrt(double{float_from_bits(bits)}));
  };
  for (const Sweep sweep :
       {Sweep{float_bits(1.0f), 1, 1 << 24}, floats_between(0x1p-100f, 0x1p100f, 100003)}) {
    expect_same_bits(device(), PROBE_RECIPROCAL, sweep, inverse);
    expect_same_bits(device(), PROBE_SQUARE_ROOT, sweep, root);
  }
}

TEST_P(PortableMath, ElementaryFunctionsHaveTheHostsBits) {
  const auto expect = [](ProbedFunction function, Sweep sweep) {
    expect_same_bits(device(), function, sweep,
                     [function](u32 bits) { return probed_value(function, bits); });
  };
  for (const ProbedFunction function : {PROBE_EXPONENTIAL, PROBE_COMPLEMENTARY_ERROR}) {
    expect(function, floats_between(1e-9f, 200, 100003));
    expect(function, floats_between(-1e-9f, -200, 100003));
  }
  expect(PROBE_LOGARITHM, floats_between(1e-37f, 1e38f, 100003));
  for (const ProbedFunction function : {PROBE_COSINE, PROBE_SINE, PROBE_ARC_TANGENT, PROBE_NORMAL})
    expect(function, {0, 42947, 100003});
}

TEST(NewtonMethods, AreCorrectlyRoundedForEveryMantissa) {
  for (const Sweep sweep :
       {Sweep{float_bits(1.0f), 1, 1 << 24}, floats_between(0x1p-100f, 0x1p100f, 100003)}) {
    expect_same_bits(cpu(), PROBE_NEWTON_RECIPROCAL, sweep,
                     [](u32 bits) { return 1 / float_from_bits(bits); });
    expect_same_bits(cpu(), PROBE_NEWTON_SQUARE_ROOT, sweep,
                     [](u32 bits) { return std::sqrt(float_from_bits(bits)); });
  }
}

template <class Error>
double worst(Sweep sweep, Error error) {
  double largest = 0;
  for (u32 i = 0; i < sweep.count; ++i) largest = std::max(largest, std::abs(error(sweep.bits(i))));
  return largest;
}

double in_ulps(float value, double exact) {
  return (value - exact) / std::ldexp(1.0, std::ilogb(exact) - 23);
}

constexpr u32 samples = 2'000'003;

TEST(Exponential, IsWithinOneUlp) {
  const auto error = [](u32 bits) {
    return in_ulps(exponential(float_from_bits(bits)), std::exp(double{float_from_bits(bits)}));
  };
  EXPECT_LT(worst(floats_between(1e-4f, 88, samples), error), 1);
  EXPECT_LT(worst(floats_between(-1e-4f, -87, samples), error), 1);
  EXPECT_EQ(exponential(0), 1);
  EXPECT_EQ(exponential(-87.5f), 0);
  EXPECT_TRUE(std::isnormal(exponential(-87)));
}

TEST(Logarithm, IsWithinTwoUlp) {
  const auto error = [](u32 bits) {
    return bits == float_bits(1)
               ? 0
               : in_ulps(logarithm(float_from_bits(bits)), std::log(double{float_from_bits(bits)}));
  };
  EXPECT_LT(worst(floats_between(1.2e-38f, 3e38f, samples), error), 2);
  EXPECT_LT(worst(floats_between(0.5f, 2, samples), error), 2);
  EXPECT_EQ(logarithm(1), 0);
}

TEST(Phase, IsWithinItsBound) {
  const auto radians = [](u32 angle) { return angle * 0x1p-31 * std::numbers::pi; };
  EXPECT_LT(worst({0, 2147, samples},
                  [&](u32 angle) { return phase_of(angle).sine - std::sin(radians(angle)); }),
            1.2e-7);
  EXPECT_LT(worst({0, 2147, samples},
                  [&](u32 angle) { return phase_of(angle).cosine - std::cos(radians(angle)); }),
            1.2e-7);
}

TEST(ArcTangent, IsWithinItsBound) {
  const auto error = [](u32 angle) {
    const Phase point = phase_of(angle);
    return std::remainder(arc_tangent(point.sine, point.cosine) -
                              std::atan2(double{point.sine}, double{point.cosine}),
                          2 * std::numbers::pi);
  };
  EXPECT_LT(worst({0, 2147, samples}, error), 4e-7);
  EXPECT_EQ(arc_tangent(0, 0), 0);
}

TEST(QuarterSine, IsWithinItsBound) {
  const auto error = [](u32 bits) {
    const float x = float_from_bits(bits);
    return quarter_sine(x) / std::sin(std::numbers::pi / 2 * x) - 1;
  };
  EXPECT_LT(worst(floats_between(1e-6f, 1, samples), error), 2e-7);
}

TEST(ComplementaryError, IsWithinItsBound) {
  const auto error = [](u32 bits) {
    return complementary_error(float_from_bits(bits)) / std::erfc(double{float_from_bits(bits)}) -
           1;
  };
  EXPECT_LT(worst(floats_between(1e-4f, 9, samples), error), 5e-7);
  EXPECT_LT(worst(floats_between(-1e-4f, -20, samples), error), 5e-7);
  EXPECT_EQ(complementary_error(9.5f), 0);
}

// The known answers that come with Random123.
TEST(Philox, GivesThePublishedVectors) {
  const auto words = [](RandomBits bits) { return std::array{bits.a, bits.b, bits.c, bits.d}; };
  EXPECT_EQ(words(philox({0, 0, 0, 0}, 0)),
            (std::array{0x6627e8d5u, 0xe169c58du, 0xbc57ac4cu, 0x9b00dbd8u}));
  EXPECT_EQ(words(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822)),
            (std::array{0xd16cfe09u, 0x94fdccebu, 0x5001e420u, 0x24126ea1u}));
}

TEST(Normals, HaveTheMomentsOfIndependentGaussians) {
  constexpr u32 count = 1'000'000;
  const auto mean = [](auto value) {
    double sum = 0;
    for (u32 id = 0; id < count; ++id)
      sum += value(normals_from(random_bits(1, RANDOM_LANGEVIN, id, u64{1} << 40)));
    return sum / count;
  };
  EXPECT_NEAR(mean([](Normals n) { return n.x + n.y + n.z; }), 0, 4 * std::sqrt(3.0 / count));
  EXPECT_NEAR(mean([](Normals n) { return n.x * n.x + n.y * n.y + n.z * n.z; }), 3,
              4 * std::sqrt(6.0 / count));
  EXPECT_NEAR(mean([](Normals n) { return n.x * n.y + n.y * n.z + n.z * n.x; }), 0,
              4 * std::sqrt(3.0 / count));
  EXPECT_NEAR(mean([](Normals n) { return std::pow(n.z, 4); }), 3, 4 * std::sqrt(96.0 / count));
  EXPECT_LT(gaussian_radius(0), 6.77);
  EXPECT_LT(gaussian_radius(~0u), 1e-4);
}

}  // namespace
}  // namespace lockstep::testing::math_test
