/* What follows a GPU's prelude in every program. */

#define WORK_ITEM
#define LIST_SLICE 32u
#define ROLLED _Pragma("unroll 1")

FUNCTION u32 stripe_of(u32 atom) { return atom; }

// clang-format off
#include "state/layout.h"
#include "state/parameters.h"
#include "forces/layout.h"
#include "forces/parameters.h"
// clang-format on

#ifdef ONE_POTENTIAL
FUNCTION Cubic load_cubic(GLOBAL const Cubic* address) {
  const uint4 words = load_cached((GLOBAL const uint4*)address);
  const Cubic cubic = {float_from_bits(words.x), float_from_bits(words.y), float_from_bits(words.z),
                       float_from_bits(words.w)};
  return cubic;
}
#else
/* A program for every potential has the tables of only one, so these loads must stay in their
   branches. */
FUNCTION float load_fixed(GLOBAL const float* address) { return *address; }
FUNCTION Cubic load_cubic(GLOBAL const Cubic* address) { return *address; }
#endif

/* Whoever makes the low word wrap carries one. The sum is right after the next barrier. */
FUNCTION void accumulate_local(LOCAL i64* address, i64 value) {
  LOCAL u32* words = (LOCAL u32*)address;
  const u32 low = (u32)value;
  const u32 high = (u32)((u64)value >> 32) + (atomic_add_local(words, low) + low < low ? 1u : 0u);
  if (high != 0u) atomic_add_local(words + 1, high);
}

// clang-format off
#include "math/primitives.h"
#include "library.h"
// clang-format on

FUNCTION Position position_from(uint4 words) {
  const Position position = {words.x, words.y, words.z, words.w};
  return position;
}

FUNCTION Position load_position(GLOBAL const Position* address) {
  return position_from(load_cached((GLOBAL const uint4*)address));
}

typedef struct GroupScan {
  u32 before, total;
} GroupScan;
