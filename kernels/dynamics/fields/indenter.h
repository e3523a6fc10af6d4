/* The spherical indenter of Kelchner, Plimpton and Hamilton, Phys. Rev. B 58, 11085 (1998), as
   LAMMPS has it. An atom at a depth d inside the sphere has the energy k d^3 / 3. */

typedef struct IndenterTerm {
  Vector force;
  float energy;
} IndenterTerm;

FUNCTION IndenterTerm indenter_term(Indenter indenter, Vector from_center) {
  IndenterTerm term = {{0.0f, 0.0f, 0.0f}, 0.0f};
  const float r2 = norm2(from_center);
  if (!(r2 < indenter.radius * indenter.radius)) return term;
  const float r = square_root(greater(r2, 0x1p-60f)), depth = indenter.radius - r;
  const float push = indenter.k * depth * depth;
  term.force = times(push * reciprocal(r), from_center);
  term.energy = push * depth * (1.0f / 3);
  return term;
}

/* Returns the force on the atom, and adds to the totals what `pass` asks for. */
FUNCTION Vector indenter_force(GLOBAL const Replica* replica, GLOBAL const DynamicsRecord* dynamics,
                               Position position, u32 slot, ForcePass pass, GLOBAL i64* stripes) {
  const Indenter indenter = dynamics->indenter;
  const IndenterTerm term = indenter_term(
      indenter, offset_from(indenter.center, position, replica->box, dynamics->open_axes));
  if (pass.new_step && dynamics->sums_heat_and_work) {
    const Vector step = {indenter.step[0], indenter.step[1], indenter.step[2]};
    add_term(stripes, work_total(dynamics), slot,
             replica->energy_scale * dot_product(term.force, step));
  }
  if (pass.actions & TALLY) {
    const u32 first = dynamics->first_total + TOTAL_INDENTER;
    add_term(stripes, first, slot, replica->energy_scale * term.energy);
    for (u32 axis = 0u; axis < 3u; ++axis)
      add_term(stripes, first + 1u + axis, slot, -component(term.force, axis));
  }
  return term.force;
}
