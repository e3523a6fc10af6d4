#include "model/protocol.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"

namespace lockstep {

u64 steps_in(double time, double timestep) {
  const double steps = std::round(time / timestep);
  if (!(steps <= static_cast<double>(most_steps))) throw InputError("that is more than 2^53 steps");
  return static_cast<u64>(steps);
}

u64 Period::next_after(u64 step, u64 since, double timestep) const {
  const u64 origin = steps > 0 ? 0 : since;
  const double longest = static_cast<double>(most_steps) / 2 * timestep;
  const u64 period =
      steps > 0 ? steps : std::max<u64>(1, steps_in(std::min(time, longest), timestep));
  return step + period - (step - origin) % period;
}

}  // namespace lockstep
