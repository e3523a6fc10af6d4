#pragma once

#include <vector>

#include "core/integers.hpp"

namespace lockstep {

/// A massless atom whose place follows from those of its parents, which may be sites themselves.
/// Below, u, v and w lead from the first parent to the second, third and fourth, and the weights
/// are a, b and c. Each formula gives the way from the first parent to the site.
struct VirtualSite {
  enum class Kind : u32 {
    linear,        ///< a u + b v + ..., with any number of parents
    on_line,       ///< A length a along u. It is GROMACS's 2fd
    in_plane,      ///< A length b along u + a (v - u): 3fd
    at_angle,      ///< A length a along u, and b along the part of v - u that is normal to u: 3fad
    out_of_plane,  ///< a u + b v + c u x v: 3out
    on_normal      ///< A length c along (a v - u) x (b w - u): 4fdn
  };

  u32 atom = 0;
  std::vector<u32> parents;
  std::vector<double> weights;
  Kind kind = Kind::linear;
};

}  // namespace lockstep
