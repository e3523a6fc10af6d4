/* What the host shares with the kernels of the mesh. */

#define SPLINE_ORDER 5u

/* A rank holds the points that stencils reach which begin on so many points from `first`. */
typedef struct BrickAxis {
  u32 first, starts;
} BrickAxis;

typedef struct Brick {
  BrickAxis x, y, z;
} Brick;

/* The room for a row on which stencils begin at so many points. The CPU reads and writes eight
   points at a time. */
#define MESH_ROW(starts) (((starts) + 10u) / 4u * 4u)

/* The mesh of charges, and that of the potential, is rows along x. A whole row goes on past its
   last point with images of its first. */
typedef struct MeshShape {
  u32 x, y, z;
  u32 row;            /* from one row to the next */
  u32 plane;          /* from one plane to the next */
  u32 points;         /* per replica, with the padding. Zero if there is no mesh */
  u32 modes;          /* per replica: the room for the spectrum */
  float charge_scale; /* the mesh's integers per unit of charge_of */
  float strength;     /* turns the spectrum into the potential's, in force quanta and lengths */
  u32 charge_bits;    /* see charge_of */
  float damping;      /* pi^2 / alpha^2 */
  Brick brick;        /* what the arrays hold. On one rank it is all */
} MeshShape;

/* A point with more than this has, for all that we can tell, overflowed. */
#define MESH_LIMIT 0x40000000

/* For point k of an axis: exp(-2 pi i k / n), the signed number of the wave, and the factor that
   undoes the splines' smoothing of it. The axes x, y and z follow each other. */
typedef struct ALIGNED(16) MeshWave {
  float re, im;
  float number, weight;
} MeshWave;

#define MESH_PARAMETERS                                                                            \
  UNUSED GLOBAL Replica *replicas, OUT(i32, charges), OUT(float, spectrum), OUT(float, potential), \
      IN(MeshWave, waves), MeshShape mesh, UNUSED ForcePass pass, UNUSED GLOBAL i64 *stripes

/* A pass along one axis. */
#define TRANSFORM_PARAMETERS MESH_PARAMETERS, UNUSED u32 inverse
#define TRANSFORM_ARGUMENTS \
  replicas, charges, spectrum, potential, waves, mesh, pass, stripes, inverse

/* The complex numbers that hold the lines of a plane along either axis, with their gaps. */
#define PLANE_POINTS(x, y) (((x) / 2u + 2u) * ((y) + 2u))

#define SPREAD_PARAMETERS                                                            \
  IN(Replica, replicas), IN(Position, positions), IN(ReferencePosition, references), \
      UNUSED GLOBAL i32 *charges, MeshShape mesh, UNUSED u32 slabs

/* `table` is that of the entry's pairs. */
#define COULOMB_PARAMETERS                                                          \
  MOTION_PARAMETERS, IN(u32, exclusions), IN(u32, slots_by_id), IN(PairRow, table), \
      IN(float, potential), UNUSED MeshShape mesh, ForcePass pass, TALLY_PARAMETERS
#define COULOMB_ARGUMENTS \
  MOTION_ARGUMENTS, exclusions, slots_by_id, table, potential, mesh, pass, TALLY_ARGUMENTS

/* The points that the atoms of a tile can reach: so many along each axis, from `margin` before the
   tile's first. */
typedef struct MeshWindow {
  u32 x, y, z;
  u32 margin;
} MeshWindow;

#define MOST_WINDOW_EDGE 64u
#define MOST_WINDOW_POINTS 16384u

#define WINDOW_PARAMETERS IN(Tile, tiles), IN(TileRow, rows), TileRoom room, MeshWindow window
/* If it is `clearing`, it also gives each atom a force of zero. */
#define SPREAD_TILES_PARAMETERS                                                         \
  MOTION_PARAMETERS, GLOBAL i32 *charges, MeshShape mesh, ForcePass pass, u32 clearing, \
      OUT(float, energies), WINDOW_PARAMETERS

/* Some words of an array, and where they lie in a message. */
typedef struct MeshRun {
  u32 place, packed, length;
} MeshRun;

enum RunMove { RUNS_PACK, RUNS_UNPACK, RUNS_ADD };

/* The words of a run lie `stride` apart in the array. `shift` is added to their packed places. */
#define RUNS_PARAMETERS                                                           \
  IN(MeshRun, runs), u32 first, u32 count, u32 team, u32 stride, OUT(u32, array), \
      OUT(u32, packed), u32 shift, u32 move
