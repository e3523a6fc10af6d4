// The tables of kernels/forces/vashishta/layout.h.
#include "core/portable_math.hpp"
#include "forces/learned/learned_force.hpp"
#include "forces/vashishta/vashishta_model.hpp"

namespace lockstep {
namespace kernel::host {
#include "forces/vashishta/layout.h"
using VashishtaSignature = void(WorkItem, LEARNED_PARAMETERS, VASHISHTA_PARAMETERS);
}  // namespace kernel::host

namespace {

/// `scale` converts its energies.
kernel::host::VashishtaPair vashishta_pair(const VashishtaModel& model, u32 a, u32 b,
                                           double scale) {
  using enum VashishtaModel::Column;
  using portable::to_float;
  const ThreeBodyStyle::Parameters& v = model.triplet(a, b, b);
  const double charges = model.coulomb_constant * v[z_i] * v[z_j];
  const double first = VashishtaModel::decay(v[lambda1]),
               fourth = VashishtaModel::decay(v[lambda4]);
  double value = 0, slope = 0;
  const auto add_at_cutoff = [&](double strength, double power, double decay) {
    if (v[rc] == 0) return;
    const double term = strength * portable::pow(v[rc], -power) * portable::exp(-decay * v[rc]);
    value += term;
    slope -= term * (power / v[rc] + decay);
  };
  add_at_cutoff(v[big_h], v[eta], 0);
  add_at_cutoff(charges, 1, first);
  add_at_cutoff(-v[big_d], 4, fourth);
  add_at_cutoff(-v[big_w], 6, 0);
  return {to_float(scale * v[big_h]), to_float(v[eta]),
          to_float(scale * charges),  to_float(first),
          to_float(scale * v[big_d]), to_float(fourth),
          to_float(scale * v[big_w]), to_float(v[rc]),
          to_float(scale * value),    to_float(scale * slope),
          to_float(v[gamma]),         to_float(v[r0])};
}

}  // namespace

std::unique_ptr<Force> VashishtaModel::make_force(const ForceContext& context,
                                                  const LearnedPotential& entry) const {
  const double scale = 1 / context.state.units.force_quantum;
  std::vector<kernel::host::VashishtaPair> pairs;
  std::vector<kernel::host::VashishtaAngle> angles;
  for (const u32 i : entry.used) {
    for (const u32 j : entry.used) {
      pairs.push_back(vashishta_pair(*this, i, j, scale / 2));
      for (const u32 k : entry.used) {
        // LAMMPS takes an angle's parameters from ijk or from ikj, as its list has it.
        const auto mean = [&](Column column, double factor) {
          return portable::to_float(factor * (triplet(i, j, k)[column] + triplet(i, k, j)[column]) /
                                    2);
        };
        angles.push_back({mean(big_b, scale), mean(big_c, 1), mean(cos_theta0, 1), 0});
      }
    }
  }
  Device& device = context.state.device;
  return make_model_force<kernel::host::VashishtaSignature>(
      context, entry, {}, uploaded(device, pairs), uploaded(device, angles));
}

}  // namespace lockstep
