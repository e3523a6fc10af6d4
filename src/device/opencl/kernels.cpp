#include "device/opencl/kernels.hpp"

#include <algorithm>

namespace lockstep::opencl {
namespace {

// Of 48 kB, the rest is for what a kernel declares itself.
constexpr u32 most_dynamic_scratch = 44 << 10;

/// Returns the size to compile in, which is rounded up so that few are needed. A compute unit has
/// its local memory in steps of 32 kB, and a size just above a step leaves room for other launches.
u32 fixed_scratch_for(Grid grid) {
  if (grid.unit_scratch == 0) return round_up(grid.scratch, 4u << 10);
  return round_up(grid.scratch - (6 << 10), 32u << 10) + (6 << 10);
}

}  // namespace

// A kernel that is compiled for large groups runs in them on NVIDIA's GPUs, though their driver
// names 256 as the limit for any. Its local memory is known only at the launch.
EntryPoint Kernels::load(const Program& program, const std::string& name) {
  Source& source = sources_.try_emplace({program, name}, Source{program}).first->second;
  std::size_t largest = largest_group_;
  if (!roomy_) {
    largest = std::min(
        largest, value_of<std::size_t>(loader().kernel_info, compiled(source, name, 0).handle.get(),
                                       device_, CL_KERNEL_WORK_GROUP_SIZE));
  }
  return {&source, static_cast<u32>(largest), name};
}

Kernels::Compiled& Kernels::compiled(Source& source, const std::string& name, u32 fixed_scratch) {
  if (const auto known = source.by_fixed_scratch.find(fixed_scratch);
      known != source.by_fixed_scratch.end())
    return known->second;
  Program program = source.program;
  if (fixed_scratch > 0) program.defines["FIXED_SCRATCH"] = std::to_string(fixed_scratch);
  if (!programs_.contains(program)) programs_.emplace(program, compiler_.build(program));
  cl_program built = programs_.at(program).get();
  cl_int status = CL_SUCCESS;
  Compiled kernel = {
      {loader().create_kernel(built, name.c_str(), &status), loader().release_kernel}};
  check(status, "finding a kernel");
  // Each buffer adds to the cost of a launch, unless it is null.
  for (const cl_uint n : compiler_.unread_buffers(built, name)) {
    check(loader().set_argument(kernel.handle.get(), n, sizeof(cl_mem), nullptr),
          "passing an argument");
    kernel.unread.set(n);
  }
  return source.by_fixed_scratch.emplace(fixed_scratch, std::move(kernel)).first->second;
}

cl_kernel Kernels::prepare(const EntryPoint& entry, Grid grid,
                           std::span<const Argument> arguments) {
  const bool fixed = roomy_ && grid.scratch > most_dynamic_scratch;
  Compiled& kernel = compiled(*static_cast<Source*>(entry.handle), entry.name,
                              fixed ? fixed_scratch_for(grid) : 0);
  cl_kernel handle = kernel.handle.get();
  if (grid.scratch > 0 && !fixed)
    check(loader().set_argument(handle, arguments.size(), grid.scratch, nullptr),
          "reserving local memory");
  // Few arguments change from one step to the next, and small systems feel each call.
  kernel.passed.resize(arguments.size());
  for (cl_uint i = 0; i < arguments.size(); ++i) {
    if (kernel.unread[i] || std::ranges::equal(kernel.passed[i], arguments[i])) continue;
    check(loader().set_argument(handle, i, arguments[i].size(), arguments[i].data()),
          "passing an argument");
    kernel.passed[i].assign(arguments[i].begin(), arguments[i].end());
  }
  return handle;
}

void Kernels::forget_arguments() {
  for (auto& [key, source] : sources_) {
    for (auto& [bytes, kernel] : source.by_fixed_scratch) kernel.passed.clear();
  }
}

}  // namespace lockstep::opencl
