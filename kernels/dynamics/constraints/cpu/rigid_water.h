/* The ordinary case of move_group, for a vector of triangles: no atom is frozen or reflected, and
   all have one thermostat. */

class Triangles {
 public:
  /* The constraints' functions take it. */
  static constexpr u32 shape = TRIANGLE;

  /* Returns whether this is the ordinary case. */
  HWY_INLINE bool load(CONSTRAINT_PARAMETERS, u32 replica_number, u32 first, u32 actions) {
    const scalar::protocol_Context context = {replicas + replica_number,
                                              dynamics_records + replica_number, stripes};
    VectorArray bonds[3], velocity[3];
    LaneArray<float> lengths2[3];
    for (u32 lane = 0; lane < lane_count; ++lane) {
      const scalar::ConstraintGeometry geometry =
          scalar::load_group(shape, CONSTRAINT_ARGUMENTS, replica_number,
                             constraint_groups[first + lane], false, atoms_[lane]);
      FOR_ATOMS(a) {
        const scalar::Mover& atom = atoms_[lane][a];
        const u32 thermostat = scalar::protocol_thermostat_of(context, atom);
        if (lane + a == 0) thermostat_ = thermostat;
        if (atom.frozen != 0 || thermostat != thermostat_) return false;
        bonds[a].set(lane, geometry.bonds[a]);
        lengths2[a][lane] = geometry.lengths2[a];
        inverse_masses_[a][lane] = atom.inverse_mass;
        ids_[a][lane] = static_cast<i32>(atom.id);
        quanta_[a].set(lane, atom.quanta);
        velocity[a].set(lane, actions & RESCALE
                                  ? scalar::protocol_rescaled(context, atom, atom.imposed)
                                  : atom.imposed);
      }
    }
    geometry_.regular = hn::FirstN(Reals(), lane_count);
    FOR_ATOMS(a) {
      geometry_.bonds[a] = bonds[a].load();
      geometry_.lengths2[a] = lengths2[a].load();
      geometry_.mobilities[a] = inverse_masses_[a].load();
      v_[a] = velocity[a].load();
    }
    return true;
  }

  HWY_INLINE void kick(const Replica& replica) {
    FOR_ATOMS(a)
    v_[a] = plus_times(v_[a], R(replica.kick) * geometry_.mobilities[a], quanta_[a].load());
  }

  HWY_NOINLINE void project() {
    real impulses[MOST_CONSTRAINTS];
    rattle_project(shape, &geometry_, v_, impulses);
  }

  /* After the kick. Returns whether the constraints are met, and no atom is too fast. */
  HWY_INLINE bool fly(const Replica& replica, const scalar::DynamicsRecord& dynamics, u32 elapsed) {
    if (thermostat_ != NEVER) project();
    FOR_ATOMS(a) early_[a].store(v_[a]);
    if (thermostat_ != NEVER) {
      FOR_ATOMS(a) {
        VectorArray thermostatted = early_[a];
        thermalize(thermostatted, replica, dynamics.thermostats[thermostat_].damping,
                   dynamics.thermostats[thermostat_].noise_variance, inverse_masses_[a], ids_[a],
                   elapsed);
        v_[a] = thermostatted.load();
      }
      project();
    }
    Vector sums[3], moves[3], corrections[3];
    FOR_ATOMS(a) {
      late_[a].store(v_[a]);
      sums[a] = plus_times(early_[a].load(), R(1.0f), v_[a]);
      moves[a] = times(R(dynamics.half_step), sums[a]);
    }
    if (!all_of(restore_lengths(shape, &geometry_, moves, corrections))) return false;
    const float rate = scalar::reciprocal(dynamics.half_step);
    FOR_ATOMS(a) {
      v_[a] = plus_times(v_[a], R(0.5f * rate), corrections[a]);
      Vector distance = transform(replica.drift, 1u, plus_times(sums[a], R(rate), corrections[a]));
      if (!within_drift_limit(distance)) return false;
      distances_[a].store(distance);
    }
    return true;
  }

