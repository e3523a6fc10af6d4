// The tables of kernels/forces/meam/layout.h.
#include "core/portable_math.hpp"
#include "forces/eam/interpolation.hpp"
#include "forces/learned/learned_force.hpp"
#include "forces/learned/model_tables.hpp"
#include "forces/meam/meam_model.hpp"
#include "forces/meam/pair_function.hpp"

namespace lockstep {
namespace kernel::host {
#include "forces/meam/layout.h"
using MeamSignature = void(WorkItem, LEARNED_PARAMETERS, MEAM_PARAMETERS);
}  // namespace kernel::host

namespace {

kernel::host::MeamElement meam_element(const MeamModel& model, u32 element, double scale) {
  using namespace kernel::host;
  using portable::to_float;
  const MeamParameters& meam = model.meam;
  const int ibar = meam.elements[element].ibar;
  const MeamParameters::Pair& pair = meam.pair(element, element);
  const double strength = scale * meam.elements[element].a * pair.ec;
  MeamElement own = {.strength = to_float(strength),
                     .negative_slope = to_float(-meam.emb_lin_neg * strength),
                     .inverse_background = to_float(1 / model.backgrounds[element]),
                     .form = ibar == 1    ? MEAM_EXPONENTIAL
                             : ibar == 3  ? MEAM_LOGISTIC
                             : ibar == -5 ? MEAM_SIGNED_ROOT
                                          : MEAM_SMOOTHED_ROOT,
                     .mixes = meam.mixture_ref_t == 1 && ibar > 0};
  for (std::size_t l = 0; l < 3; ++l)
    own.shapes[l] =
        to_float(pair.structure.shapes[l] / portable::power(pair.structure.coordination, 2));
  return own;
}

/// All three rules of `ialloy` come down to these numbers.
kernel::host::MeamPair meam_pair(const MeamParameters& meam, u32 own, u32 other,
                                 std::size_t first_cubic) {
  using portable::to_float;
  const MeamParameters::Element& from = meam.elements[other];
  const double re = meam.pair(other, other).re;
  kernel::host::MeamPair pair = {.amplitudes = {to_float(from.rho0)},
                                 .distance = to_float(re),
                                 .first_cubic = static_cast<u32>(first_cubic)};
  for (std::size_t l = 0; l < 4; ++l) pair.decays[l] = to_float(from.beta[l] / re);
  for (std::size_t l = 0; l < 3; ++l) {
    const double factor = meam.ialloy == 1 ? from.t[l] : 1;
    pair.amplitudes[l + 1] = to_float(from.rho0 * factor);
    pair.numerators[l] = to_float(meam.elements[meam.ialloy == 2 ? own : other].t[l]);
    pair.denominators[l] = to_float(factor * factor);
  }
  return pair;
}

kernel::host::MeamSettings meam_settings(const MeamParameters& meam) {
  using portable::to_float;
  const double power = meam.gsmooth_factor;
  return {to_float(meam.rc),
          to_float(1 / meam.delr),
          to_float(1 / meam_table_step(meam)),
          to_float(meam_table_points - 1.5),
          to_float(-power / (power + 1)),
          to_float(power / 2),
          to_float(-portable::log(power + 1) / 2)};
}

}  // namespace

std::unique_ptr<Force> MeamModel::make_force(const ForceContext& context,
                                             const LearnedPotential& entry) const {
  using portable::to_float;
  const double scale = entry.electronvolt / context.state.units.force_quantum;
  std::vector<kernel::host::MeamElement> used;
  std::vector<kernel::host::MeamPair> pairs;
  std::vector<kernel::host::MeamScreen> screens;
  std::vector<kernel::Cubic> table;
  for (const u32 a : entry.used) {
    used.push_back(meam_element(*this, a, scale));
    for (const u32 b : entry.used) {
      pairs.push_back(meam_pair(meam, a, b, table.size()));
      for (const Polynomial& piece : pieces_of(pair_functions[meam.pair_index(a, b)]))
        add_piece(table, piece, scale / 2);
      for (const u32 k : entry.used) {
        const auto [least, most] = meam.screen(a, b, k);
        screens.push_back(
            {to_float(least), to_float(most), to_float(1 / std::max(most - least, 1e-9)), 0});
      }
    }
  }
  Device& device = context.state.device;
  return make_model_force<kernel::host::MeamSignature>(
      context, entry, {}, uploaded(device, used), uploaded(device, pairs),
      uploaded(device, screens), uploaded(device, table), meam_settings(meam));
}

}  // namespace lockstep
