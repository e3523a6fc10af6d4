// Forces from a model that is not Lockstep's own. All numbers here are in eV and Å.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

/// What an external model is asked about.
struct ExternalAtoms {
  std::vector<int> atomic_numbers;
  std::vector<std::array<double, 3>> positions;  ///< Not wrapped into the box.
  /// a, b and c. Along an open axis, the vector leaves 100 Å between the atoms and their images.
  std::array<std::array<double, 3>, 3> box{};
  std::array<bool, 3> periodic{};
  bool wants_virial = true;
};

struct ExternalResult {
  double energy = 0;
  std::vector<std::array<double, 3>> forces;
  /// The stress times the volume of that box, negated.
  std::optional<std::array<std::array<double, 3>, 3>> virial;
};

/// An exception from it ends the run at the last good step, as an InstabilityError.
using Calculator = std::function<ExternalResult(const ExternalAtoms&)>;

}  // namespace lockstep
