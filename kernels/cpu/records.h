/* Positions, with one in each lane. */

FUNCTION Records every_lane(Position p) {
  return {every_lane(p.x), every_lane(p.y), every_lane(p.z), every_lane(p.species)};
}

FUNCTION Vector separation(BoxMatrix box, u32 tilted, const Records& a, const Records& b) {
  return image_of(
      box, tilted,
      {to_real(hn::Sub(a.x, b.x)), to_real(hn::Sub(a.y, b.y)), to_real(hn::Sub(a.z, b.z))});
}
