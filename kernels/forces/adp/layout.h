/* What the host shares with the kernels of the angular-dependent potential. Energies are in force
   quanta times length. */

/* The cubics of one interval of distance, for an atom of one element and a neighbour of another. */
enum AdpFunction {
  ADP_DENSITY,
  ADP_DIPOLE,     /* u */
  ADP_QUADRUPOLE, /* w */
  ADP_PAIR,       /* r phi / 2 */
  ADP_FUNCTIONS
};

/* Scales and lasts are as place_in_table takes them. The table has the embedding function of each
   element, and then the functions of each pair. */
typedef struct AdpGrids {
  float distance_scale, distance_last, density_scale, density_last;
  float most_density; /* The embedding functions are straight lines from here on. */
  float energy_scale; /* It converts the square of a multipole. */
  u32 embedding_cubics, pair_cubics;
} AdpGrids;

#define ADP_PARAMETERS IN(Cubic, table), UNUSED AdpGrids grids
#define ADP_ARGUMENTS table, grids
