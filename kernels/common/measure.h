/* Tallies the sum of m v v. */
KERNEL void tally_kinetic(WORK_ITEM GLOBAL const Replica* replicas,
                          GLOBAL const Velocity* velocities, GLOBAL i64* stripes, u32 total_count) {
  GLOBAL const Replica* replica = replicas + REPLICA;
  if (ITEM >= replica->atoms) return;
  const Velocity stored = velocities[replica->first_slot + ITEM];
  if (is_copy(stored)) return;
  const Vector velocity = {stored.x, stored.y, stored.z};
  add_to_tensor(stripes, REPLICA * total_count + TOTAL_KINETIC, ITEM,
                plus_outer_product(empty_tensor(), stored.mass * replica->kinetic_scale, velocity));
}

/* Gathers each word's stripes into one sample, and empties them. An item is a word. Of each
   replica's words, those from `first_running` on are running sums, and stay. */
STARTS_EARLY(collect_sample)
KERNEL void collect_sample(WORK_ITEM OUT(i64, stripes), OUT(i64, samples), u32 words, u32 sample,
                           u32 replica_words, u32 first_running) {
  await_earlier_launches();
  if (ITEM >= words) return;
  GLOBAL i64* counters = stripes + (u64)ITEM * TALLY_STRIPES;
  u64 sum = 0u;
  for (u32 first = 0u; first < TALLY_STRIPES; first += 64u) {
    UNROLLED
    for (u32 stripe = 0u; stripe < 64u; ++stripe) sum += (u64)counters[first + stripe];
  }
  samples[(u64)sample * words + ITEM] = (i64)sum;
  if (ITEM % replica_words >= first_running) return;
  for (u32 stripe = 0u; stripe < TALLY_STRIPES; ++stripe) counters[stripe] = 0;
}
