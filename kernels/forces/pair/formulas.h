/* The formulas on `real`, which is a float or a vector of them. They select and do not branch,
   except on the structure of the force field, which is the same in every lane. */

// clang-format off
#include "math/geometry.h"
#include "math/vectors.h"
#include "math/curve.h"
#include "forces/pair/policy.h"
#include "forces/pair/pair_term.h"
#include "math/quarter_wave.h"
#include "forces/pair/styles/lennard_jones.h"
#include "forces/pair/styles/morse.h"
#include "forces/pair/styles/buckingham.h"
#include "forces/pair/styles/yukawa.h"
#include "forces/pair/styles/soft.h"
#include "forces/pair/styles/zbl.h"
#include "forces/pair/styles/tabulated.h"
#include "forces/eam/embedded_atom.h"
#include "forces/coulomb/screening.h"
#include "forces/pair/truncation.h"
#include "forces/pair/pair_potentials.h"
// clang-format on
