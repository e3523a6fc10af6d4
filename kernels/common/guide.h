STARTS_EARLY(guide_atoms)
KERNEL void guide_atoms(WORK_ITEM MOTION_PARAMETERS, CONTROL_PARAMETERS, u32 actions, u32 elapsed) {
  await_earlier_launches();
  if (ITEM >= replicas[REPLICA].atoms) return;
  guide_atom(MOTION_ARGUMENTS, CONTROL_ARGUMENTS, REPLICA, replicas[REPLICA].first_slot + ITEM,
             actions, elapsed);
}
