#pragma once

#include "cpu/language.hpp"
#include "device/kernel.hpp"

namespace lockstep {

/// The kernels for forces that are the same on every device.
inline Program force_program() { return {"forces/kernels.h", {}}; }

/// The kernel for a list with a row for each atom. CUDA and OpenCL each have their own.
Program pair_program(Backend backend, kernel::PairForm form, u32 threads_per_atom, u32 group_size);

/// The kernels for a list by tiles, which CUDA and OpenCL share. They are compiled for the
/// screening, if one is given.
Program tile_program(kernel::PairForm form, u32 threads_per_atom, u32 group_size,
                     const kernel::Screening* screening = nullptr);

/// A group of `tile_steps` has so few registers that a compute unit holds this many threads.
constexpr u32 stepping_threads = 1024;
Program tile_steps_program(kernel::PairForm form, u32 threads_per_atom, u32 group_size);

}  // namespace lockstep
