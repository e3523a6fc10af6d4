/* The constraints of one constraint group, solved together: SHAKE (Ryckaert, Ciccotti and
   Berendsen, 1977) by Newton's method, and RATTLE (Andersen, 1983). Every correction is along a
   bond, and keeps the momentum and the angular momentum.

   `shape` is a literal in every call, so that loops unroll and arrays are registers. It is
   TRIANGLE, or the atoms that a star has room for. The constraints that a star lacks have a bond of
   zero. */

#define MOST_CONSTRAINTS (MOST_CONSTRAINED_ATOMS - 1u)
/* The error squares each time, so these take one of a fifth of the length to below rounding. */
#define NEWTON_ITERATIONS 4u

#define FOR_ATOMS(a) \
  UNROLLED           \
  for (u32 a = 0u; a < (shape == TRIANGLE ? 3u : shape); ++a)
#define FOR_CONSTRAINTS(k) \
  UNROLLED                 \
  for (u32 k = 0u; k < (shape == TRIANGLE ? 3u : shape - 1u); ++k)

typedef struct ConstraintGeometry {
  Vector bonds[MOST_CONSTRAINTS];          /* from the tail to the head */
  real lengths2[MOST_CONSTRAINTS];         /* that they must have */
  real mobilities[MOST_CONSTRAINED_ATOMS]; /* inverse masses. Zero for an atom that is frozen */
  Mask regular;                            /* no matrix so far was singular */
} ConstraintGeometry;

FUNCTION u32 head_of(u32 shape, u32 k) { return shape == TRIANGLE && k == 2u ? 1u : 0u; }
FUNCTION u32 tail_of(u32 shape, u32 k) { return shape == TRIANGLE && k == 2u ? 2u : k + 1u; }

FUNCTION Vector across(u32 shape, const Vector* values, u32 k) {
  return difference(values[head_of(shape, k)], values[tail_of(shape, k)]);
}

/* How much an impulse along bond l moves bond k. */
FUNCTION real coupling_of(u32 shape, const ConstraintGeometry* geometry, u32 k, u32 l) {
  const u32 head = head_of(shape, k), tail = tail_of(shape, k);
  if (k == l) return geometry->mobilities[head] + geometry->mobilities[tail];
  if (head == head_of(shape, l)) return geometry->mobilities[head];
  if (tail == tail_of(shape, l)) return geometry->mobilities[tail];
  return negative(geometry->mobilities[head == tail_of(shape, l) ? head : tail]);
}

/* One between two frozen atoms is not. */
FUNCTION Mask is_acting(u32 shape, const ConstraintGeometry* geometry, u32 k) {
  return both(geometry->lengths2[k] > R(0.0f), coupling_of(shape, geometry, k, k) > R(0.0f));
}

/* Turns `wanted`, a change of each bond times its direction, into the impulses that give it. */
FUNCTION void solve_impulses(u32 shape, ConstraintGeometry* geometry, const Vector* directions,
                             real* wanted) {
  real matrix[MOST_CONSTRAINTS][MOST_CONSTRAINTS];
  FOR_CONSTRAINTS(k) {
    const Mask acting = is_acting(shape, geometry, k);
    FOR_CONSTRAINTS(l) {
      matrix[k][l] = choose(
          acting,
          coupling_of(shape, geometry, k, l) * dot_product(directions[k], geometry->bonds[l]),
          R(k == l ? 1.0f : 0.0f));
    }
    wanted[k] = choose(acting, wanted[k], R(0.0f));
  }
  /* Gauss-Jordan. The matrix is near a positive definite one, and needs no pivoting. */
  FOR_CONSTRAINTS(k) {
    const Mask regular = both(matrix[k][k] > R(0x1p-80f), matrix[k][k] < R(0x1p80f));
    geometry->regular = both(geometry->regular, regular);
    const real inverse = reciprocal(choose(regular, matrix[k][k], R(1.0f)));
    wanted[k] = wanted[k] * inverse;
    FOR_CONSTRAINTS(l) {
      if (l > k) matrix[k][l] = matrix[k][l] * inverse;
    }
    FOR_CONSTRAINTS(row) {
      if (row == k) continue;
      wanted[row] = fnma(matrix[row][k], wanted[k], wanted[row]);
      FOR_CONSTRAINTS(l) {
        if (l > k) matrix[row][l] = fnma(matrix[row][k], matrix[k][l], matrix[row][l]);
      }
    }
  }
}

FUNCTION void apply_impulses(u32 shape, const ConstraintGeometry* geometry, const real* impulses,
                             Vector* values) {
  FOR_CONSTRAINTS(k) {
    const u32 head = head_of(shape, k), tail = tail_of(shape, k);
    values[head] =
        plus_times(values[head], geometry->mobilities[head] * impulses[k], geometry->bonds[k]);
    values[tail] = plus_times(values[tail], negative(geometry->mobilities[tail]) * impulses[k],
                              geometry->bonds[k]);
  }
}

/* Takes from velocities what would change a length, by these impulses. */
FUNCTION void rattle_project(u32 shape, ConstraintGeometry* geometry, Vector* values,
                             real* impulses) {
  FOR_CONSTRAINTS(k)
  impulses[k] = negative(dot_product(geometry->bonds[k], across(shape, values, k)));
  solve_impulses(shape, geometry, geometry->bonds, impulses);
  apply_impulses(shape, geometry, impulses, values);
}

/* Gives each atom the correction that restores the lengths after its move. Returns whether it does.
 */
FUNCTION Mask restore_lengths(u32 shape, ConstraintGeometry* geometry, const Vector* moves,
                              Vector* corrections) {
  Vector changes[MOST_CONSTRAINTS], bonds[MOST_CONSTRAINTS];
  real excess[MOST_CONSTRAINTS], impulses[MOST_CONSTRAINTS];
  Vector none = {R(0.0f), R(0.0f), R(0.0f)};
  FOR_ATOMS(a) corrections[a] = none;
  FOR_CONSTRAINTS(k) {
    Vector r = geometry->bonds[k];
    changes[k] = across(shape, moves, k);
    excess[k] = fma(r.z, r.z, fma(r.y, r.y, fms(r.x, r.x, geometry->lengths2[k])));
  }
  ROLLED
  for (u32 iteration = 0u;; ++iteration) {
    Mask met = geometry->regular;
    FOR_CONSTRAINTS(k) {
      /* From the small quantities, so that nothing is lost to the size of the bond. */
      Vector change = plus_times(changes[k], R(1.0f), across(shape, corrections, k));
      bonds[k] = plus_times(geometry->bonds[k], R(1.0f), change);
      impulses[k] =
          R(-0.5f) *
          (excess[k] + dot_product(change, plus_times(change, R(2.0f), geometry->bonds[k])));
      met = both(met, choose(is_acting(shape, geometry, k), magnitude(impulses[k]), R(-1.0f)) <
                          R(1e-5f) * geometry->lengths2[k]);
    }
    if (iteration == NEWTON_ITERATIONS) return met;
    solve_impulses(shape, geometry, bonds, impulses);
    apply_impulses(shape, geometry, impulses, corrections);
  }
}
