#include "cpu/work.hpp"

namespace lockstep::kernel {
namespace {

thread_local u32 own_number = 0;
thread_local bool works_alone = false;

}  // namespace

void set_thread(u32 number, bool alone) {
  own_number = number;
  works_alone = alone;
}

u32 thread_number() { return own_number; }

bool only_thread() { return works_alone; }

}  // namespace lockstep::kernel
