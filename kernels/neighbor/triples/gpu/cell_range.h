/* Consecutive cells along each axis, which wrap around the box and name no cell twice. */
typedef struct CellRange {
  CellSpan x, y, z;
} CellRange;

FUNCTION AtomRun row_of_cells(GLOBAL const Replica* replica, GLOBAL const u32* cell_starts,
                              CellRange range, u32 number) {
  const CellGrid grid = replica->grid;
  const u32 y = nth_cell(grid.y, range.y, number % range.y.count);
  const u32 z = nth_cell(grid.z, range.z, number / range.y.count);
  return atoms_in_span(cell_starts + replica->first_cell + (z * grid.y.cells + y) * grid.x.cells,
                       grid.x, range.x);
}
