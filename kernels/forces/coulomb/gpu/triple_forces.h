/* Charges and Lennard-Jones over the list of triples. A group takes one share of the list. For each
   block of that, it copies the halo to local memory, and each team of threads goes along a stretch
   of the entries. Both atoms of a pair get its term, in sums of 32 bits in local memory, beside a
   bound that proves them exact. If one is not, the entries are added again by the definition. */
#include "forces/pair/gpu/narrow_pair.h"
#include "forces/pair/gpu/quick_tally.h"
#include "neighbor/triples/layout.h"

#if GROUP_SIZE < 9
#error "The sums of a triple need nine threads."
#endif

/* So many neighbouring threads share a stretch of the entries, and so read the same sectors. */
#define TEAM 4u
/* A triple's tenth sum counts the magnitudes of its most loaded atom, in units of which so many
   make the narrow bound. It has room for as many full bounds as a triple can have entries. */
#define BOUND_UNITS 0x40000u

typedef struct TripleContext {
  PairForm form;
  BoxMatrix box;
  GLOBAL const PairRow* table;
  GLOBAL const LennardJonesPair* pairs;
  PairRow common;
  float units_per_magnitude, energy_scale;
  LOCAL const uint4* atoms;
  LOCAL u32* sums;
} TripleContext;

/* The own triple of a thread's entries, and what the thread has summed for it. */
typedef struct OwnSums {
  Position atoms[3];
  u32 forces[9];
  float magnitudes[3];
} OwnSums;

/* The entries of a block that belong to one share. */
typedef struct Piece {
  GLOBAL const u32 *entries, *slots;
  u32 halo;
  u32 begins[TRIPLE_KINDS], ends[TRIPLE_KINDS];
} Piece;

FUNCTION PairRow row_between(TripleContext context, Position self, Position other, u32 tally) {
  const u32 mask = kind_mask(context.form);
  const u32 index = (self.species & mask) * context.form.species + (other.species & mask);
  if (TRUNCATION_OF(context.form) == TRUNCATION_FORCE_SHIFT || tally == WITH_TOTALS)
    return load_row(context.table + index, context.form);
  const LennardJonesPair pair = context.pairs[index];
  PairRow row = context.common;
  row.potential[0] = pair.repulsion;
  row.potential[1] = pair.attraction;
  return row;
}

/* Without `lennard_jones`, it has the bits that coefficients of zero would give. */
FUNCTION Pair pair_between(TripleContext context, Position self, Position other, bool counts,
                           bool lennard_jones, u32 tally) {
  GLOBAL const Screening* screening =
      screening_of(context.form, (GLOBAL const Cubic*)context.table);
  Pair pair;
  pair.d = separation(context.box, context.form.tilted, self, other);
  pair.r2 = norm2(pair.d);
  const float inv_r2 = reciprocal(pair.r2);
  const PairRow row = lennard_jones ? row_between(context, self, other, tally) : context.common;
  const PairCoefficients c = coefficients_of(context.form, context.table, row, self, other);
  const float coulomb = coulomb_energy(context.form, pair.r2, inv_r2, c);
  const PairTerm term = lennard_jones ? pair_term_from(context.form, pair.r2, inv_r2, c)
                                      : bare_charge_term(context.form, pair.r2, inv_r2, c);

  const bool inside = counts && pair.r2 < SCREENING(cutoff2);
  pair.term.energy = choose(inside, term.energy, 0.0f);
  pair.term.force_over_r = choose(inside, term.force_over_r, 0.0f);
  pair.coulomb = choose(inside, coulomb, 0.0f);
  pair.weight = narrow_weight(screening, pair.r2);
  return pair;
}

/* Adds the largest of three magnitudes, rounded up. Their bits order as integers, with NaN last. */
FUNCTION void add_bound(TripleContext context, LOCAL u32* words, const float* magnitudes) {
  const float most = float_from_bits(
      max(float_bits(magnitudes[0]), max(float_bits(magnitudes[1]), float_bits(magnitudes[2]))));
  const float units = most * context.units_per_magnitude;
  atomic_add_local(words + 9u, (u32)fmin(units, (float)BOUND_UNITS) + 1u);
}

