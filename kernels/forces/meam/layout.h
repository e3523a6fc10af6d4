/* What the host shares with the kernels of the modified embedded-atom method. Energies are in force
   quanta times length. */

/* The forms of G, by which the angular densities scale the spherical one. */
enum MeamForm { MEAM_SMOOTHED_ROOT, MEAM_EXPONENTIAL, MEAM_LOGISTIC, MEAM_SIGNED_ROOT };

typedef struct ALIGNED(16) MeamElement {
  float strength;           /* A E_c */
  float negative_slope;     /* of the embedding energy, at negative densities */
  float inverse_background; /* of the density in the reference structure */
  u32 form;
  /* With mixture_ref_t, the background has a further factor G of the mean t's times these. */
  float shapes[3];
  u32 mixes;
} MeamElement;

/* For an atom of one element and a neighbour of another. The neighbour gives the density of degree
   l the term amplitude exp(-decay (r - r_e)). Each t is the ratio of two sums over the neighbours,
   of their spherical terms times a numerator or a denominator. */
typedef struct ALIGNED(16) MeamPair {
  float amplitudes[4], decays[4];
  float numerators[3], distance; /* r_e */
  float denominators[3];
  u32 first_cubic; /* of half the pair function */
} MeamPair;

/* For a pair of elements, and the element of an atom that screens it. */
typedef struct ALIGNED(16) MeamScreen {
  float least, most, inverse_width, unused; /* C_min, C_max and 1 / (C_max - C_min) */
} MeamScreen;

typedef struct MeamSettings {
  float cutoff, inverse_fade;    /* r_c, and the reciprocal of the width over which bonds fade */
  float table_scale, table_last; /* as place_in_table takes them */
  /* Below the switch, the smoothed root is exp(offset) (switch / Gamma)^power. */
  float root_switch, root_power, root_offset;
} MeamSettings;

#define MEAM_PARAMETERS                                                                           \
  IN(MeamElement, meam_elements), IN(MeamPair, pairs), IN(MeamScreen, screens), IN(Cubic, table), \
      UNUSED MeamSettings settings
#define MEAM_ARGUMENTS meam_elements, pairs, screens, table, settings
