/* Instructions of NVIDIA's GPUs, for CUDA and for NVIDIA's OpenCL. */

#if defined(PAIR_POTENTIAL) || defined(SCREENING_TERMS)
#define ONE_POTENTIAL
#endif

/* The hardware's estimate and one Newton step: correctly rounded, as a test of every mantissa
   shows, and without the range checks of rcp.rn. */
FUNCTION float reciprocal(float x) {
  float y;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  return fma(y, fma(-x, y, 1.0f), y);
}

/* Likewise. */
FUNCTION float square_root(float x) {
  float y;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
  const float root = x * y;
  return fma(fma(-root, root, x), 0.5f * y, root);
}

/* One 16-byte load, through the cache, of data that this launch does not write. The compiler may
   take it out of a loop and out of a branch, so the address must be valid on every path. */
FUNCTION uint4 load_cached(GLOBAL const uint4* address) {
  u32 x, y, z, w;
  asm("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
      : "l"(address));
  return make_uint4(x, y, z, w);
}

/* The same, but the compiler does not put it off until its result is needed. */
FUNCTION uint4 load_now(GLOBAL const uint4* address) {
  u32 x, y, z, w;
  asm volatile("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
               : "l"(address));
  return make_uint4(x, y, z, w);
}

#ifdef ONE_POTENTIAL
/* As load_cached, for one float. */
FUNCTION float load_fixed(GLOBAL const float* address) {
  float value;
  asm("ld.global.nc.f32 %0, [%1];" : "=f"(value) : "l"(address));
  return value;
}
#endif

/* Sixteen bytes that are read once, and should be the first to leave the cache. */
FUNCTION uint4 load_streamed(GLOBAL const uint4* address) {
  u32 x, y, z, w;
  asm volatile("ld.global.cs.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
               : "l"(address));
  return make_uint4(x, y, z, w);
}

FUNCTION uint2 load_streamed_pair(GLOBAL const uint2* address) {
  uint2 words;
  u32 x, y;
  asm volatile("ld.global.cs.nc.v2.u32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "l"(address));
  words.x = x;
  words.y = y;
  return words;
}

/* Eight bytes that should not push other data out of the cache. */
FUNCTION void store_streamed_pair(GLOBAL uint2* address, uint2 words) {
  asm volatile("st.global.cs.v2.u32 [%0], {%1, %2};" : : "l"(address), "r"(words.x), "r"(words.y));
}

/* Asks for a line to be brought into the L2 cache, and does not wait. */
FUNCTION void fetch_ahead(GLOBAL const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

#ifdef MANY_STEPS
/* Returns what was there. A thread that acquires the result sees all that this group has written.
 */
FUNCTION u32 add_and_release(GLOBAL u32* address, u32 value) {
  asm volatile("atom.release.gpu.global.add.u32 %0, [%1], %0;"
               : "+r"(value)
               : "l"(address)
               : "memory");
  return value;
}

FUNCTION u32 load_and_acquire(GLOBAL const u32* address) {
  u32 value;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(address) : "memory");
  return value;
}

FUNCTION void end_launch_with_error(void) { asm volatile("trap;"); }

/* Such a program reads positions that it has written, so no array is read as constant. */
#undef RESTRICT
#define RESTRICT
#endif

#ifdef HALF_ARITHMETIC
FUNCTION unsigned short half_bits(float x) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}

/* Each word is two half-precision numbers. The result has the signs of |p - q|^2 - p.w - q.w for
   the low ones in bit 15 and for the high ones in bit 31. */
FUNCTION u32 half_excess(uint4 p, uint4 q) {
  u32 excess;
  asm("{\n"
      ".reg .b32 x, y, z, e;\n"
      "sub.f16x2 x, %1, %5; sub.f16x2 y, %2, %6; sub.f16x2 z, %3, %7;\n"
      "add.f16x2 e, %4, %8; neg.f16x2 e, e;\n"
      "fma.rn.f16x2 e, x, x, e; fma.rn.f16x2 e, y, y, e; fma.rn.f16x2 %0, z, z, e;\n"
      "}"
      : "=r"(excess)
      : "r"(p.x), "r"(p.y), "r"(p.z), "r"(p.w), "r"(q.x), "r"(q.y), "r"(q.z), "r"(q.w));
  return excess;
}
#endif

#ifdef BYTE_ARITHMETIC
/* Each byte of the result is the distance between those of a and b. */
FUNCTION u32 byte_gaps(u32 a, u32 b) {
  u32 gaps;
  asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(gaps) : "r"(a), "r"(b), "r"(0u));
  return gaps;
}

FUNCTION u32 plus_byte_products(u32 sum, u32 a, u32 b) {
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}
#endif

#ifdef WARP_SUMS
/* A bit for each thread of the warp that is here at the same time. */
FUNCTION u32 lanes_present(void) {
  u32 lanes;
  asm volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

FUNCTION bool is_first_of(u32 lanes) {
  u32 earlier;
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(earlier));
  return (lanes & earlier) == 0u;
}

/* The instruction adds 32 bits, so it takes pieces that leave room for 32 terms. */
FUNCTION i64 sum_over(u32 lanes, i64 value) {
  u64 sum = 0u;
#pragma unroll
  for (u32 shift = 0u; shift < 64u; shift += 22u) {
    u32 piece = (u32)((u64)value >> shift) & 0x3fffffu;
    asm volatile("redux.sync.add.u32 %0, %0, %1;" : "+r"(piece) : "r"(lanes));
    sum += (u64)piece << shift;
  }
  return (i64)sum;
}
#endif
