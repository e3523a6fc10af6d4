/* Several steps in one launch, for a system so small that a launch takes longer than its work. The
   groups wait for each other between steps, so the device must hold them all at once. */

/* `meeting` counts the groups that have arrived, in its lower half, and the meetings so far. The
   last group to arrive carries into those. A group that waits for seconds ends the launch with an
   error. */
FUNCTION void meet_other_groups(GLOBAL u32* meeting, u32 groups) {
  global_barrier();
  if (MEMBER == 0u) {
    const u32 round =
        add_and_release(meeting, GROUP == 0u && REPLICA == 0u ? 0x10001u - groups : 1u) >> 16;
    for (u32 turn = 0u; load_and_acquire(meeting) >> 16 == round; ++turn) {
      if (turn == 1u << 25) end_launch_with_error();
    }
  }
  global_barrier();
}

FRUGAL_GROUP_KERNEL void tile_steps(TILE_STEPS_PARAMETERS SCRATCH_PARAMETER) {
  SCRATCH_DECLARATION;
#pragma unroll 1
  for (;;) {
    sum_tile(TILE_FORCES_ARGUMENTS, scratch);
    if (--steps == 0u) return;
    meet_other_groups(meeting, groups);
    GLOBAL Position* spare = (GLOBAL Position*)positions;
    positions = next_positions;
    next_positions = spare;
    ++pass.elapsed;
  }
}
