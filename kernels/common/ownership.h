/* Telling a rank's own atoms from its copies of other ranks' atoms. */

FUNCTION bool in_brick(Brick brick, Position position) {
  return position.x - brick.x.first <= brick.x.extent &&
         position.y - brick.y.first <= brick.y.extent &&
         position.z - brick.z.first <= brick.z.extent;
}

/* The mark is in the velocity because whatever moves an atom loads that anyway. At rest, a copy
   adds nothing to the kinetic energy. */
FUNCTION Velocity velocity_of_copy(Velocity original) {
  const Velocity marked = {0.0f, 0.0f, 0.0f, -original.mass};
  return marked;
}

FUNCTION bool is_copy(Velocity velocity) { return (i32)float_bits(velocity.mass) < 0; }
