/* Telling a rank's own atoms from its ghosts of other ranks' atoms. A ghost has a mark in its
   velocity, which whatever moves it loads anyway, and one in its reference position, which lists
   load. */

FUNCTION bool is_ghost(Velocity velocity) { return (i32)float_bits(velocity.mass) < 0; }

FUNCTION bool marks_a_ghost(ReferencePosition reference) {
  return (float_bits(reference.displacement_limit) & 1u) != 0u;
}

/* A run on one rank loads nothing for these two. */
FUNCTION bool holds_a_ghost(GLOBAL const Replica* replica,
                            GLOBAL const ReferencePosition* references, u32 slot) {
  return replica->role != ROLE_ALONE && marks_a_ghost(references[slot]);
}

FUNCTION bool owns(GLOBAL const Replica* replica, GLOBAL const ReferencePosition* references,
                   GLOBAL const u32* slots_by_id, u32 id) {
  return replica->role == ROLE_ALONE ||
         (slots_by_id[id] != NEVER && !marks_a_ghost(references[slots_by_id[id]]));
}

/* With no branch, since the answers are hard to predict. */
FUNCTION bool in_subdomain(Subdomain subdomain, Position position) {
  return ((u32)(position.x - subdomain.x.first > subdomain.x.extent) |
          (u32)(position.y - subdomain.y.first > subdomain.y.extent) |
          (u32)(position.z - subdomain.z.first > subdomain.z.extent)) == 0u;
}

/* For a position outside the subdomain: true if it is nearer to the upper face than to the lower
   one, along the first of z, y and x on which it is outside. The box is cut in that order, so of
   two near atoms in different subdomains, just one lies above the other's. */
FUNCTION bool lies_above(Subdomain subdomain, Position position) {
  const u32 x = position.x - subdomain.x.first, y = position.y - subdomain.y.first,
            z = position.z - subdomain.z.first;
  if (z > subdomain.z.extent) return z - subdomain.z.extent <= 0u - z;
  if (y > subdomain.y.extent) return y - subdomain.y.extent <= 0u - y;
  return x - subdomain.x.extent <= 0u - x;
}

FUNCTION void ask_for_wider_halo(GLOBAL Replica* replica, u32 elapsed) {
  atomic_lower(&replica->flags.full_at, elapsed);
  atomic_lower(&replica->flags.thin_at, elapsed);
}
