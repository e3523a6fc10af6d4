/* The forces of a chunk of terms, in local memory. `sums` has three words for each of CHUNK_ATOMS
   atoms, from the chunk's first id on. */

/* `place` is the atom's id, less that first one. */
FUNCTION void add_in_chunk(LOCAL i64* sums, u32 place, GLOBAL Force* stored, Force force) {
  if (place >= CHUNK_ATOMS) {
    add_force(stored, force);
    return;
  }
  accumulate_local(sums + 3u * place, force.x);
  accumulate_local(sums + 3u * place + 1u, force.y);
  accumulate_local(sums + 3u * place + 2u, force.z);
}

/* Adds every `stride`-th word of the sums to the stored forces. `slots` begin at the chunk's first
   id. */
FUNCTION void add_chunk_sums(GLOBAL Force* forces, GLOBAL const u32* slots, LOCAL const i64* sums,
                             u32 first, u32 stride) {
  for (u32 word = first; word < 3u * CHUNK_ATOMS; word += stride) {
    if (sums[word] != 0)
      accumulate((GLOBAL i64*)(forces + slots[word / 3u]) + word % 3u, sums[word]);
  }
}
