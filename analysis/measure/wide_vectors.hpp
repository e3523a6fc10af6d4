#pragma once

// A function with this is compiled for wider vectors too, and the processor picks at start-up.
#ifdef __x86_64__
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif
