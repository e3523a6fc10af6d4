/* The formulas on `real`, which is a float or a vector of them. They select and do not branch,
   except on the structure of the force field, which is the same in every lane. */

// clang-format off
#include "physics/geometry.h"
#include "physics/vectors.h"
#include "physics/pair_term.h"
#include "physics/quarter_wave.h"
#include "physics/lennard_jones.h"
#include "physics/morse.h"
#include "physics/buckingham.h"
#include "physics/yukawa.h"
#include "physics/soft.h"
#include "physics/tabulated.h"
#include "physics/embedded_atom.h"
#include "physics/coulomb.h"
#include "physics/truncation.h"
#include "physics/pair_potentials.h"
// clang-format on
