// C++'s side of the language that kernels are written in: its types and keywords.
#pragma once

#include <atomic>
#include <bit>

#include "cpu/work.hpp"

#define FUNCTION [[maybe_unused]] static inline __attribute__((always_inline))
#define KERNEL FUNCTION
#define GLOBAL
#define LOCAL
#define RESTRICT __restrict__
#define UNROLLED
#define ROLLED
#define UNUSED [[maybe_unused]]
#define ALIGNED(bytes) alignas(bytes)
#define WORK_ITEM [[maybe_unused]] WorkItem work,
#define ITEM work.item
#define REPLICA work.replica
#define LIST_SLICE 1u

namespace lockstep::kernel {

// clang-format off
#include "state/layout.h"
#include "state/parameters.h"
#include "forces/layout.h"
#include "forces/parameters.h"
// clang-format on

}  // namespace lockstep::kernel
