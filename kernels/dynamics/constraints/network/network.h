/* Constraint networks of any shape. One group of threads takes a network, or on the CPU one thread.
   A thread has the same atoms in every phase. */

// clang-format off
#include "dynamics/constraints/network/layout.h"
#include "dynamics/constraints/network/factor.h"
#include "dynamics/constraints/network/passes.h"
// clang-format on

/* Lengths are restored by Newton's method with the matrix of the bonds before the drift. Each
   iteration multiplies the error by about the angle that a bond turns in the step. The last one
   begins with no error over this share of a length, and so ends at the level of rounding. */
#define NETWORK_TOLERANCE 1e-6f
#define MOST_NETWORK_ITERATIONS 100u

#define FOR_OWN(index, span) \
  for (u32 index = (span).first + member; index < (span).end; index += members)

FUNCTION bool has_friction(GLOBAL const DynamicsRecord* dynamics) {
  bool found = false;
  for (u32 n = 0u; n < dynamics->thermostat_count; ++n)
    found = found || dynamics->thermostats[n].kind == THERMOSTAT_LANGEVIN;
  return found;
}

FUNCTION void solve_network(NETWORK_PARAMETERS, u32 replica_number, u32 number, u32 member,
                            u32 members) {
  GLOBAL Replica* replica = replicas + replica_number;
  const protocol_Context context = {replica, dynamics_records + replica_number, stripes};
  const Network none = {{0u, 0u}, {0u, 0u}, {0u, 0u}};
  const u32 first_atom = networks[number].atoms.first, first_id = atoms[first_atom].id;
  const bool minimizes = job.passes >= 1u << NETWORK_DESCENT_VELOCITY;
  const bool idle = !owns(replica, references, slots_by_id, first_id) ||
                    (has_bit(job.passes, NETWORK_RESTORE) && fires[replica_number].converged);
  const Network network = idle ? none : networks[number];
  atom_work += (u64)replica_number * job.atoms;
  constraint_work += (u64)replica_number * job.constraints;
  factor += (u64)replica_number * job.entries;
  GLOBAL u32* unmet = &atom_work[first_atom].unmet;
  const bool projects_twice = has_friction(context.dynamics);

  FOR_OWN(a, network.atoms) {
    const u32 slot = slots_by_id[replica->first_slot + atoms[a].id];
    const Mover atom = mover_at(MOTION_ARGUMENTS, DYNAMICS_ARGUMENTS, replica_number, slot);
    const Vector v = atom.imposed;
    const AtomWork work = {
        v, v, v, v, v, atom.frozen == 7u ? 0.0f : minimizes ? 1.0f : atom.inverse_mass, slot, 0u};
    atom_work[a] = work;
  }
  global_barrier();
  FOR_OWN(k, network.constraints) {
    constraint_work[k].bond =
        separation(replica->box, 1u, positions[atom_work[constraints[k].head].slot],
                   positions[atom_work[constraints[k].tail].slot]);
  }
  for (u32 level = network.levels.first; level < network.levels.end; ++level) {
    global_barrier();
    FOR_OWN(n, levels[level].entries) {
      const bool regular =
          factor_entry(n, entries[n], constraints, lists, atom_work, constraint_work, factor);
      if (!regular && (job.passes & (1u << NETWORK_DRIFT | 1u << NETWORK_RESTORE)) != 0u)
        report_fault(replica, job.redundancy_fault, first_id, job.elapsed + 1u);
    }
  }

  for (u32 left = job.passes; left != 0u; left &= left - 1u) {
    const u32 pass = highest_bit(left & (0u - left));
    FOR_OWN(a, network.atoms) {
      begin_pass(pass, next_positions, context,
                 mover_at(MOTION_ARGUMENTS, DYNAMICS_ARGUMENTS, replica_number, atom_work[a].slot),
                 atom_work + a, job.elapsed);
    }
    bool solving = !idle && pass != NETWORK_RESCALE &&
                   (projects_twice || (pass != NETWORK_KICK && pass != NETWORK_THERMOSTAT));
    for (u32 iteration = 1u; solving; ++iteration) {
      for (u32 level = network.levels.first; level < network.levels.end; ++level) {
        global_barrier();
        FOR_OWN(k, levels[level].constraints) {
          const NetworkConstraint constraint = constraints[k];
          const float wanted = wanted_change(pass, constraint, constraint_work[k].bond, atom_work);
          if (restores_lengths(pass) && mobility_of(constraint, atom_work) > 0.0f &&
              !(magnitude(wanted) < NETWORK_TOLERANCE * constraint.length2))
            atomic_raise(unmet, iteration);
          constraint_work[k].impulse =
              eliminated(wanted, constraint, lists, constraint_work, factor);
        }
      }
      for (u32 level = network.levels.end; level > network.levels.first; --level) {
        global_barrier();
        FOR_OWN(k, levels[level - 1u].constraints) {
          constraint_work[k].impulse = substituted(constraint_work[k].impulse, constraints[k],
                                                   entries, constraint_work, factor);
        }
      }
      global_barrier();
      solving = *unmet == iteration;
      const bool failed = solving && iteration == MOST_NETWORK_ITERATIONS;
      if (failed)
        report_fault(replica, context.dynamics->constraint_fault, first_id, job.elapsed + 1u);
      FOR_OWN(a, network.atoms) {
        atom_work[a].value =
            without(failed ? 7u : 0u, with_impulses(atom_work[a].value, atom_work[a].mobility,
                                                    atoms[a], lists, constraint_work));
      }
      solving = solving && !failed;
    }
    FOR_OWN(k, network.constraints) {
      if (!sums_virial(pass) && pass != NETWORK_DESCENT_FORCE) break;
      const float scale = sums_virial(pass) ? replica->kinetic_scale : replica->energy_scale;
      add_to_tensor(stripes, replica_number * job.total_count + TOTAL_VIRIAL, k,
                    plus_outer_product(empty_tensor(), 2.0f * scale * constraint_work[k].impulse,
                                       constraint_work[k].bond));
    }
    FOR_OWN(a, network.atoms) {
      const Mover atom =
          mover_at(MOTION_ARGUMENTS, DYNAMICS_ARGUMENTS, replica_number, atom_work[a].slot);
      end_pass(pass, MOTION_ARGUMENTS, replica_number, context.dynamics->half_step, atom,
               atom_work + a, job.elapsed);
      if (pass == NETWORK_VIRIAL && context.dynamics->half_step_kinetic)
        add_to_tensor(
            stripes, replica_number * job.total_count + TOTAL_KINETIC, a,
            plus_constrained_half_kick(empty_tensor(), context, atom, atom_work[a].value));
      if ((left & (left - 1u)) != 0u || sums_virial(pass) || pass == NETWORK_RESTORE) continue;
      protocol_count_work(context, job.actions, atom, atom_work[a].both);
      store_velocity(velocities, atom, atom_work[a].velocity);
    }
  }
}
