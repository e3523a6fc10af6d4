#include "model/band.hpp"

#include <cmath>

#include "model/system.hpp"

namespace lockstep {

Vec3 way_between(const System& from, const System& to, std::size_t id) {
  Vec3 way = reciprocal_of(from.box.vectors()) *
             (to.place_of(to.atoms[id]) - from.place_of(from.atoms[id]));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!from.boundary.open[axis]) way[axis] = std::remainder(way[axis], 1);
  }
  if (from.boundary.flat) way.z = 0;
  return way * from.box.vectors();
}

void move_to_image(System& system, const Band& band) {
  const double share = band.image / (band.images - 1.0);
  for (std::size_t id = 0; id < system.atoms.size(); ++id) {
    const bool displaced = (system.groups_of(id) >> band.group & 1) != 0;
    const Vec3 way = band.final  ? way_between(system, *band.final, id)
                     : displaced ? band.displacement
                                 : Vec3{};
    system.shift(system.atoms[id].position, share * way);
  }
}

}  // namespace lockstep
