/* Takes an atom's excluded partners out of what the search has found. */

/* Words ascend, and none is empty. */
FUNCTION Finds without_point(Finds finds, u32* words, u32 index) {
  u32 word = 0u;
  for (u32 count = finds.words; count > 0u;) {
    const bool before = words[word + count / 2u] % (1u << INDEX_BITS) < index;
    word += before ? count / 2u + 1u : 0u;
    count = before ? (count - 1u) / 2u : count / 2u;
  }
  if (word == finds.words) return finds;
  const u32 back = words[word] % (1u << INDEX_BITS) - index;
  if (back >= MASK_BITS || (words[word] >> (INDEX_BITS + back) & 1u) == 0u) return finds;
  words[word] ^= 1u << (INDEX_BITS + back);
  --finds.atoms;
  if (words[word] >= 1u << INDEX_BITS) return finds;
  for (--finds.words; word < finds.words; ++word) words[word] = words[word + 1u];
  return finds;
}

/* The first of a halo's cells along an axis that holds this fraction. It may be there again. */
FUNCTION u32 first_cell_with(CellAxis axis, i32 halo_start, u32 fraction) {
  const u32 start = wrapped_cell(axis, halo_start);
  const u32 cell = cell_along(axis, fraction);
  return cell >= start ? cell - start : cell + axis.cells - start;
}

/* Each image of it that is in the halo. */
FUNCTION Finds without_atom(Finds finds, u32* words, Halo halo, u32 slot,
                            ReferencePosition reference) {
  const CellGrid grid = halo.grid;
  for (u32 k = first_cell_with(grid.z, halo.z, reference.z); k < halo.nz; k += grid.z.cells) {
    for (u32 j = first_cell_with(grid.y, halo.y, reference.y); j < halo.ny; j += grid.y.cells) {
      const HaloRow row = halo.rows[k * halo.ny + j];
      const u32 length = row.end - row.begin;
      u32 place = slot - row.begin - (u32)row.first_slot - length;
      for (u32 image = 0u; image < 3u; ++image, place += length) {
        if (place >= row.atoms) continue;
        const u32 index = points_before(halo, row.first_index + place);
        if (points_before(halo, row.first_index + place + 1u) > index)
          finds = without_point(finds, words, index);
      }
    }
  }
  return finds;
}

FUNCTION Finds without_excluded(Finds finds, u32* words, Halo halo, GLOBAL const Replica* replica,
                                GLOBAL const ReferencePosition* references, EXCLUSION_PARAMETERS,
                                u32 slot) {
  const u32 id = fine_positions[slot].id;
  GLOBAL const u32* offsets = excluded_offsets(exclusions, id);
#pragma unroll 1
  for (u32 n = offsets[0]; n > 0u; --n) {
    const u32 other = slots_by_id[replica->first_slot + id + offsets[n]];
    if (other != NEVER) finds = without_atom(finds, words, halo, other, references[other]);
  }
  return finds;
}
