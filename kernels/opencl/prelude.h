/* OpenCL's side of the language that kernels are written in. It needs OpenCL 1.2 and no extension.
   The host defines what else the device has: PTX, HALF_ARITHMETIC, BYTE_ARITHMETIC, WARP_SUMS,
   ROUNDED_DIVISION and LONG_ATOMICS. */

#pragma OPENCL FP_CONTRACT OFF

typedef uint u32;
typedef int i32;
typedef ulong u64;
typedef long i64;

#define FUNCTION static inline __attribute__((always_inline))
#define KERNEL __kernel
#define GROUP_KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#define GROUP_KERNEL_FOR(groups) GROUP_KERNEL
#ifdef PTX
/* The host limits its registers by an option, which a required size of the group would override. */
#define FRUGAL_GROUP_KERNEL __kernel
#else
#define FRUGAL_GROUP_KERNEL GROUP_KERNEL
#endif
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define CONSTANT __constant
#define CONSTANT_DATA __constant
#define UNUSED
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define ITEM ((u32)get_global_id(0))
#define REPLICA ((u32)get_global_id(1))
#define GROUP ((u32)get_group_id(0))
#define MEMBER ((u32)get_local_id(0))

/* Local memory whose size the launch gives. */
#ifdef FIXED_SCRATCH
/* NVIDIA's driver gives over 48 kB only to an array whose size is compiled in. */
#define SCRATCH_PARAMETER
#define SCRATCH_DECLARATION __local uint4 scratch[FIXED_SCRATCH / 16]
#else
#define SCRATCH_PARAMETER , __local uint4* scratch
#define SCRATCH_DECLARATION
#endif

#define STARTS_EARLY(kernel)
FUNCTION void await_earlier_launches(void) {}
FUNCTION void let_next_launch_start(void) {}

FUNCTION uint2 make_uint2(u32 x, u32 y) { return (uint2)(x, y); }
FUNCTION uint4 make_uint4(u32 x, u32 y, u32 z, u32 w) { return (uint4)(x, y, z, w); }

#ifdef PTX
#define RESTRICT restrict
#define UNROLLED _Pragma("unroll")
#include "gpu/ptx.h"
#else
#define RESTRICT /* Oclgrind cannot run an inlined function with restrict parameters. */
#define UNROLLED
FUNCTION uint4 load_cached(GLOBAL const uint4* address) { return *address; }
FUNCTION uint4 load_now(GLOBAL const uint4* address) { return *address; }
FUNCTION uint4 load_streamed(GLOBAL const uint4* address) { return *address; }
FUNCTION uint2 load_streamed_pair(GLOBAL const uint2* address) { return *address; }
FUNCTION void store_streamed_pair(GLOBAL uint2* address, uint2 words) { *address = words; }
FUNCTION void fetch_ahead(GLOBAL const void* address) {}
#ifdef ROUNDED_DIVISION
FUNCTION float reciprocal(float x) { return 1.0f / x; }
FUNCTION float square_root(float x) { return sqrt(x); }
#else
#define NEWTON_ROUNDING
#endif
#endif

#ifndef HALF_ARITHMETIC
/* As in gpu/ptx.h, but the 16 bits are fixed point, which is no less exact for values under 8 and
   needs nothing of the device. */
FUNCTION unsigned short half_bits(float x) { return (unsigned short)convert_int_rte(x * 4096.0f); }

FUNCTION float2 halves(u32 bits) {
  return (float2)((float)(i32)(bits << 16), (float)(i32)(bits & 0xffff0000u)) * 0x1p-28f;
}

FUNCTION u32 half_excess(uint4 p, uint4 q) {
  const float2 x = halves(p.x) - halves(q.x);
  const float2 y = halves(p.y) - halves(q.y);
  const float2 z = halves(p.z) - halves(q.z);
  const uint2 excess = as_uint2(x * x + y * y + z * z - halves(p.w) - halves(q.w));
  return excess.x >> 16 | (excess.y & 0x80000000u);
}
#endif

FUNCTION u32 float_bits(float x) { return as_uint(x); }
FUNCTION float float_from_bits(u32 bits) { return as_float(bits); }
FUNCTION float magnitude(float x) { return fabs(x); }
FUNCTION u32 highest_bit(u32 bits) { return 31u - clz(bits); }
/* Shifts bits left, and the top bit of `next` in behind them. */
FUNCTION u32 shifted_in(u32 bits, u32 next) { return (u32)((upsample(bits, next) << 1) >> 32); }
FUNCTION u32 bits_set(u32 bits) { return popcount(bits); }
FUNCTION i32 round_to_i32(float x) { return convert_int_rte(x); }
FUNCTION i64 round_to_i64(float x) { return convert_long_rte(x); }

FUNCTION void group_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }
/* Orders the accesses of a group to global memory. */
FUNCTION void global_barrier(void) { barrier(CLK_GLOBAL_MEM_FENCE); }

FUNCTION u32 atomic_next(GLOBAL u32* address) { return atomic_inc(address); }
FUNCTION void atomic_add_word(GLOBAL u32* address, u32 value) { atomic_add(address, value); }
FUNCTION u32 atomic_add_local(LOCAL u32* address, u32 value) { return atomic_add(address, value); }
FUNCTION void atomic_raise_local(LOCAL u32* address, u32 value) { atomic_max(address, value); }
FUNCTION void atomic_or_local(LOCAL u32* address, u32 bits) { atomic_or(address, bits); }
FUNCTION u32 atomic_lower(GLOBAL u32* address, u32 value) { return atomic_min(address, value); }
FUNCTION void atomic_raise(GLOBAL u32* address, u32 value) { atomic_max(address, value); }

#ifdef LONG_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
FUNCTION void accumulate(GLOBAL i64* address, i64 value) { atom_add(address, value); }
#else
/* Whoever makes the low word wrap carries one. The sum is right once the launch has ended. */
FUNCTION void accumulate(GLOBAL i64* address, i64 value) {
  GLOBAL u32* words = (GLOBAL u32*)address;
  const u32 low = (u32)value;
  const u32 carry = atomic_add(words, low) + low < low ? 1u : 0u;
  atomic_add(words + 1, (u32)((u64)value >> 32) + carry);
}
#endif

#include "gpu/common.h"
