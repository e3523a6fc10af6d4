/* `real` as a vector of floats, on Highway, and the formulas compiled for it. */

namespace hn = hwy::HWY_NAMESPACE;

/* Highway's MulAdd is not fused on its portable targets, so those get one lane and std::fma. */
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
using Reals = hn::CappedTag<float, 1>;
#else
using Reals = hn::ScalableTag<float>;
#endif
using Integers = hn::RebindToSigned<Reals>;
using real = hn::Vec<Reals>;
using integer = hn::Vec<Integers>;
using Mask = hn::Mask<Reals>;
constexpr u32 lane_count = hn::MaxLanes(Reals());

FUNCTION real R(float value) { return hn::Set(Reals(), value); }
FUNCTION integer every_lane(u32 value) { return hn::Set(Integers(), static_cast<i32>(value)); }

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
FUNCTION real fma(real a, real b, real c) {
  return R(scalar::fma(hn::GetLane(a), hn::GetLane(b), hn::GetLane(c)));
}
FUNCTION real fms(real a, real b, real c) { return fma(a, b, hn::Neg(c)); }
FUNCTION real fnma(real a, real b, real c) { return fma(hn::Neg(a), b, c); }
FUNCTION real square_root(real x) { return R(scalar::square_root(hn::GetLane(x))); }
#else
FUNCTION real fma(real a, real b, real c) { return hn::MulAdd(a, b, c); }
FUNCTION real fms(real a, real b, real c) { return hn::MulSub(a, b, c); }
FUNCTION real fnma(real a, real b, real c) { return hn::NegMulAdd(a, b, c); }
FUNCTION real square_root(real x) { return hn::Sqrt(x); }
#endif

FUNCTION real reciprocal(real x) { return R(1.0f) / x; }
FUNCTION real choose(Mask condition, real if_true, real if_false) {
  return hn::IfThenElse(condition, if_true, if_false);
}

/* Any result will do out of range, so x86 can skip the saturation that NearestInt adds. */
FUNCTION integer round_to_i32(real x) {
#if HWY_TARGET == HWY_AVX3
  return integer{_mm512_cvtps_epi32(x.raw)};
#elif HWY_TARGET == HWY_AVX2
  return integer{_mm256_cvtps_epi32(x.raw)};
#elif HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  return every_lane(static_cast<u32>(scalar::round_to_i64(hn::GetLane(x))));
#else
  return hn::NearestInt(x);
#endif
}

#include "physics/formulas.h"

struct Positions {
  integer x, y, z, species;
};

FUNCTION Positions every_lane(Position p) {
  return {every_lane(p.x), every_lane(p.y), every_lane(p.z), every_lane(p.species)};
}

FUNCTION Vector separation(Triangle box, u32 tilted, const Positions& a, const Positions& b) {
  return transform(
      box, tilted,
      {hn::ConvertTo(Reals(), hn::Sub(a.x, b.x)), hn::ConvertTo(Reals(), hn::Sub(a.y, b.y)),
       hn::ConvertTo(Reals(), hn::Sub(a.z, b.z))});
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

FUNCTION Positions load_positions(const Position* first) { return every_lane(*first); }
FUNCTION integer order_of_loaded() { return every_lane(0u); }
FUNCTION Positions gather_positions(const Position* positions, const u32* indices) {
  return every_lane(positions[*indices]);
}

#else

/* Four vectors of whole positions become vectors of members. Lane 4 b + k is block b of vector k.
 */
FUNCTION Positions transposed(integer a, integer b, integer c, integer d) {
  const Integers tag;
  const integer low_ac = hn::InterleaveLower(tag, a, c);
  const integer low_bd = hn::InterleaveLower(tag, b, d);
  const integer high_ac = hn::InterleaveUpper(tag, a, c);
  const integer high_bd = hn::InterleaveUpper(tag, b, d);
  return {hn::InterleaveLower(tag, low_ac, low_bd), hn::InterleaveUpper(tag, low_ac, low_bd),
          hn::InterleaveLower(tag, high_ac, high_bd), hn::InterleaveUpper(tag, high_ac, high_bd)};
}

/* Consecutive atoms, in the order that order_of_loaded gives. */
FUNCTION Positions load_positions(const Position* first) {
  const auto* words = reinterpret_cast<const i32*>(first);
  const auto load = [words](std::size_t k)
                        HWY_ATTR { return hn::LoadU(Integers(), words + k * lane_count); };
  return transposed(load(0), load(1), load(2), load(3));
}

FUNCTION integer order_of_loaded() {
  const integer lane = hn::Iota(Integers(), 0);
  return hn::Add(hn::Mul(hn::And(lane, every_lane(3u)), every_lane(lane_count / 4u)),
                 hn::ShiftRight<2>(lane));
}

/* The atoms at every fourth index, one in each 128-bit block. */
template <class Tag>
HWY_INLINE hn::Vec<Tag> gather_blocks(Tag tag, const Position* positions, const u32* indices) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::Load(tag, reinterpret_cast<const i32*>(positions + *indices));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, gather_blocks(half, positions, indices + hn::MaxLanes(half)),
                       gather_blocks(half, positions, indices));
  }
}

/* Whole-atom loads and a transpose are faster than gather instructions. */
FUNCTION Positions gather_positions(const Position* positions, const u32* indices) {
  const Integers tag;
  return transposed(
      gather_blocks(tag, positions, indices), gather_blocks(tag, positions, indices + 1),
      gather_blocks(tag, positions, indices + 2), gather_blocks(tag, positions, indices + 3));
}

#endif
