/* What the host shares with the kernels of Vashishta's potential. Energies are in force quanta
   times length. */

/* For an atom of one element and a neighbour of another. Its energies are halved, since the
   neighbour repeats them. */
typedef struct ALIGNED(16) VashishtaPair {
  float steric, eta, coulomb, coulomb_decay;      /* H, eta, Z_i Z_j e^2, 1 / lambda1 */
  float dipole, dipole_decay, dispersion, cutoff; /* D, 1 / lambda4, W, r_c */
  float end_value, end_slope;                     /* of the pair term, at r_c */
  float gamma, angle_cutoff;                      /* the second is r_0 */
} VashishtaPair;

/* For an atom and two neighbours. */
typedef struct ALIGNED(16) VashishtaAngle {
  float strength, saturation, cosine, unused; /* B, C and cos(theta_0) */
} VashishtaAngle;

#define VASHISHTA_PARAMETERS IN(VashishtaPair, pairs), IN(VashishtaAngle, angles)
#define VASHISHTA_ARGUMENTS pairs, angles
