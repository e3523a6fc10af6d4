/* C++'s side of the functions that kernels use, and the kernels' library on top of them. This is
   included inside a namespace, once for the host and once for each instruction set. */

FUNCTION float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
FUNCTION float reciprocal(float x) { return 1.0f / x; }
FUNCTION float square_root(float x) { return __builtin_sqrtf(x); }
FUNCTION u32 float_bits(float x) { return std::bit_cast<u32>(x); }
FUNCTION float float_from_bits(u32 bits) { return std::bit_cast<float>(bits); }
FUNCTION float magnitude(float x) { return __builtin_fabsf(x); }
FUNCTION u32 highest_bit(u32 bits) { return 31u - static_cast<u32>(std::countl_zero(bits)); }
FUNCTION i32 round_to_i32(float x) { return static_cast<i32>(__builtin_lrintf(x)); }
FUNCTION i64 round_to_i64(float x) { return __builtin_llrintf(x); }

FUNCTION float load_fixed(const float* address) { return *address; }
FUNCTION Cubic load_cubic(const Cubic* address) { return *address; }

#define STARTS_EARLY(kernel)
FUNCTION void await_earlier_launches() {}
FUNCTION void let_next_launch_start() {}
FUNCTION void begin_adding(ForcePass /*pass*/) {}
FUNCTION void end_adding() {}
FUNCTION void global_barrier() {}
FUNCTION void fetch_ahead(UNUSED const void* address) {}

/* An atomic addition waits for all earlier stores, so a lone thread does without. */
FUNCTION u32 atomic_next(u32* address) {
  if (only_thread()) return (*address)++;
  return std::atomic_ref(*address).fetch_add(1u, std::memory_order_relaxed);
}

FUNCTION u32 atomic_lower(u32* address, u32 value) {
  const std::atomic_ref counter(*address);
  u32 seen = counter.load(std::memory_order_relaxed);
  while (value < seen && !counter.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
  return seen;
}

FUNCTION void atomic_raise(u32* address, u32 value) {
  const std::atomic_ref counter(*address);
  u32 seen = counter.load(std::memory_order_relaxed);
  while (value > seen && !counter.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
}

FUNCTION void atomic_add_word(u32* address, u32 value) {
  if (only_thread()) {
    *address += value;
    return;
  }
  std::atomic_ref(*address).fetch_add(value, std::memory_order_relaxed);
}

FUNCTION void accumulate(i64* address, i64 value) {
  if (only_thread()) {
    *address = static_cast<i64>(static_cast<u64>(*address) + static_cast<u64>(value));
    return;
  }
  std::atomic_ref(*address).fetch_add(value, std::memory_order_relaxed);
}

FUNCTION void accumulate_local(i64* address, i64 value) { *address += value; }

/* A cache line of counters for each thread. */
FUNCTION u32 stripe_of(u32 /*atom*/) { return thread_number() * 8u; }

// clang-format off
#include "math/primitives.h"
#include "library.h"
#include "kernels.h"
#include "forces/kernels.h"
// clang-format on