/* `kind` is a literal. */
FUNCTION void add_entry(TripleContext context, u32 entry, OwnSums* own, QuickTally* quick, u32 kind,
                        u32 tally) {
  const u32 place = entry % MOST_TRIPLE_PLACES, atoms = kind == TRIPLE_LONE ? 1u : 3u;
  LOCAL u32* words = context.sums + TRIPLE_SUMS * place;
  float magnitudes[3] = {0.0f, 0.0f, 0.0f};
#pragma unroll
  for (u32 q = 0u; q < 3u; ++q) {
    if (q >= atoms) break;
    const Position other = position_from(context.atoms[3u * place + q]);
    u32 force[3] = {0u, 0u, 0u};
#pragma unroll
    for (u32 p = 0u; p < 3u; ++p) {
      if (p >= atoms) break;
      const bool counts = kind != TRIPLE_ANY || (entry & 1u << (LEFT_OUT_SHIFT + 3u * p + q)) == 0u;
      const Pair pair = pair_between(context, other, own->atoms[p], counts,
                                     kind == TRIPLE_ANY || p + q == 0u, tally);
      const float f = pair.term.force_over_r;
#pragma unroll
      for (u32 axis = 0u; axis < 3u; ++axis) {
        const u32 quanta = (u32)round_to_i32(f * component(pair.d, axis));
        force[axis] += quanta;
        own->forces[3u * p + axis] -= quanta;
      }
      magnitudes[q] = fma(magnitude(f), pair.weight, magnitudes[q]);
      own->magnitudes[p] = fma(magnitude(f), pair.weight, own->magnitudes[p]);
      if (tally != FORCES_ONLY)
        *quick = plus_tally(*quick, pair, context.energy_scale, tally == WITH_TOTALS);
    }
#pragma unroll
    for (u32 axis = 0u; axis < 3u; ++axis) atomic_add_local(words + 3u * q + axis, force[axis]);
  }
  add_bound(context, words, magnitudes);
}

FUNCTION OwnSums own_of(TripleContext context, u32 entry) {
  LOCAL const uint4* atoms = context.atoms + 3u * (entry >> OWN_SHIFT);
  const OwnSums own = {
      {position_from(atoms[0]), position_from(atoms[1]), position_from(atoms[2])}, {0u}, {0.0f}};
  return own;
}

FUNCTION void add_own_sums(TripleContext context, u32 entry, const OwnSums* own, u32 kind) {
  LOCAL u32* words = context.sums + TRIPLE_SUMS * (entry >> OWN_SHIFT);
#pragma unroll
  for (u32 k = 0u; k < 9u; ++k) {
    if (k < 3u || kind != TRIPLE_LONE) atomic_add_local(words + k, own->forces[k]);
  }
  add_bound(context, words, own->magnitudes);
}

FUNCTION void add_kind(TripleContext context, Piece piece, QuickTally* quick, u32 kind, u32 tally) {
  if (!has_bit(ENTRY_KINDS, kind)) return;
  const u32 stretch = (piece.ends[kind] - piece.begins[kind] + GROUP_SIZE - 1u) / GROUP_SIZE * TEAM;
  u32 n = piece.begins[kind] + MEMBER / TEAM * stretch + MEMBER % TEAM;
  const u32 end = min(n + stretch, piece.ends[kind]);
  if (n >= end) return;
  u32 entry = piece.entries[n];
  OwnSums own = own_of(context, entry);
#pragma unroll 1
  do {
    n += TEAM;
    const u32 next = n < end ? piece.entries[n] : entry;
    add_entry(context, entry, &own, quick, kind, tally);
    if ((next ^ entry) >> OWN_SHIFT != 0u) {
      add_own_sums(context, entry, &own, kind);
      own = own_of(context, next);
    }
    entry = next;
  } while (n < end);
  add_own_sums(context, entry, &own, kind);
}

FUNCTION LongSum plus_twice(LongSum sum, LongSum term) {
  const LongSum result = {sum.high + 2 * term.high, sum.low + 2 * term.low};
  return result;
}

/* The totals count each pair from both of its atoms. */
FUNCTION void accumulate_twice(GLOBAL i64* stripes, ForcePass pass, WideSum once, u32 tally) {
  const u32 first = REPLICA * pass.total_count + TOTAL_VIRIAL, stripe = GROUP * GROUP_SIZE + MEMBER;
  const LongSum none = empty_sum();
  WideSum sum = empty_wide_sum();
  const TensorSum virial = {plus_twice(none, once.virial.xx), plus_twice(none, once.virial.yy),
                            plus_twice(none, once.virial.zz), plus_twice(none, once.virial.xy),
                            plus_twice(none, once.virial.xz), plus_twice(none, once.virial.yz)};
  if (tally == WITH_DIAGONAL) {
    add_to_shared_total(stripes, first, stripe, virial.xx);
    add_to_shared_total(stripes, first + 1u, stripe, virial.yy);
    add_to_shared_total(stripes, first + 2u, stripe, virial.zz);
  } else if (tally == WITH_TOTALS) {
    sum.energy = plus_twice(none, once.energy);
    sum.coulomb = plus_twice(none, once.coulomb);
    sum.virial = virial;
    accumulate_tally(stripes, pass, REPLICA, stripe, sum);
  }
}

