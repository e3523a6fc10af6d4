/* Positions, with one in each lane. */

FUNCTION Records every_lane(Position p) {
  return {every_lane(p.x), every_lane(p.y), every_lane(p.z), every_lane(p.species)};
}

FUNCTION Vector separation(Triangle box, u32 tilted, const Records& a, const Records& b) {
  return transform(
      box, tilted,
      {to_real(hn::Sub(a.x, b.x)), to_real(hn::Sub(a.y, b.y)), to_real(hn::Sub(a.z, b.z))});
}

FUNCTION Mask in_brick(const Brick& brick, const Records& p) {
  const auto outside = [](BrickAxis axis, integer fraction) HWY_ATTR {
    const hn::RebindToUnsigned<Reals> words;
    const auto offset = hn::BitCast(words, hn::Sub(fraction, every_lane(axis.first)));
    return hn::RebindMask(Reals(), hn::Lt(hn::Set(words, axis.extent), offset));
  };
  return hn::Not(
      hn::Or(outside(brick.x, p.x), hn::Or(outside(brick.y, p.y), outside(brick.z, p.z))));
}
