#include "forces/meam/reference_structure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/portable_math.hpp"

namespace lockstep {

ReferenceStructure ReferenceStructure::at_angle(double theta) const {
  if (!bent()) return *this;
  ReferenceStructure structure = *this;
  const double c = portable::cos(theta * std::numbers::pi / 180);
  structure.shapes = {2 * (1 + c), 2 * (1 + c * c - 2.0 / 3), 2 * (0.4 + c * c * c - 0.6 * c)};
  structure.second_ratio = 2 * portable::sin(theta * std::numbers::pi / 360);
  return structure;
}

std::span<const ReferenceStructure> reference_structures() {
  using std::numbers::sqrt2, std::numbers::sqrt3;
  constexpr ReferenceStructure::Shapes tetrahedron = {0, 0, 32.0 / 9};
  static const auto structures = std::to_array<ReferenceStructure>(
      {{"fcc", 12, 1 / sqrt2, {}, 6, sqrt2, 4},
       {"bcc", 8, sqrt3 / 2, {}, 6, 2 / sqrt3, 4},
       {"hcp", 12, 1, {0, 0, 1.0 / 3}, 6, sqrt2, 4},
       {"sc", 6, 1, {}, 12, sqrt2, 2},
       {"dia", 4, sqrt3 / 4, tetrahedron, 12, std::sqrt(8.0 / 3), 1},
       {"dia3", 4, sqrt3 / 4, tetrahedron, 12, std::sqrt(11.0 / 3), 4},
       {"dim", 1, 1, {1, 2.0 / 3, 0.4}},
       {"lin", 2, 1, {0, 8.0 / 3, 0}},
       {"zig", 2, 1, {}, 2, 2, 1},
       {"tri", 2, 1, {}, 1, 2, 2, {2, 1}},
       {"b1", 6, 0, {}, 12, sqrt2, 2},
       {"b2", 8, 0, {}, 6, 2 / sqrt3, 4},
       {"l12", 12, 0, {}, 6, sqrt2, 4, {3, 1}},
       {"c11", 10},
       {"ch4", 4, 0, tetrahedron, 0, 1, 0, {1, 4}}});
  return structures;
}

const ReferenceStructure* find_reference_structure(std::string_view name) {
  const std::span all = reference_structures();
  const auto found = std::ranges::find(all, name, &ReferenceStructure::name);
  return found != all.end() ? &*found : nullptr;
}

}  // namespace lockstep
