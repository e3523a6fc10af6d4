// Help with the tables that the kernels of learned potentials read.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "forces/learned/host.hpp"

namespace lockstep {

/// Adds the numbers as a row, which zeros fill to a whole number of Cubics.
void add_row(std::vector<kernel::Cubic>& table, std::span<const double> numbers);

/// Adds a piece of a function, times a factor.
void add_piece(std::vector<kernel::Cubic>& table, const std::array<double, 4>& piece,
               double factor);

/// Returns the factor for each of the kernels' harmonics that makes it a part of the complex
/// harmonic whose square has the mean 1. It leaves out Condon and Shortley's sign.
std::vector<double> harmonic_norms(u32 highest);

/// Returns how many radial functions a pass over the neighbours takes, if `most` fit in registers.
/// The passes get nearly equal numbers. Each rounds its own forces, so this is part of the
/// arithmetic, and must not depend on the device.
u32 block_for(u32 functions, u32 most);

}  // namespace lockstep
