/* The data that the host and the kernels share. Every struct has the same bytes in C++, CUDA and
   OpenCL C: members are 4 or 8 bytes wide, and the wide ones come first. */

/* The top 32 bits of an atom's fraction of each box vector. Forces see only these. In a system
   with charges, `species` has the charge above the species: see charge_of. */
typedef struct ALIGNED(16) Position {
  u32 x, y, z;
  u32 species;
} Position;

/* The low 32 bits of those fractions, and the atom's permanent id. */
typedef struct ALIGNED(16) FinePosition {
  u32 x, y, z;
  u32 id;
} FinePosition;

/* Where an atom was at the last list build, and how far it may go before the list is stale. The
   last bit of that is set for a ghost of another rank's atom. */
typedef struct ALIGNED(16) ReferencePosition {
  u32 x, y, z;
  float displacement_limit;
} ReferencePosition;

/* A ghost's mass is negated, and its velocity is that of the last list build. */
typedef struct ALIGNED(16) Velocity {
  float x, y, z;
  float mass;
} Velocity;

/* Whole box vectors between the wrapped position and the true one. */
typedef struct Image {
  i32 x, y, z;
} Image;

/* All that there is to an atom, on its way between ranks. */
typedef struct ALIGNED(16) PackedAtom {
  Position position;
  FinePosition fine;
  Velocity velocity;
  Image image;
  u32 unused;
} PackedAtom;

/* What a rank needs of another's atom: its Position, its id and its Velocity. */
typedef struct PackedGhost {
  u32 x, y, z, species, id;
  float vx, vy, vz, mass;
} PackedGhost;

/* The fractions from `first` to `first + extent`, both included, around the box. */
typedef struct SubdomainAxis {
  u32 first, extent;
} SubdomainAxis;

typedef struct Subdomain {
  SubdomainAxis x, y, z;
} Subdomain;

/* What all ranks compute alike, such as the heat of a thermostat, counts only on the first. */
enum Role { ROLE_ALONE, ROLE_FIRST, ROLE_OTHER };

/* In force quanta. */
typedef struct Force {
  i64 x, y, z;
} Force;

/* An upper triangular matrix: the box, whose columns are its vectors, or its inverse. */
typedef struct BoxMatrix {
  float xx, yy, zz, xy, xz, yz;
} BoxMatrix;

/* The cells along one box vector. The box is `fold` laps of `cells` cells, and the laps share their
   cells, so that empty space costs no memory. `reach` is the list radius in 2^-32 of a lap. */
typedef struct CellAxis {
  u32 cells, fold, reach;
} CellAxis;

typedef struct CellGrid {
  CellAxis x, y, z;
} CellGrid;

/* Tiles are bricks of cells. Along one axis: how many there are in a lap, the cells of each, and
   the cells within reach on either side of it. */
typedef struct TileAxis {
  u32 tiles, cells, margin;
  float half_width; /* of the box around a tile, along this Cartesian axis, in the unit of `cell` */
} TileAxis;

typedef struct TileGrid {
  TileAxis x, y, z;
  /* Length per cell, in a unit that makes the most of half precision, as is all below. */
  BoxMatrix cell;
  /* Two atoms are listed within the root of the sum of their shares. An atom's share is slack +
     (cutoff + limit_factor * its displacement limit)^2 / 2. All three leave room for rounding. */
  float cutoff, limit_factor, slack;
} TileGrid;

#define NEVER 0xffffffffu

/* Only the few atoms past this part of the allowed square of displacement report theirs. */
#define REPORTED_DISPLACEMENT2 0.5f

/* The host numbers the faults that modules declare, and hands each kernel the number that it may
   report. These two can arise in any run, so their numbers are fixed. */
enum CommonFault { FAULT_SPEED, FAULT_PAIR_FORCE };
#define MOST_FAULTS 12u

/* What went wrong in a batch, and when. Times are steps since the start of the batch, or NEVER. */
typedef struct Flags {
  u32 stale_at;              /* forces came from a list that an atom had outrun */
  u32 full_at;               /* a list did not fit */
  u32 thin_at;               /* a rank lacked a ghost of a bonded partner. It goes with `full_at` */
  u32 strained_at;           /* the box was no longer larger than the list's */
  u32 refit_at;              /* the host must refit the box, once that step is finished */
  u32 fault_at;              /* a fault has stopped the run */
  u32 culprits[MOST_FAULTS]; /* of each fault, the lowest that was reported, or NEVER */
  /* The bits of a float, which order as integers: a displacement over its limit, squared. */
  u32 peak_displacement2;

  /* These are each rank's own. */
  u32 longest_list;                                   /* among those that did not fit */
  u32 largest_halo;                                   /* likewise */
  u32 longest_row;                                    /* of a list by atoms that did not fit */
  u32 most_tile_atoms, most_triples, most_candidates; /* of a block of triples that did not fit */
  u32 widest_triple; /* the bits of a radius that was beyond the room */
  u32 most_bonds;    /* of an atom that had no room for them */
  u32 last_capped;   /* 1 + the last time at which a force was capped, or 0 */
} Flags;

