#include "model/velocities.hpp"

#include "cpu/host.hpp"

namespace lockstep {

// The sums are in id order, on the host, so they are the same on every back end.
void draw_velocities(System& system, const UnitSystem& units, double temperature,
                     double degrees_of_freedom, u64 seed, u64 step) {
  using namespace kernel::host;
  std::vector<Vec3> velocities(system.atoms.size());
  Vec3 momentum;
  double mass = 0;
  for (u32 id = 0; id < velocities.size(); ++id) {
    const double own_mass = system.atoms[id].mass;
    const Normals normals = normals_from(random_bits(seed, RANDOM_VELOCITIES, id, step));
    velocities[id] = Vec3{normals.x, normals.y, normals.z} / std::sqrt(own_mass);
    momentum += own_mass * velocities[id];
    mass += own_mass;
  }

  double twice_kinetic = 0;
  for (u32 id = 0; id < velocities.size(); ++id) {
    velocities[id] = velocities[id] - momentum / mass;
    twice_kinetic +=
        units.energy_per_mv2 * system.atoms[id].mass * dot(velocities[id], velocities[id]);
  }

  const double scale =
      velocities.size() > 1
          ? std::sqrt(degrees_of_freedom * units.boltzmann * temperature / twice_kinetic)
          : 0;
  for (u32 id = 0; id < velocities.size(); ++id)
    system.set_velocity(system.atoms[id], scale * velocities[id]);
}

}  // namespace lockstep
