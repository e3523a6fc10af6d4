#include <omp.h>

#include "cpu/language.hpp"

namespace lockstep::kernel {

u32 thread_number() { return static_cast<u32>(omp_get_thread_num()); }

}  // namespace lockstep::kernel
