/* Where ranks compute each pair once, these send the sums for ghosts to their owners. They come
   between a walk and its finalising. */

static void collect_sums(WorkItem work, COLLECT_SUMS_PARAMETERS) {
  collect_spills(work, replicas->atoms, parts, shape, sums, spills);
}

/* These two have one item, since an atom may get sums from several ranks. */
static void pack_sums(WorkItem /*work*/, GHOST_SUMS_PARAMETERS) {
  for (u32 n = 0; n < count; ++n, words += ghost_sum_words) {
    const BlockSums& block = sums[slots[n] / block_atoms];
    const u32 atom = slots[n] % block_atoms;
    for (u32 word = 0; word < 3; ++word) words[word] = static_cast<u32>(block.words[word][atom]);
    words[3] = scalar::float_bits(block.magnitudes[atom]);
  }
}

static void add_sums(WorkItem /*work*/, GHOST_SUMS_PARAMETERS) {
  for (u32 n = 0; n < count; ++n, words += ghost_sum_words) {
    BlockSums& block = sums[slots[n] / block_atoms];
    const u32 atom = slots[n] % block_atoms;
    for (u32 word = 0; word < 3; ++word) {
      i32& sum = block.words[word][atom];
      sum = static_cast<i32>(static_cast<u32>(sum) + words[word]);
    }
    block.magnitudes[atom] += scalar::float_from_bits(words[3]);
  }
}
