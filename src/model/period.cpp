#include "model/period.hpp"

#include <algorithm>
#include <cmath>

#include "lockstep/errors.hpp"

namespace lockstep {

u64 steps_in(double time, double timestep) {
  const double steps = std::round(time / timestep);
  if (!(steps <= static_cast<double>(most_steps))) throw InputError("that is more than 2^53 steps");
  return static_cast<u64>(steps);
}

u64 Period::next_after(u64 step, u64 since, double timestep, bool own) const {
  const u64 origin = time > 0 || (own && base > 0) ? since : 0;
  const double longest = static_cast<double>(most_steps) / 2 * timestep;
  const u64 period = steps > 0  ? steps
                     : time > 0 ? std::max<u64>(1, steps_in(std::min(time, longest), timestep))
                                : 2 * most_steps;
  const u64 past = (step - origin) % period;
  if (base == 0) return step - past + period;
  double power = 1;
  while (std::round(power) <= static_cast<double>(past)) power *= base;
  return step - past + static_cast<u64>(std::min(std::round(power), static_cast<double>(period)));
}

}  // namespace lockstep
