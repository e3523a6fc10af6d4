/* Listing the terms of a rank's own atoms. A term is a record of some words, which begins with ids.

   `patterns` has a word for each id, which leads to a number of terms and then to those. Each has
   its kind before it, and its ids count from the atom's. Atoms with the same terms in that sense,
   such as those of all waters, share one pattern. */

/* An item takes so many words of `owned`, which has a bit for each id. */
#define HELD_WORDS 2u

typedef struct TermForm {
  u32 words;
  u32 ids;
  u32 deciding; /* a rank holds the term if it owns one of so many first atoms */
} TermForm;

KERNEL void mark_owned_atoms(WORK_ITEM IN(Replica, replicas), IN(ReferencePosition, references),
                             IN(FinePosition, fine_positions), GLOBAL u32* owned) {
  if (ITEM >= replicas->atoms || marks_a_ghost(references[ITEM])) return;
  const u32 id = fine_positions[ITEM].id;
  atomic_add_word(owned + id / 32u, 1u << id % 32u);
}

/* Of the deciding atoms that this rank owns, the first lists the term. */
FUNCTION bool lists_term(GLOBAL const u32* owned, GLOBAL const u32* offsets, u32 id) {
  for (; *offsets != 0u; ++offsets) {
    const u32 other = id + *offsets;
    if ((owned[other / 32u] >> other % 32u & 1u) != 0u) return false;
  }
  return true;
}

/* `places` has a word for each kind and item, which counts on as terms are found. */
KERNEL void list_held_terms(WORK_ITEM u32 items, IN(u32, owned), IN(u32, patterns), TermForm form,
                            OUT(u32, places), u32 writing, OUT(u32, records)) {
  if (ITEM >= items) return;
  for (u32 n = ITEM * HELD_WORDS; n < (ITEM + 1u) * HELD_WORDS; ++n) {
    for (u32 bits = owned[n]; bits != 0u; bits &= bits - 1u) {
      const u32 id = 32u * n + highest_bit(bits & (0u - bits));
      GLOBAL const u32* term = patterns + patterns[id] + 1u;
      for (u32 left = patterns[patterns[id]]; left > 0u; --left, term += 1u + form.words) {
        if (!lists_term(owned, term + 1u, id)) continue;
        const u64 place = places[term[0] * items + ITEM]++;
        for (u32 word = 0u; writing && word < form.words; ++word)
          records[place * form.words + word] = term[1u + word] + (word < form.ids ? id : 0u);
      }
    }
  }
}
