/* The biases on collective variables. */

FUNCTION Curve well_at(Well well, float value, float progress) {
  const float k = fma(progress, well.k[1] - well.k[0], well.k[0]);
  float excess = value - fma(progress, well.centre[1] - well.centre[0], well.centre[0]);
  if (well.periodic) excess = fnma((float)round_to_i32(excess * 0.159154943f), 6.28318531f, excess);
  excess = without_creep(excess > well.above    ? excess - well.above
                         : excess < -well.below ? excess + well.below
                                                : 0.0f);
  const Curve curve = {0.5f * k * excess * excess, k * excess};
  return curve;
}

/* One axis of a place on the grid. An axis that the grid lacks has one point. */
typedef struct GridSpan {
  u32 points[4];
  float weights[4], slopes[4];
} GridSpan;

FUNCTION GridSpan span_at(GridAxis axis, float place) {
  const u32 cell = (u32)place;
  const float t = place - (float)cell, u = 1.0f - t;
  GridSpan span = {
      {0u, 0u, 0u, 0u},
      {u * u * u * (1.0f / 6), fma(fms(0.5f, t, 1.0f), t * t, 2.0f / 3),
       fma(fms(0.5f, u, 1.0f), u * u, 2.0f / 3), without_creep(t * t) * t * (1.0f / 6)},
      {-0.5f * u * u, fms(1.5f, t, 2.0f) * t, fnma(1.5f, u, 2.0f) * u,
       0.5f * without_creep(t * t)}};
  UNROLLED
  for (u32 n = 0u; n < 4u; ++n) span.points[n] = (cell + axis.points + n - 1u) % axis.points;
  return span;
}

/* The value along the first axis, and its slope. */
FUNCTION Curve row_at(GLOBAL const i64* row, GridSpan span) {
  Curve sum = {0.0f, 0.0f};
  UNROLLED
  for (u32 n = 0u; n < 4u; ++n) {
    const float point = (float)row[span.points[n]] * HILL_QUANTUM;
    sum.value = fma(span.weights[n], point, sum.value);
    sum.slope = fma(span.slopes[n], point, sum.slope);
  }
  return sum;
}

/* Well-tempered metadynamics: Barducci, Bussi and Parrinello, Phys. Rev. Lett. 100, 020603 (2008).
   Adds the slopes, notes the next hill, and returns the energy. */
FUNCTION float add_hills(BIAS_PARAMETERS, u32 replica_number) {
  const GridSpan single = {{0u, 0u, 0u, 0u}, {1.0f, 0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f, 0.0f}};
  GridSpan spans[MOST_GRID_AXES] = {single, single, single};
  UNROLLED
  for (u32 n = 0u; n < MOST_GRID_AXES; ++n) {
    if (n >= form.axes) break;
    const GridAxis axis = form.grid[n];
    float place = (measured[axis.variable].value - axis.first) * axis.inverse_spacing;
    if (!axis.periodic && !(place >= 1.0f && place < (float)(axis.points - 2u))) {
      report_fault(replicas + replica_number, form.grid_fault, axis.variable, pass.elapsed);
      place = 1.0f;
    }
    hills->place[n] = choose(place > 0.0f, place, 0.0f);
    spans[n] = span_at(axis, hills->place[n]);
  }
  float energy = 0.0f, slopes[MOST_GRID_AXES] = {0.0f, 0.0f, 0.0f};
  UNROLLED
  for (u32 k = 0u; k < 4u; ++k) {
    UNROLLED
    for (u32 j = 0u; j < 4u; ++j) {
      if ((k > 0u && form.axes < 3u) || (j > 0u && form.axes < 2u)) continue;
      const Curve row =
          row_at(grids + (u64)(spans[2].points[k] * form.grid[1].points + spans[1].points[j]) *
                             form.grid[0].points,
                 spans[0]);
      const float weight = without_creep(spans[1].weights[j] * spans[2].weights[k]);
      energy = fma(weight, row.value, energy);
      slopes[0] = fma(weight, row.slope, slopes[0]);
      slopes[1] =
          fma(without_creep(spans[1].slopes[j] * spans[2].weights[k]), row.value, slopes[1]);
      slopes[2] =
          fma(without_creep(spans[1].weights[j] * spans[2].slopes[k]), row.value, slopes[2]);
    }
  }
  UNROLLED
  for (u32 n = 0u; n < MOST_GRID_AXES; ++n) {
    if (n < form.axes)
      measured[form.grid[n].variable].slope += slopes[n] * form.grid[n].inverse_spacing;
  }
  hills->height = settings->height * without_creep(exponential(-energy * settings->tempering));
  return energy;
}

/* Gives each variable its slope, and tallies all but the virial of shapes. The work of a step is
   what the wells' change does to the energy at the new positions. */
FUNCTION void add_biases(BIAS_PARAMETERS, u32 replica_number) {
  GLOBAL const Replica* replica = replicas + replica_number;
  const i64 steps = (i64)(replica->first_step + pass.elapsed - form.first_step);
  const float progress = (float)steps * form.inverse_steps;
  TallyParts parts =
      parts_with_energy(form.axes > 0u ? add_hills(BIAS_ARGUMENTS, replica_number) : 0.0f);
  for (u32 n = 0u; n < form.wells; ++n) {
    GLOBAL Measured* own = measured + wells[n].variable;
    const Curve now = well_at(wells[n], own->value, progress);
    parts.at[0] += now.value;
    own->slope += now.slope;
    if (!form.works || !pass.new_step) continue;
    const float gain =
        (now.value - well_at(wells[n], own->value, (float)(steps - 1) * form.inverse_steps).value) *
        replica->energy_scale;
    *work_done += round_to_i64(choose(magnitude(gain) < 0x1p56f, gain, 0.0f));
  }
  if (!(pass.actions & TALLY) || replica->role == ROLE_OTHER) return;
  for (u32 n = 0u; n < form.variables; ++n) {
    for (u32 part = 1u; part < TALLY_PARTS; ++part)
      parts.at[part] = fma(measured[n].slope, measured[n].virial[part], parts.at[part]);
    add_quantity(stripes, pass, replica_number, n, 0u,
                 measured[n].value * (1.0f / VARIABLE_QUANTUM));
  }
  if (form.works)
    add_quantity(stripes, pass, replica_number, form.variables, 0u, (float)*work_done);
  if (form.wells + form.axes == 0u) return;
  add_parts_to_totals(NAMED_ARGUMENTS, replica_number, 0u, parts);
  share_with_named(NAMED_ARGUMENTS, replica_number, members[0].name, parts, 1.0f);
}

FUNCTION void push_member(BIAS_PARAMETERS, u32 replica_number, u32 number) {
  const Member member = members[number];
  const float slope = measured[member.variable].slope;
  if (slope == 0.0f || replicas[replica_number].role == ROLE_OTHER) return;
  const Vector gradient = times(slope, member_gradient(BIAS_ARGUMENTS, replica_number, number));
  push_named(
      NAMED_ARGUMENTS, replica_number, member.name,
      negated_force(checked_force(replicas + replica_number, pass, gradient, named[member.name])));
  if (!(pass.actions & TALLY) || !is_shape(variables[member.variable].kind)) return;
  const TallyParts parts = plus_virial(
      parts_with_energy(0.0f), from_centre(BIAS_ARGUMENTS, replica_number, member), gradient);
  add_parts_to_totals(NAMED_ARGUMENTS, replica_number, number, parts);
  share_with_named(NAMED_ARGUMENTS, replica_number, member.name, parts, 1.0f);
}
