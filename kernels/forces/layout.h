/* The data of the force field that the host and the kernels share, by the rules of state/layout.h.
 */
#include "forces/pair/layout.h"
#include "forces/three_body/layout.h"

/* With CAP_FORCES, a term beyond FORCE_CAP is compressed, so that one of FORCE_CEILING or more
   stays under CAPPED_FORCE_LIMIT. A narrow sum is never exact with such a term in it. */
#define FORCE_CAP 0x1p44f
#define FORCE_CEILING 0x1p108f
#define CAPPED_FORCE_LIMIT 0x1p53f

/* An action that goes with TALLY: keep each atom's virial too. */
#define TALLY_STRESS 0x10000u
/* Another: only the virial's diagonal is needed, so a kernel may leave the other totals out. */
#define TALLY_DIAGONAL 0x20000u

/* Another: each atom's energy will be read. */
#define TALLY_SHARES 0x40000u

/* Two more, for a pass over only the tiles that need no ghost, and over only the others. */
#define INNER_TILES 0x80000u
#define BORDER_TILES 0x100000u

/* Another: both this launch and the one before it only add to the stored forces, atomically. */
#define BESIDE_LAST 0x200000u

/* Another, for a pass that gives no force. It sums the heat that many-body bonds carry. */
#define SUM_HEAT_FLUX 0x400000u

/* Another, for steps so short that forces may go up to WIDE_FORCE_LIMIT. */
#define WIDE_FORCES 0x800000u

/* Terms that name their atoms are cut into chunks of neighbours in the topology. */
#define CHUNK_TERMS 256u
#define CHUNK_ATOMS 264u

/* A pair force with a component of this many quanta, 2^40, stops the run. */
#define FORCE_LIMIT 1099511627776.0f
#define WIDE_FORCE_LIMIT 0x1p48f

/* One launch of one entry of the force field. */
typedef struct ForcePass {
  PairForm form;
  ListPart part;
  u32 actions;
  u32 elapsed;        /* steps since the start of the batch */
  u32 entry;          /* its index in the force field */
  u32 total_count;    /* per replica */
  u32 first_quantity; /* among a replica's totals: the first that the entry's Potential names */
  u32 fault;          /* the number of the fault that the entry has declared */
  u32 new_step;       /* 1 if these are the first forces of a step. Memory may change only then */
  float narrow_bound; /* see narrow_sum_is_exact */
  u32 coulomb_entry;  /* which has the charges' part of the energy of POTENTIAL_CHARGED */
  u32 excluding;      /* some pairs are excluded. Lists leave them out */
} ForcePass;
