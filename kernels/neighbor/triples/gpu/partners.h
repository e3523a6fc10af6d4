/* Which of the nine pairs of two triples do not count. */

typedef struct Partners {
  u32 lacking;    /* the pairs of the atoms that the own triple lacks */
  u32 first, end; /* in the array of all TriplePartners */
  u32 least_id, most_id;
} Partners;

FUNCTION Partners partners_of(GLOBAL const Triple* triples, GLOBAL const TriplePartner* partners,
                              u32 key) {
  Partners own = {(key & LACKS_SECOND ? 0x38u : 0u) | (key & LACKS_THIRD ? 0x1c0u : 0u), 0u, 0u,
                  NEVER, 0u};
  if ((key & KIND_BITS) != TRIPLE_ANY) return own;
  const Triple triple = triples[key >> TRAIT_BITS];
  own.first = triple.first_partner;
  own.end = triple.first_partner + (triple.partners_and_traits >> TRAIT_BITS);
  own.least_id = partners[own.first].lead;
  own.most_id = partners[own.end - 1u].lead;
  return own;
}

/* `key` is that of the other triple. */
FUNCTION u32 pairs_left_out(GLOBAL const TriplePartner* partners, Partners own, u32 key) {
  u32 left_out =
      own.lacking | (key & LACKS_SECOND ? 0x92u : 0u) | (key & LACKS_THIRD ? 0x124u : 0u);
  const u32 id = key >> TRAIT_BITS;
  if (id < own.least_id || id > own.most_id) return left_out;
#pragma unroll 1
  for (u32 first = own.first; first < own.end; first += 4u) {
#pragma unroll
    for (u32 k = 0u; k < 4u; ++k) {
      const TriplePartner partner = partners[min(first + k, own.end - 1u)];
      left_out |= partner.lead == id ? partner.left_out : 0u;
    }
  }
  return left_out;
}
