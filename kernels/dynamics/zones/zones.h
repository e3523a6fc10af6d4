/* Where an atom is, seen from a place in the box. */

FUNCTION float fractions_from(i64 place, u32 fraction, bool open) {
  return open ? (float)((i64)fraction - place) : (float)(i32)(fraction - (u32)place);
}

/* The vector to the atom from the nearest image of the place. */
FUNCTION Vector offset_from(Place place, Position position, BoxMatrix box, u32 open_axes) {
  const Vector fractions = {fractions_from(place.x, position.x, has_bit(open_axes, 0u)),
                            fractions_from(place.y, position.y, has_bit(open_axes, 1u)),
                            fractions_from(place.z, position.z, has_bit(open_axes, 2u))};
  return transform(box, 1u, fractions);
}

FUNCTION bool is_in_zone(GLOBAL const DynamicsRecord* dynamics, GLOBAL const Zone* zone,
                         Position position) {
  const Vector d = offset_from(zone->center, position, dynamics->first_box, dynamics->open_axes);
  const bool within = magnitude(d.x) <= zone->half_widths[0] &&
                      magnitude(d.y) <= zone->half_widths[1] &&
                      magnitude(d.z) <= zone->half_widths[2] &&
                      norm2(without(~zone->round_axes, d)) <= zone->radius2;
  return within != (zone->outside != 0u);
}
