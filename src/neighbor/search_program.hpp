#pragma once

#include "device/kernel.hpp"

namespace lockstep {

constexpr u32 search_group_size = 256;

/// The program of a GPU's kernels for sorting atoms and listing their neighbours.
Program search_program(Backend backend, u32 tilted, u32 group_size, bool trimmed = false,
                       bool excluding = false, u32 shares = 0);

}  // namespace lockstep
