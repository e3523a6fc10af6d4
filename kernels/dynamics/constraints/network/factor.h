/* The equations of a network, A x = w, are solved directly. A has an entry for each two constraints
   that share an atom: its mobility times the product of their bonds. It is factored as U D^-1 U^T,
   where U is lower triangular with the diagonal D. `factor` holds U, and D^-1 in the place of D.

   The host has fixed the order of every sum, so no result depends on which thread finds it. */

FUNCTION float mobility_of(NetworkConstraint constraint, GLOBAL const AtomWork* atom_work) {
  return atom_work[constraint.head].mobility + atom_work[constraint.tail].mobility;
}

/* Returns false if the constraint follows from those that were eliminated before it. One between
   two frozen atoms gets no impulse. */
FUNCTION bool factor_entry(u32 index, FactorEntry entry,
                           GLOBAL const NetworkConstraint* constraints, GLOBAL const u32* lists,
                           GLOBAL const AtomWork* atom_work,
                           GLOBAL const ConstraintWork* constraint_work, GLOBAL float* factor) {
  const bool diagonal = entry.row == entry.column;
  const float mobility = diagonal                ? mobility_of(constraints[entry.row], atom_work)
                         : entry.shared == NEVER ? 0.0f
                                                 : entry.sign * atom_work[entry.shared].mobility;
  const float given =
      mobility * dot_product(constraint_work[entry.row].bond, constraint_work[entry.column].bond);
  float value = given;
  for (u32 n = entry.products.first; n < entry.products.end; n += 3u)
    value = fnma(factor[lists[n]] * factor[lists[n + 2u]], factor[lists[n + 1u]], value);
  const bool regular = value > 0x1p-16f * given && value > 0x1p-60f && value < 0x1p60f;
  /* Entries fade with the distance along a chain, and must not become subnormal. */
  factor[index] = !diagonal ? choose(magnitude(value) > 0x1p-40f, value, 0.0f)
                  : regular ? reciprocal(value)
                            : 0.0f;
  return !diagonal || regular || mobility == 0.0f;
}

/* These two take one constraint on the way up the levels, and then on the way down. */
FUNCTION float eliminated(float wanted, NetworkConstraint constraint, GLOBAL const u32* lists,
                          GLOBAL const ConstraintWork* constraint_work,
                          GLOBAL const float* factor) {
  for (u32 n = constraint.row.first; n < constraint.row.end; n += 2u)
    wanted = fnma(factor[lists[n]], constraint_work[lists[n + 1u]].impulse, wanted);
  return without_creep(wanted * factor[constraint.column.first]);
}

FUNCTION float substituted(float impulse, NetworkConstraint constraint,
                           GLOBAL const FactorEntry* entries,
                           GLOBAL const ConstraintWork* constraint_work,
                           GLOBAL const float* factor) {
  float later = 0.0f;
  for (u32 n = constraint.column.first + 1u; n < constraint.column.end; ++n)
    later = fma(factor[n], constraint_work[entries[n].row].impulse, later);
  return without_creep(fnma(later, factor[constraint.column.first], impulse));
}

FUNCTION Vector with_impulses(Vector value, float mobility, NetworkAtom atom,
                              GLOBAL const u32* lists,
                              GLOBAL const ConstraintWork* constraint_work) {
  for (u32 n = atom.ties.first; n < atom.ties.end; ++n) {
    const ConstraintWork own = constraint_work[lists[n] >> 1];
    value = plus_times(value, (lists[n] & 1u ? -mobility : mobility) * own.impulse, own.bond);
  }
  return value;
}
