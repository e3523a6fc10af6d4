/* A work item is a word. */
static void collect_sample(WorkItem work, COLLECT_PARAMETERS) {
  i64* counters = stripes + u64{work.item} * TALLY_STRIPES;
  samples[u64{sample} * words + work.item] =
      static_cast<i64>(std::accumulate(counters, counters + TALLY_STRIPES, u64{0}));
  if (work.item % replica_words < first_running) std::fill_n(counters, TALLY_STRIPES, 0);
}