  HWY_INLINE void store(CONSTRAINT_PARAMETERS, u32 replica_number, u32 actions) const {
    const scalar::protocol_Context context = {replicas + replica_number,
                                              dynamics_records + replica_number, stripes};
    FOR_ATOMS(a) {
      Records stored = gather(a, velocities);
      scatter(a, {bits_of(v_[a].x), bits_of(v_[a].y), bits_of(v_[a].z), stored.w}, velocities);
      if (!(actions & BEGIN_STEP)) continue;
      Records position = gather(a, positions), fine = gather(a, fine_positions);
      Vector distance = distances_[a].load();
      add_to_images([&](u32 lane) -> Image& { return images[atoms_[lane][a].slot]; },
                    drift(position.x, fine.x, distance.x), drift(position.y, fine.y, distance.y),
                    drift(position.z, fine.z, distance.z));
      scatter(a, position, next_positions);
      scatter(a, fine, fine_positions);
      for (u32 lane = 0; context.dynamics->sums_heat_and_work && lane < lane_count; ++lane) {
        const scalar::Vector early = early_[a].get(lane), late = late_[a].get(lane);
        scalar::protocol_count_heat(context, thermostat_, atoms_[lane][a], early,
                                    {late, scalar::kicked(early, late, 1.0f)});
      }
    }
  }

 private:
  /* The records of each triangle's atom `a`, from an array by slot. */
  template <class Record>
  HWY_INLINE Records gather(u32 a, const Record* array) const {
    return gather_records([&](u32 lane) { return array + atoms_[lane][a].slot; });
  }

  template <class Record>
  HWY_INLINE void scatter(u32 a, const Records& records, Record* array) const {
    Record each[lane_count];
    store_records(records, each);
    for (u32 lane = 0; lane < lane_count; ++lane) array[atoms_[lane][a].slot] = each[lane];
  }

  ConstraintGeometry geometry_;
  Vector v_[3];
  VectorArray quanta_[3], early_[3], late_[3], distances_[3];
  LaneArray<float> inverse_masses_[3];
  LaneArray<i32> ids_[3];
  scalar::Mover atoms_[lane_count][3];
  u32 thermostat_;
};

/* If they are not the ordinary case, it changes nothing and returns false. */
FUNCTION bool try_move_triangles(CONSTRAINT_PARAMETERS, u32 replica_number, u32 first, u32 actions,
                                 u32 elapsed) {
  const Replica& replica = replicas[replica_number];
  const scalar::DynamicsRecord& dynamics = dynamics_records[replica_number];
  /* The triangles lie together. */
  if (first + lane_count > count || !constraint_groups[first].triangle ||
      !constraint_groups[first + lane_count - 1].triangle || dynamics.wall_count > 0 ||
      dynamics.partial_thermostats ||
      (dynamics.sums_heat_and_work && dynamics.group_action_count > 0) ||
      (actions & FINISH_STEP && actions & RESCALE))
    return false;
  Triangles triangles;
  if (!triangles.load(CONSTRAINT_ARGUMENTS, replica_number, first, actions)) return false;
  if (actions & FINISH_STEP) {
    triangles.kick(replica);
    triangles.project();
  }
  if (actions & BEGIN_STEP) {
    triangles.kick(replica);
    if (!triangles.fly(replica, dynamics, elapsed)) return false;
  }
  triangles.store(CONSTRAINT_ARGUMENTS, replica_number, actions);
  return true;
}

/* Groups go by ids, so their atoms lie anywhere in the arrays. */
FUNCTION void prefetch_groups(CONSTRAINT_PARAMETERS, u32 replica_number, u32 first, u32 end) {
  const u32* slots = slots_by_id + replicas[replica_number].first_slot;
  for (u32 item = first; item < std::min(end, count); ++item) {
    for (u32 a = 0; a < constraint_groups[item].count; ++a) {
      const u32 slot = slots[constraint_groups[item].atoms[a]];
      __builtin_prefetch(positions + slot);
      __builtin_prefetch(velocities + slot);
      __builtin_prefetch(forces + slot);
      __builtin_prefetch(fine_positions + slot);
      __builtin_prefetch(next_positions + slot);
    }
  }
}

static void move_constrained(WorkRange range, CONSTRAINT_PARAMETERS, u32 actions, u32 elapsed) {
  for (u32 first = range.begin; first < range.end; first += lane_count) {
    prefetch_groups(CONSTRAINT_ARGUMENTS, range.replica, first + lane_count,
                    std::min(first + 2 * lane_count, range.end));
    if (lane_count > 1 &&
        try_move_triangles(CONSTRAINT_ARGUMENTS, range.replica, first, actions, elapsed))
      continue;
    for (u32 item = first; item < first + lane_count; ++item)
      scalar::move_constrained({item, range.replica}, CONSTRAINT_ARGUMENTS, actions, elapsed);
  }
}
