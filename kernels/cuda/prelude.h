/* CUDA's side of the language that kernels are written in. NVRTC runs with --fmad=false. */

typedef unsigned int u32;
typedef int i32;
typedef unsigned long long u64;
typedef long long i64;

#define FUNCTION static __device__ __forceinline__
#define KERNEL extern "C" __global__
#define GROUP_KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE)
/* For one of which a compute unit need hold only so many groups. Left alone, the assembler may
   spill registers to fit more. */
#define GROUP_KERNEL_FOR(groups) extern "C" __global__ __launch_bounds__(GROUP_SIZE, groups)
/* For one that leaves registers to others. It takes as many as it could in a group of
   REGISTER_THREADS, which its program defines. */
#define FRUGAL_GROUP_KERNEL extern "C" __global__ __launch_bounds__(REGISTER_THREADS, 1)
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define CONSTANT
#define CONSTANT_DATA static __device__
#define RESTRICT __restrict__
#define UNROLLED _Pragma("unroll")
#define UNUSED
#define ALIGNED(bytes) __align__(bytes)
#define ITEM (blockIdx.x * blockDim.x + threadIdx.x)
#define REPLICA blockIdx.y
#define GROUP blockIdx.x
#define MEMBER threadIdx.x

/* Local memory whose size the launch gives. */
#define SCRATCH_PARAMETER
#define SCRATCH_DECLARATION extern __shared__ uint4 scratch[]

/* A kernel that is named here may start before the one ahead of it has ended, which hides the time
   of its launch. It must call await_earlier_launches before it touches global memory. The host
   looks for the variable's name in the compiled code. */
#if __CUDA_ARCH__ >= 900
#define STARTS_EARLY(kernel) extern "C" __device__ u32 starts_##kernel##_early = 1u;
/* The assembler would move loads of read-only data above the wait, but not above a branch. */
FUNCTION void await_earlier_launches() {
  u32 unit;
  asm volatile("griddepcontrol.wait; mov.u32 %0, %%smid;" : "=r"(unit) : : "memory");
  if (unit == ~0u) __trap();
}
/* Once every group has called this or ended, the next such kernel starts. It then shares the device
   with this one, if it does not wait. */
FUNCTION void let_next_launch_start() { asm volatile("griddepcontrol.launch_dependents;"); }
#else
#define STARTS_EARLY(kernel)
FUNCTION void await_earlier_launches() {}
FUNCTION void let_next_launch_start() {}
#endif

#define HALF_ARITHMETIC
#if __CUDA_ARCH__ >= 700
#define BYTE_ARITHMETIC
#endif
#if __CUDA_ARCH__ >= 800
#define WARP_SUMS
#endif
#include "gpu/ptx.h"

FUNCTION u32 float_bits(float x) { return __float_as_uint(x); }
FUNCTION float float_from_bits(u32 bits) { return __uint_as_float(bits); }
FUNCTION float magnitude(float x) { return fabsf(x); }
FUNCTION u32 highest_bit(u32 bits) { return 31u - __clz(bits); }
/* Shifts bits left, and the top bit of `next` in behind them. */
FUNCTION u32 shifted_in(u32 bits, u32 next) { return __funnelshift_l(next, bits, 1); }
FUNCTION u32 bits_set(u32 bits) { return __popc(bits); }
FUNCTION i32 round_to_i32(float x) { return __float2int_rn(x); }
FUNCTION i64 round_to_i64(float x) { return __float2ll_rn(x); }

FUNCTION void group_barrier() { __syncthreads(); }
FUNCTION void global_barrier() { __syncthreads(); }

FUNCTION u32 atomic_next(u32* address) { return atomicAdd(address, 1u); }
FUNCTION void atomic_add_word(u32* address, u32 value) { atomicAdd(address, value); }
FUNCTION u32 atomic_add_local(u32* address, u32 value) { return atomicAdd(address, value); }
FUNCTION void atomic_raise_local(u32* address, u32 value) { atomicMax(address, value); }
FUNCTION void atomic_or_local(u32* address, u32 bits) { atomicOr(address, bits); }
FUNCTION u32 atomic_lower(u32* address, u32 value) { return atomicMin(address, value); }
FUNCTION void atomic_raise(u32* address, u32 value) { atomicMax(address, value); }
FUNCTION void accumulate(i64* address, i64 value) { atomicAdd((u64*)address, (u64)value); }

#include "gpu/common.h"
