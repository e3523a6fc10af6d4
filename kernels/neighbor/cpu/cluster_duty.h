/* Which pairs a rank computes. Its `inner` atoms pair with each other and with its `outer` ones.

   Usually the inner atoms are those that it owns, and the outer ones all its ghosts. A pair across
   a face then lies in the lists of two ranks, and each uses the half for its own atom.

   Where the ranks compute each pair `once`, the inner atoms are those in the rank's region at the
   build, and the outer ones those beyond its upper faces. Sums for ghosts go back to their owners,
   so all other pairs must be masked. */

/* A cluster's duty has a bit for each inner atom, and above those a bit for each outer one. */
constexpr u32 all_inner = (1u << cluster_atoms) - 1, all_outer = all_inner << cluster_atoms;
/* It has this bit too if some of its pairs need a mask. */
constexpr u32 mixed_duty = 1u << 2 * cluster_atoms;
/* Or this one, if it is inner and may pair with every atom within the list radius. */
constexpr u32 unbounded_duty = mixed_duty << 1;

FUNCTION u32 duty_at(Subdomain region, Position atom) {
  if (scalar::in_subdomain(region, atom)) return 1u;
  return scalar::lies_above(region, atom) ? 1u << cluster_atoms : 0u;
}

/* An item is a cluster. The last atom stands in for empty slots. */
static void assign_duties(WorkItem work, ASSIGN_DUTIES_PARAMETERS) {
  if (work.item * cluster_atoms >= replicas->atoms) return;
  u32 duty = 0;
  bool in_core = true;
  for (u32 atom = 0; atom < cluster_atoms; ++atom) {
    const u32 slot = std::min(work.item * cluster_atoms + atom, replicas->atoms - 1);
    duty |= (shape.once                                ? duty_at(shape.region, positions[slot])
             : scalar::marks_a_ghost(references[slot]) ? 1u << cluster_atoms
                                                       : 1u)
            << atom;
    in_core &= scalar::in_subdomain(shape.core, positions[slot]);
  }
  if (duty == all_inner && in_core) {
    duties[work.item] = duty | unbounded_duty;
    return;
  }
  const bool pure = duty == 0 || duty == all_inner || duty == all_outer;
  duties[work.item] = shape.once && !pure ? duty | mixed_duty : duty;
}

/* A cluster has pairs with one of this duty if its own has one of these bits. */
FUNCTION u32 partners_of(u32 duty) { return duty & all_inner ? all_inner | all_outer : all_inner; }

/* The bits of the pairs of two clusters that are not this rank's. */
FUNCTION u32 foreign_pairs(u32 own, u32 other) {
  u32 mask = 0;
  for (u32 atom = 0; atom < cluster_atoms; ++atom) {
    const u32 paired = own >> atom & 1u                     ? other | other >> cluster_atoms
                       : own >> (cluster_atoms + atom) & 1u ? other
                                                            : 0u;
    mask |= (~paired & all_inner) << atom * cluster_atoms;
  }
  return mask;
}
