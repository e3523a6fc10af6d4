/* Listing the terms of a rank's own atoms. A term is a record of some words, which begins with ids.

   `patterns` has a word for each id, which leads to a number of terms and then to those. Each has
   its kind before it, and its ids count from the atom's. Atoms with the same terms in that sense,
   such as those of all waters, share one pattern. */

/* An item takes so many ids. */
#define HELD_IDS 64u

typedef struct TermForm {
  u32 words;
  u32 ids;
  u32 deciding; /* a rank holds the term if it owns one of so many first atoms */
} TermForm;

/* Of the deciding atoms that this rank owns, the first lists the term. */
FUNCTION bool lists_term(GLOBAL const Replica* replica, GLOBAL const ReferencePosition* references,
                         GLOBAL const u32* slots_by_id, GLOBAL const u32* offsets, u32 id) {
  for (; *offsets != 0u; ++offsets) {
    if (owns(replica, references, slots_by_id, id + *offsets)) return false;
  }
  return true;
}

/* `places` has a word for each kind and item, which counts on as terms are found. */
KERNEL void list_held_terms(WORK_ITEM u32 items, u32 atoms, IN(Replica, replicas),
                            IN(ReferencePosition, references), IN(u32, slots_by_id),
                            IN(u32, patterns), TermForm form, OUT(u32, places), u32 writing,
                            OUT(u32, records)) {
  for (u32 id = ITEM * HELD_IDS; id < (ITEM + 1u) * HELD_IDS && id < atoms; ++id) {
    if (!owns(replicas, references, slots_by_id, id)) continue;
    GLOBAL const u32* term = patterns + patterns[id] + 1u;
    for (u32 left = patterns[patterns[id]]; left > 0u; --left, term += 1u + form.words) {
      if (!lists_term(replicas, references, slots_by_id, term + 1u, id)) continue;
      const u64 place = places[term[0] * items + ITEM]++;
      for (u32 word = 0u; writing && word < form.words; ++word)
        records[place * form.words + word] = term[1u + word] + (word < form.ids ? id : 0u);
    }
  }
}
