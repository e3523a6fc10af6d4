/* Forces from outside: walls, pulls, restraints and the indenter. */

typedef struct Field {
  Force force;
  LongSum walls;
  bool out_of_range;
} Field;

FUNCTION Field plus_field_force(Field field, Vector f) {
  const bool large = !within_force_limit(f, 0u);
  field.out_of_range = field.out_of_range || large;
  field.force = force_sum(field.force, rounded_force(large ? capped_components(f) : f));
  return field;
}

FUNCTION Field plus_wall(Field field, Wall wall, GLOBAL const Replica* replica, Position position) {
  float gap = gap_to(wall, replica->box, position);
  if (wall.kind == WALL_REFLECT || !(gap < wall.cutoff)) return field;
  if (wall.kind != WALL_HARMONIC && gap < NEAREST_TO_WALL * wall.sigma) {
    gap = NEAREST_TO_WALL * wall.sigma;
    field.out_of_range = true;
  }
  const WallTerm term = wall_term(wall, gap);
  const Vector none = {0.0f, 0.0f, 0.0f};
  field.walls = plus_term(field.walls, term.energy * replica->energy_scale);
  return plus_field_force(field, with_component(none, wall.axis, wall.side * term.force));
}

/* Adds to the stored forces. `numbers` has each atom's place in `restraints` or NEVER, by id from
 * the replica's first slot. */
STARTS_EARLY(add_fields)
KERNEL void add_fields(WORK_ITEM MOTION_PARAMETERS, DYNAMICS_PARAMETERS, IN(u32, numbers),
                       IN(Restraint, restraints), IN(FlatRestraint, flats), IN(u32, slots_by_id),
                       GLOBAL float* energies, GLOBAL BoxMatrix* virials, u32 total_count,
                       ForcePass pass) {
  await_earlier_launches();
  const u32 actions = pass.actions, elapsed = pass.elapsed;
  GLOBAL Replica* replica = replicas + REPLICA;
  GLOBAL const DynamicsRecord* dynamics = dynamics_records + REPLICA;
  if (ITEM >= replica->atoms) return;
  const u32 slot = replica->first_slot + ITEM;
  if (holds_a_ghost(replica, references, slot)) return;
  const Position position = positions[slot];
  const u32 member_of = groups_of(dynamics, groups, replica, fine_positions + slot);

  Field field = {{0, 0, 0}, {0, 0}, false};
  for (u32 n = 0u; n < dynamics->wall_count; ++n) {
    if (has_bit(member_of, dynamics->walls[n].group))
      field = plus_wall(field, dynamics->walls[n], replica, position);
  }
  for (u32 n = 0u; n < dynamics->group_action_count; ++n) {
    GLOBAL const GroupAction* action = dynamics->group_actions + n;
    const Vector pull = {action->value[0], action->value[1], action->value[2]};
    if (action->kind == GROUP_EXTERNAL_FORCE && has_bit(member_of, action->group))
      field = plus_field_force(field, pull);
  }
  if (dynamics->indenter.radius > 0.0f)
    field =
        plus_field_force(field, indenter_force(replica, dynamics, position, slot, pass, stripes));
  const u32 id = fine_positions[slot].id;
  if (dynamics->restraining != RESTRAINS_NOTHING && numbers[replica->first_slot + id] != NEVER) {
    const Restraint restraint = restraints[numbers[replica->first_slot + id]];
    const Vector d = without(dynamics->restraining == RESTRAINS_IN_PLACE ? 7u : 0u,
                             displacement_of(restraint, replica->box, position, images[slot]));
    for (u32 n = 0u; n <= restraint.term_count; ++n) {
      const RestraintTerm term =
          n == 0u ? harmonic_restraint(restraint, d, dynamics->progress)
                  : flat_restraint(flats[restraint.first_term + n - 1u], dynamics->progress, d, id,
                                   replica, positions, slots_by_id, elapsed);
      field = plus_field_force(field, term.force);
      if (actions & TALLY) {
        tally_restraint(term, replica->energy_scale, dynamics->first_total + TOTAL_RESTRAINTS,
                        REPLICA * total_count + TOTAL_VIRIAL, slot, actions, TALLY_ARGUMENTS);
      }
    }
  }
  if (field.out_of_range && actions & CAP_FORCES) {
    atomic_raise(&replica->flags.last_capped, elapsed + 1u);
  } else if (field.out_of_range) {
    report_fault(replica, dynamics->field_fault, id, elapsed);
  }
  if ((field.force.x | field.force.y | field.force.z) != 0) {
    forces[slot].x += field.force.x;
    forces[slot].y += field.force.y;
    forces[slot].z += field.force.z;
  }
  if (actions & TALLY && (field.walls.high | field.walls.low) != 0)
    add_to_total(stripes, dynamics->first_total + TOTAL_WALLS, slot, field.walls);
}