/* One pair by the definition. Its share of the totals is added to `sum`. */
FUNCTION WideSum add_wide_pair(TRIPLE_FORCES_PARAMETERS, WideSum sum, u32 one, u32 other,
                               bool with_shares, u32 tally) {
  const LongSum before = sum.energy;
  const Force none = {0, 0, 0};
  sum.force = none;
  sum.out_of_range = sum.capped = 0u;
  sum = plus_wide_pair(sum, replicas + REPLICA, pass, table, positions[one], positions[other],
                       tally != FORCES_ONLY);
#pragma unroll 1
  for (u32 end = 0u; end < 2u; ++end) {
    const u32 slot = end == 0u ? one : other;
    check_range(replicas + REPLICA, sum, fine_positions + slot, pass.elapsed);
    if ((sum.force.x | sum.force.y | sum.force.z) != 0)
      add_force(forces + slot, end == 0u ? sum.force : negated_force(sum.force));
    if (!with_shares || (sum.energy.low == before.low && sum.energy.high == before.high)) continue;
    accumulate(shares + 2u * (u64)slot, sum.energy.high - before.high);
    accumulate(shares + 2u * (u64)slot + 1u, sum.energy.low - before.low);
  }
  return sum;
}

FUNCTION WideSum add_wide_piece(TRIPLE_FORCES_PARAMETERS, Piece piece, bool with_shares,
                                u32 tally) {
  const u32 any = piece.ends[TRIPLE_ANY] - piece.begins[TRIPLE_ANY];
  const u32 whole = any + piece.ends[TRIPLE_WATER] - piece.begins[TRIPLE_WATER];
  const u32 count = whole + piece.ends[TRIPLE_LONE] - piece.begins[TRIPLE_LONE];
  WideSum sum = empty_wide_sum();
#pragma unroll 1
  for (u32 item = MEMBER; item < 9u * count; item += GROUP_SIZE) {
    const u32 n = item / 9u, pair = item % 9u;
    const u32 entry = piece.entries[n < any     ? piece.begins[TRIPLE_ANY] + n
                                    : n < whole ? piece.begins[TRIPLE_WATER] + n - any
                                                : piece.begins[TRIPLE_LONE] + n - whole];
    if (has_bit(entry, LEFT_OUT_SHIFT + pair) || (n >= whole && pair > 0u)) continue;
    sum = add_wide_pair(
        TRIPLE_FORCES_ARGUMENTS, sum, piece.slots[3u * (entry >> OWN_SHIFT) + pair / 3u],
        piece.slots[3u * (entry % MOST_TRIPLE_PLACES) + pair % 3u], with_shares, tally);
  }
  return sum;
}

FUNCTION void stage_triples(GLOBAL const Position* positions, GLOBAL const u32* slots, u32 count,
                            LOCAL uint4* atoms, LOCAL uint4* sums) {
  /* Four loads at a time, so that their latencies overlap. */
  for (u32 first = MEMBER; first < 3u * count; first += 4u * GROUP_SIZE) {
    uint4 loaded[4];
#pragma unroll
    for (u32 k = 0u; k < 4u; ++k)
      loaded[k] = load_cached((GLOBAL const uint4*)positions +
                              slots[min(first + k * GROUP_SIZE, 3u * count - 1u)]);
#pragma unroll
    for (u32 k = 0u; k < 4u; ++k) {
      if (first + k * GROUP_SIZE < 3u * count) atoms[first + k * GROUP_SIZE] = loaded[k];
    }
  }
  for (u32 n = MEMBER; 4u * n < TRIPLE_SUMS * count; n += GROUP_SIZE)
    sums[n] = make_uint4(0u, 0u, 0u, 0u);
}

