/* A GPU's program is specialised by ROW_ROOM. */

#define PRIVATE_ARRAY(type, name, count) type name[count]

// clang-format off
#include "forces/learned/layout.h"
#include "forces/learned/rows.h"
// clang-format on
