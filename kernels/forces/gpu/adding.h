/* A kernel that only adds to the stored forces, atomically, may run beside an earlier one that does
   no more. It begins and ends with these. */

FUNCTION void begin_adding(ForcePass pass) {
  if (!(pass.actions & BESIDE_LAST)) await_earlier_launches();
}

/* A launch must not end before the one ahead of it, because the next waits for it alone. */
FUNCTION void end_adding(void) {
  if (ITEM == 0u && REPLICA == 0u) await_earlier_launches();
}
