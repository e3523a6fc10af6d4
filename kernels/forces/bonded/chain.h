/* A bonded term is a function of the links from each of its atoms to the next. */

typedef struct ChainTerm {
  Vector gradients[MOST_TERM_ATOMS - 1u]; /* by each link */
  float energy;
  bool torn;
} ChainTerm;

FUNCTION void stretch(ChainTerm* term, u32 kind, GLOBAL const float* values, Vector link) {
  const float r2 = above_zero(norm2(link));
  const float r = square_root(r2);
  const float inv_r = reciprocal(r);
  const TermValue curve = of_length(kind, values, r2, r, inv_r);
  term->energy = curve.energy;
  term->torn = curve.torn;
  term->gradients[0] = times(curve.slope * inv_r, link);
}

/* The angle between two links, which is pi for a straight line. */
typedef struct Bend {
  Turn turn;
  Vector normal;
} Bend;

FUNCTION Bend bend_of(Vector a, Vector b) {
  const Vector normal = cross_product(a, b);
  const Bend bend = {{-dot_product(a, b), square_root(above_zero(norm2(normal)))}, normal};
  return bend;
}

/* Sets the gradients by the two links, from the slope by the angle. */
FUNCTION void set_bend(Vector* gradients, float slope, Bend bend, Vector a, Vector b) {
  const float scaled = slope * reciprocal(bend.turn.y);
  gradients[0] = times(scaled * reciprocal(above_zero(norm2(a))), cross_product(bend.normal, a));
  gradients[1] = times(scaled * reciprocal(above_zero(norm2(b))), cross_product(b, bend.normal));
}

FUNCTION void add_twist(Vector* gradients, float slope, Twist twist) {
  gradients[0] = plus_times(gradients[0], slope, twist.first);
  gradients[1] = plus_times(gradients[1], slope, twist.middle);
  gradients[2] = plus_times(gradients[2], slope, twist.last);
}

FUNCTION u32 atoms_of_kind(u32 kind) { return kind >> 8; }

FUNCTION ChainTerm chain_term(u32 kind, u32 atoms, GLOBAL const float* values,
                              const Vector* links) {
  const Vector none = {0.0f, 0.0f, 0.0f};
  ChainTerm term = {{none, none, none, none}, 0.0f, false};
  if (atoms == 2u) {
    stretch(&term, kind, values, links[0]);
  } else if (atoms == 3u) {
    const Bend bend = bend_of(links[0], links[1]);
    const TermValue curve = of_angle(kind, values, bend.turn);
    term.energy = curve.energy;
    term.torn = curve.torn;
    set_bend(term.gradients, curve.slope, bend, links[0], links[1]);
  } else {
    const Twist twist = twist_of(links[0], links[1], links[2]);
    float slope;
    if (atoms == 4u) {
      const TermValue curve = of_dihedral(kind, values, twist.turn);
      term.energy = curve.energy;
      slope = curve.slope;
    } else {
      const Twist next = twist_of(links[1], links[2], links[3]);
      const Surface surface = correction_map(values, arc_tangent(twist.turn.y, twist.turn.x),
                                             arc_tangent(next.turn.y, next.turn.x));
      term.energy = surface.energy;
      slope = surface.first_slope;
      add_twist(term.gradients + 1, surface.second_slope, next);
    }
    add_twist(term.gradients, slope, twist);
  }
  return term;
}
