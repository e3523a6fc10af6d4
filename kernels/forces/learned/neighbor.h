/* A neighbour, as a formula sees it. Each back end has an Environment, with these functions:

     end_of_element(around, range, element)   the entry after the last of that element
     walk_from(around, range, entry)          a Walk, which meets that entry and those after it
     next_neighbor(around, walk)
     scatter(around, neighbor, gradient) */

typedef struct Neighbor {
  Vector offset, unit; /* toward it */
  real distance, inverse_distance;
  u32 element; /* the same in every lane */
  u32 place;   /* by which the back end finds it again */
} Neighbor;

/* An offset of zero fills a lane that has no neighbour here. It gets a distance beyond any cutoff,
   at which all terms must be zero. They then leave the bits of every sum as they are. */
FUNCTION Neighbor neighbor_along(Vector offset, u32 element, u32 place) {
  const real r2 = norm2(offset);
  const real distance = square_root(choose(r2 > R(0.0f), apart(r2), R(0x1p40f)));
  const real inverse = reciprocal(distance);
  Neighbor neighbor = {offset, times(inverse, offset), distance, inverse, element, place};
  return neighbor;
}

/* It is false in a lane that has no neighbour here. */
FUNCTION Mask is_present(const Neighbor* neighbor) { return neighbor->distance < R(0x1p19f); }
