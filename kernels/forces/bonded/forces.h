/* The forces of bonded terms. The gradient by each link is rounded once, and its two atoms get
   opposite quanta. */

/* A link of over 15/32 of a box vector could soon be taken for its image. */
FUNCTION bool nearly_half(u32 fractions) { return fractions - 0x78000000u < 0x10000000u; }

/* The energy and then the virial, in the order of BoxMatrix. */
#define SHARE_WORDS 7u

FUNCTION void tally_chain(GLOBAL const Replica* replica, BondedRecord record, const u32* slots,
                          const Vector* links, const ChainTerm* term, ForcePass pass, u32 totals,
                          u32 stripe, GLOBAL i64* stripes, GLOBAL i64* shares, bool accumulates) {
  const float scale = 2.0f * replica->energy_scale;
  float parts[SHARE_WORDS] = {term->energy, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
  UNROLLED
  for (u32 n = 0u; n < MOST_TERM_ATOMS - 1u; ++n) {
    const Vector d = links[n], g = term->gradients[n];
    parts[1] = fnma(d.x, g.x, parts[1]);
    parts[2] = fnma(d.y, g.y, parts[2]);
    parts[3] = fnma(d.z, g.z, parts[3]);
    parts[4] = fnma(d.x, g.y, parts[4]);
    parts[5] = fnma(d.x, g.z, parts[5]);
    parts[6] = fnma(d.y, g.z, parts[6]);
  }
  const u32 atoms = atoms_of_kind(record.kind);
  const u32 words = pass.actions & TALLY_STRESS   ? SHARE_WORDS
                    : pass.actions & TALLY_SHARES ? 1u
                                                  : 0u;
  UNROLLED
  for (u32 word = 0u; word < SHARE_WORDS; ++word) {
    if (accumulates)
      add_to_total(stripes,
                   totals + (word == 0u ? TOTAL_ENERGY + record.entry : TOTAL_VIRIAL + word - 1u),
                   stripe, plus_term(empty_sum(), scale * parts[word]));
    if (word >= words) continue;
    const float share = scale * parts[word] * reciprocal((float)atoms);
    const i64 quanta = round_to_i64(choose(magnitude(share) < 0x1p56f, share, 0x1p56f));
    UNROLLED
    for (u32 n = 0u; n < MOST_TERM_ATOMS; ++n) {
      if (n < atoms) accumulate(shares + (u64)slots[n] * words + word, quanta);
    }
  }
}

/* Each rank that owns an atom of a term computes all of it. The first atom's owner accumulates it.
 */
FUNCTION bool has_all_atoms(GLOBAL Replica* replica, GLOBAL const u32* slots_by_id,
                            BondedRecord record, u32 elapsed) {
  if (replica->role == ROLE_ALONE) return true;
  bool whole = true;
  UNROLLED
  for (u32 n = 0u; n < MOST_TERM_ATOMS; ++n) whole = whole && slots_by_id[record.atoms[n]] != NEVER;
  if (!whole) ask_for_wider_halo(replica, elapsed);
  return whole;
}

/* `sums` are those of the term's chunk. `most_atoms` is a literal, and no less than the term has.
 */
FUNCTION void add_bonded_term(BONDED_PARAMETERS, u32 replica_number, u32 number, LOCAL i64* sums,
                              u32 most_atoms) {
  GLOBAL Replica* replica = replicas + replica_number;
  const BondedRecord record = records[number];
  const u32 first_id = first_ids[number / CHUNK_TERMS];
  if (!has_all_atoms(replica, slots_by_id, record, pass.elapsed)) return;
  const u32 atoms =
      atoms_of_kind(record.kind) < most_atoms ? atoms_of_kind(record.kind) : most_atoms;
  /* The last atom fills the rest of a record, so the further links are zero. */
  u32 slots[MOST_TERM_ATOMS];
  Position places[MOST_TERM_ATOMS];
  UNROLLED
  for (u32 n = 0u; n < MOST_TERM_ATOMS; ++n) {
    slots[n] =
        slots_by_id[replica->first_slot + record.atoms[n < most_atoms ? n : most_atoms - 1u]];
    places[n] = positions[slots[n]];
  }
  Vector links[MOST_TERM_ATOMS - 1u];
  bool wrapped = false;
  UNROLLED
  for (u32 n = 0u; n < MOST_TERM_ATOMS - 1u; ++n) {
    const Position from = places[n], to = places[n + 1u];
    links[n] = separation(replica->box, 1u, to, from);
    wrapped = wrapped || nearly_half(to.x - from.x) || nearly_half(to.y - from.y) ||
              nearly_half(to.z - from.z);
  }

  ChainTerm term = chain_term(record.kind, atoms, values + record.values, links);
  const bool capping = (pass.actions & CAP_FORCES) != 0u;
  bool out_of_range = term.torn;
  Force before = {0, 0, 0};
  UNROLLED
  for (u32 n = 0u; n < MOST_TERM_ATOMS; ++n) {
    if (n >= atoms) break;
    Force pull = {0, 0, 0};
    if (n < MOST_TERM_ATOMS - 1u && n + 1u < atoms) {
      const Vector g = term.gradients[n];
      const bool large = !within_force_limit(g, 0u);
      out_of_range = out_of_range || large;
      pull = rounded_force(large ? capped_components(g) : g);
    }
    add_in_chunk(sums, record.atoms[n] - first_id, forces + slots[n],
                 force_sum(pull, negated_force(before)));
    before = pull;
  }

  if (out_of_range && capping) atomic_raise(&replica->flags.last_capped, pass.elapsed + 1u);
  if (wrapped || (out_of_range && !capping)) {
    report_fault(replica, pass.fault, record.atoms[0], pass.elapsed);
  }
  if (pass.actions & TALLY) {
    tally_chain(replica, record, slots, links, &term, pass, replica_number * pass.total_count,
                number, stripes, shares, !holds_a_ghost(replica, references, slots[0]));
  }
}

/* Adds to each atom's energy and virial what bonded_forces has left, and empties that. */
KERNEL void finalize_shares(WORK_ITEM IN(Replica, replicas), GLOBAL i64* shares, ForcePass pass,
                            TALLY_PARAMETERS) {
  if (ITEM >= replicas[REPLICA].atoms) return;
  const u32 slot = replicas[REPLICA].first_slot + ITEM;
  const u32 words = pass.actions & TALLY_STRESS ? SHARE_WORDS : 1u;
  for (u32 word = 0u; word < words; ++word) {
    GLOBAL float* own =
        word == 0u ? energies + slot : (GLOBAL float*)(virials + slot) + (word - 1u);
    *own += (float)shares[(u64)slot * words + word];
    shares[(u64)slot * words + word] = 0;
  }
}

/* For the terms that one of several ranks holds. An item is a chunk. */
KERNEL void find_first_ids(WORK_ITEM IN(BondedRecord, records), u32 count, OUT(u32, first_ids)) {
  u32 least = NEVER;
  for (u32 number = ITEM * CHUNK_TERMS; number < (ITEM + 1u) * CHUNK_TERMS && number < count;
       ++number) {
    for (u32 n = 0u; n < MOST_TERM_ATOMS; ++n)
      least = records[number].atoms[n] < least ? records[number].atoms[n] : least;
  }
  if (least != NEVER) first_ids[ITEM] = least;
}