/* The record of one replica. */
typedef struct Replica {
  u64 first_step; /* of the batch */
  u64 seed;
  u32 atoms;            /* on this device, ghosts included */
  u32 first_slot;       /* where its atoms start in the per-atom arrays */
  u32 first_cell;       /* where its cells start in the per-cell arrays */
  BoxMatrix box;        /* length per 2^-32 of a box vector */
  BoxMatrix list_box;   /* the same for building a list and checking its age: see changing_box.h */
  BoxMatrix drift;      /* 2^-64 of a box vector per unit of velocity, in half a timestep */
  float kick;           /* momentum per force quantum, in half a timestep */
  float damping;        /* 1 - exp(-timestep / tau), or 0 with no thermostat */
  float noise_variance; /* (1 - exp(-2 timestep / tau)) kT, in mass times velocity squared */
  float kinetic_scale;  /* energy quanta per mass times velocity squared */
  float energy_scale;   /* energy quanta per force quantum times length */
  CellGrid grid;
  TileGrid tiling;
  float list_radius2;
  /* An atom's displacement limit is the least plus its speed times a time, but no more than the
     most. For an atom that is heavier than `light_mass`, the least is smaller. */
  float least_displacement_limit, limit_time, most_displacement_limit, light_mass;
  u32 role;
  Flags flags;
} Replica;

/* What a launch does. */
enum Action {
  FINISH_STEP = 1, /* the second half-kick of the step that led here */
  BEGIN_STEP = 2,  /* the first half-kick and the drift of the next */
  ADD_FORCE = 4,   /* an earlier launch left a part of the force */
  TALLY = 8,       /* sum energy and virial */
  ALL_PAIRS = 16,  /* there is no list */
  CAP_FORCES = 32, /* a term that is too large is cut down, and does not stop the run */
  RESCALE = 1024   /* apply the last coupling to the velocities */
};

/* The totals of a replica: two symmetric tensors in the order of BoxMatrix, the heat flux, and an
   energy for each entry of the force field. Each is two words, which count 2^32 quanta and single
   quanta. */
enum Total { TOTAL_KINETIC = 0, TOTAL_VIRIAL = 6, TOTAL_HEAT_FLUX = 12, TOTAL_ENERGY = 15 };

/* Each word is spread over this many counters, so that few additions meet. */
#define TALLY_STRIPES 256u

/* The part of the neighbour list that one buffer holds: the rows of some atoms of every replica. */
typedef struct ListPart {
  u32 first_atom;
  u32 rows;        /* per replica; a multiple of 32 */
  u32 capacity;    /* entries per row; a multiple of 4 */
  float shortfall; /* how much less than the list radius these rows reach */
} ListPart;

/* A tile's halo is the atoms in it and within reach of it. Lists name them by 16 bits: the offset
   of a Position in local memory. */
#define MOST_HALO_ATOMS 4096u

typedef struct ALIGNED(16) Tile {
  u32 first_row; /* a multiple of 32 */
  u32 atoms;
  u32 halo_atoms;
  u32 bordering; /* 1 if its halo has a ghost */
} Tile;

/* One atom of a tile. */
typedef struct ALIGNED(8) TileRow {
  u32 slot;
  u32 length_and_offset; /* of its list, times 2^16; and its own place in the halo */
} TileRow;

/* The room that the tiled list has, for each replica. */
typedef struct TileRoom {
  u32 tiles;
  u32 rows;       /* a multiple of 32 */
  u32 capacity;   /* entries per row; a multiple of 4 */
  u32 halo_atoms; /* per tile */
  u32 candidates; /* per tile: the atoms of the cells within reach, or 0 if all of them are kept */
} TileRoom;

/* What the tiled list's build keeps in local memory for each row of cells along x in a halo. Slots
   run on past the row's ends, where they stand for its periodic images. */
typedef struct ALIGNED(16) HaloRow {
  u32 first_index; /* among the candidates */
  u32 first_atom;  /* of the tile's own */
  i32 first_slot;  /* from `begin` */
  u32 begin, end;  /* the slots of the whole row */
  u32 first_cell;
  u32 atoms;   /* that are candidates */
  u32 y_and_z; /* which row of the halo it is, 16 bits each */
} HaloRow;
