// How the CPU hands work to a kernel.
#pragma once

#include "core/integers.hpp"

namespace lockstep::kernel {

struct WorkItem {
  u32 item;
  u32 replica;
};

/// What one thread does of a launch.
struct WorkRange {
  u32 begin;
  u32 end;
  u32 replica;
};

/// Says what the next two functions give on the calling thread.
void set_thread(u32 number, bool alone);
/// The index of the calling thread within its launch.
u32 thread_number();
/// Whether the launch has no other. That does not change within a kernel.
[[gnu::const]] bool only_thread();

}  // namespace lockstep::kernel
