#include "dynamics/zones/zones.hpp"

#include <algorithm>

#include "core/portable_math.hpp"

namespace lockstep {

Mat3 first_vectors(const System& system) {
  const std::optional<UpperTriangular> first = system.extended.first(state_keys::first_box);
  return first ? vectors_of(*first) : system.box.aligned();
}

kernel::host::Place place_of_point(Vec3 point, const System& system) {
  const Vec3 fractions = reciprocal_of(first_vectors(system)) * system.box.to_engine(point);
  const auto along = [&](std::size_t axis) {
    return static_cast<i64>(std::round(
        std::clamp(fractions[axis] - system.boundary.offset[axis], -0x1p29, 0x1p29) * 0x1p32));
  };
  return {along(0), along(1), along(2)};
}

kernel::host::Zone zone_record(const Zone& zone, const System& system) {
  const auto half = [&](std::size_t axis) {
    return portable::to_float(std::min(zone.half_widths[axis], 1e30));
  };
  return {place_of_point(zone.center, system),
          {half(0), half(1), half(2)},
          portable::to_float(zone.radius * zone.radius),
          zone.round_axes,
          zone.outside};
}

}  // namespace lockstep
