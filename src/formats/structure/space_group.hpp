// The operations of space groups, from gemmi's tables. This header must stay within C++17, as its
// source does. All functions throw std::runtime_error.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace lockstep {

/// Takes fractional coordinates f to rotation * f + translation.
struct SymmetryOperation {
  std::array<std::array<double, 3>, 3> rotation;
  std::array<double, 3> translation;
};
using SpaceGroup = std::vector<SymmetryOperation>;

/// Takes operations such as "-y, x-y, z+1/3", which must be all those of a group.
SpaceGroup group_of_operations(const std::vector<std::string>& triplets);
SpaceGroup group_of_hall_symbol(const std::string& symbol);

/// Takes a Hermann-Mauguin symbol or a number. Returns no group if that is unknown, and two if it
/// leaves the choice of origin open. The cell's angles tell rhombohedral from hexagonal axes.
std::vector<SpaceGroup> groups_named(std::string name, double alpha, double gamma);

}  // namespace lockstep
