/* After a sort, this finds the slots of each triple. */

FUNCTION float distance_between(BoxMatrix box, ReferencePosition a, ReferencePosition b) {
  return 1.001f * square_root(apart(norm2(separation(box, 1u, place_of(a), place_of(b)))));
}

STARTS_EARLY(find_triples)
KERNEL void find_triples(FIND_TRIPLES_PARAMETERS) {
  await_earlier_launches();
  GLOBAL Replica* replica = replicas + REPLICA;
  if (ITEM >= replica->atoms) return;
  const u32 slot = replica->first_slot + ITEM, id = fine_positions[slot].id;
  const Triple triple = triples[id];
  TripleSlots own = {slot, slot, id << TRAIT_BITS | triple.partners_and_traits % (1u << TRAIT_BITS),
                     0.0f};
  if ((own.key & KIND_BITS) != TRIPLE_NONE) {
    own.second = slots_by_id[replica->first_slot + triple.second];
    own.third = slots_by_id[replica->first_slot + triple.third];
    const ReferencePosition lead = references[slot], second = references[own.second],
                            third = references[own.third];
    const float a = distance_between(replica->list_box, second, lead);
    const float b = distance_between(replica->list_box, third, lead);
    const float factor = 0.5f * room.limit_factor;
    own.extent = fmax(
        factor * lead.displacement_limit,
        fmax(fma(factor, second.displacement_limit, a), fma(factor, third.displacement_limit, b)));
    if (!(fmax(a, b) <= room.radius))
      ask_for_room(replica, &replica->flags.widest_triple, float_bits(fmax(a, b)), elapsed);
  }
  members[slot] = own;
}
