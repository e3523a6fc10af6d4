/* The kernels for molecules that are the same on every device, each file after those that it uses.
 */

// clang-format off
#include "common/molecule_layout.h"
#include "physics/bonded.h"
#include "physics/chain.h"
#include "common/bonded.h"
#include "common/virtual_sites.h"
// clang-format on
