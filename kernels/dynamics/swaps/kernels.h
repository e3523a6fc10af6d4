// clang-format off
#include "dynamics/library.h"
#include "dynamics/swaps/trade.h"
// clang-format on
