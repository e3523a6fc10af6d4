/* What the host shares with the kernels that act on a place in the box. */

/* A point, in 2^-32 of each box vector. Along an open axis it may lie beyond the box. */
typedef struct Place {
  i64 x, y, z;
} Place;

/* A block, a sphere or a cylinder, in the lengths of the box that the run began with. */
typedef struct Zone {
  Place center;
  float half_widths[3];
  float radius2;
  u32 round_axes; /* bits of those that count in the distance from the centre */
  u32 outside;    /* 1 for all but that */
} Zone;
