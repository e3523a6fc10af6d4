/* Notes the atoms of each tile, for the mesh. */

FUNCTION CellSpan tile_span(TileAxis axis, u32 tile) {
  const CellSpan span = {tile % axis.tiles * axis.cells, axis.cells};
  return span;
}

/* Each of a tile's threads takes some of its rows of cells. `count` is the tile's, and is zero. */
FUNCTION void note_rows(SHARE_TRIPLES_PARAMETERS, u32 number, LOCAL u32* count) {
  GLOBAL const Replica* replica = replicas + REPLICA;
  const TileGrid tiling = replica->tiling;
  if (number >= tiling.x.tiles * tiling.y.tiles * tiling.z.tiles) return;
  const CellRange tile = {tile_span(tiling.x, number), tile_span(tiling.y, number / tiling.x.tiles),
                          tile_span(tiling.z, number / tiling.x.tiles / tiling.y.tiles)};
  GLOBAL TileRow* atoms = tile_atoms + ((u64)REPLICA * room.tiles + number) * room.tile_atoms;
  for (u32 row = MEMBER % TILE_NOTERS; row < tile.y.count * tile.z.count; row += TILE_NOTERS) {
    const AtomRun run = row_of_cells(replica, cell_starts, tile, row);
    u32 place = atomic_add_local(count, run.end - run.begin);
    for (u32 slot = run.begin; slot < run.end && place < room.tile_atoms; ++slot)
      atoms[place++].slot = slot;
  }
}

FUNCTION void close_tile(SHARE_TRIPLES_PARAMETERS, u32 number, u32 count) {
  GLOBAL Replica* replica = replicas + REPLICA;
  const Tile tile = {
      number * room.tile_atoms,
      kept_length(replica, &replica->flags.most_tile_atoms, count, room.tile_atoms, elapsed), 0u,
      0u};
  tiles[(u64)REPLICA * room.tiles + number] = tile;
}
