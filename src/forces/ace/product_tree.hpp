#pragma once

#include <functional>
#include <vector>

#include "forces/ace/ace_model.hpp"
#include "forces/learned/host.hpp"

namespace lockstep {
namespace kernel::host {
#include "forces/ace/layout.h"
}

/// The terms of rank 2 and more as the kernels walk them. Terms share the products of their first
/// factors.
struct ProductTree {
  /// Gives the place of a factor's sum, or nothing if no atom has the factor's element.
  using PlaceOf = std::function<std::optional<u32>(const AceModel::Factor&)>;

  /// Adds the stems and leaves of one central element.
  void add(const std::vector<AceModel::Term>& terms, const PlaceOf& place_of);

  std::vector<kernel::host::AceStem> stems;
  std::vector<kernel::host::AceFactor> leaves;
  std::vector<kernel::host::AceCoefficient> coefficients;
  u32 rank = 1;  ///< The largest.
};

}  // namespace lockstep
