/* The kernels before and after the build of the list of triples. They have small groups. */
// clang-format off
#include "neighbor/triples/layout.h"
#include "neighbor/triples/gpu/cell_range.h"
#include "neighbor/triples/gpu/find.h"
#include "neighbor/triples/gpu/tiles.h"
#include "neighbor/triples/gpu/shares.h"
// clang-format on