/* Neighbouring threads add to neighbouring words. */
FUNCTION void scatter_sums(GLOBAL Force* forces, GLOBAL const u32* slots, u32 count,
                           LOCAL const u32* sums) {
  const u32 sweep = GROUP_SIZE / 9u, word = MEMBER % 9u;
  if (MEMBER >= 9u * sweep) return;
    /* Eight loads at a time, so that their latencies overlap. */
#pragma unroll 1
  for (u32 first = MEMBER / 9u; first < count; first += 8u * sweep) {
    u32 targets[8];
#pragma unroll
    for (u32 k = 0u; k < 8u; ++k)
      targets[k] = slots[3u * min(first + k * sweep, count - 1u) + word / 3u];
#pragma unroll
    for (u32 k = 0u; k < 8u; ++k) {
      const i32 sum =
          first + k * sweep < count ? (i32)sums[TRIPLE_SUMS * (first + k * sweep) + word] : 0;
      if (sum != 0) accumulate((GLOBAL i64*)(forces + targets[k]) + word % 3u, (i64)sum);
    }
  }
}

/* It goes from the fraction `from` of each kind's entries up to `to`. */
FUNCTION Piece piece_of(TRIPLE_LIST_PARAMETERS, u32 number, u32 from, u32 to) {
  const u64 overall = (u64)REPLICA * room.blocks + number;
  const TripleBlock block = blocks[overall];
  Piece piece;
  piece.entries = list + overall * room.rows * room.capacity;
  piece.slots = halo_slots + overall * room.halo * 3u;
  piece.halo = from < to ? block.halo : 0u;
  u32 first = 0u;
#pragma unroll
  for (u32 kind = 0u; kind < TRIPLE_KINDS; ++kind) {
    const u64 count = block.ends[kind] - first;
    piece.begins[kind] = first + (u32)(count * from / WHOLE_BLOCK);
    piece.ends[kind] = first + (u32)(count * to / WHOLE_BLOCK);
    first = block.ends[kind];
  }
  return piece;
}

FUNCTION void add_share(TRIPLE_FORCES_PARAMETERS, LOCAL uint4* scratch, LOCAL u32* inexact,
                        u32 tally) {
  await_earlier_launches();
  let_next_launch_start();
  GLOBAL const TripleShare* share = boundaries + (u64)REPLICA * (room.shares + 1u) + GROUP;
  const TripleShare first = share[0], last = share[1];
  /* A half list has no quick way to each atom's energy. */
  const bool with_shares = tally == WITH_TOTALS && (pass.actions & TALLY_SHARES) != 0u;
  pass = specialized(pass);
  const TripleContext context = {pass.form,
                                 replicas[REPLICA].box,
                                 table,
                                 pairs,
                                 common,
                                 (float)BOUND_UNITS * reciprocal(pass.narrow_bound),
                                 replicas[REPLICA].energy_scale,
                                 scratch,
                                 (LOCAL u32*)(scratch + 3u * room.halo)};
#pragma unroll 1
  for (u32 number = first.block; number < last.block + (last.fraction > 0u ? 1u : 0u); ++number) {
    const Piece piece =
        piece_of(TRIPLE_LIST_ARGUMENTS, number, number == first.block ? first.fraction : 0u,
                 number == last.block ? last.fraction : WHOLE_BLOCK);
    group_barrier();
    if (MEMBER == 0u) *inexact = with_shares ? 1u : 0u;
    stage_triples(positions, piece.slots, piece.halo, scratch, scratch + 3u * room.halo);
    group_barrier();

    QuickTally quick = {{0u, 0u, 0u, 0.0f}, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0.0f};
    if (!with_shares) {
      add_kind(context, piece, &quick, TRIPLE_ANY, tally);
      add_kind(context, piece, &quick, TRIPLE_WATER, tally);
      add_kind(context, piece, &quick, TRIPLE_LONE, tally);
    }
    group_barrier();
    bool exact = quick_tally_is_exact(quick);
    for (u32 n = MEMBER; n < piece.halo; n += GROUP_SIZE)
      exact = exact && context.sums[TRIPLE_SUMS * n + 9u] < BOUND_UNITS;
    if (!exact) atomic_raise_local(inexact, 1u);
    group_barrier();

    WideSum sum = wide_tally(quick);
    if (*inexact == 0u) {
      scatter_sums(forces, piece.slots, piece.halo, context.sums);
    } else {
      sum = add_wide_piece(TRIPLE_FORCES_ARGUMENTS, piece, with_shares, tally);
    }
    accumulate_twice(stripes, pass, sum, tally);
  }
}

/* Each TRIPLE_TALLY has a program, because the tallies' registers would leave no room for the mesh
   at every step. */
STARTS_EARLY(triple_forces)
FRUGAL_GROUP_KERNEL
void triple_forces(TRIPLE_FORCES_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
  SHARED u32 inexact;
  add_share(TRIPLE_FORCES_ARGUMENTS, scratch, &inexact, TRIPLE_TALLY);
}
