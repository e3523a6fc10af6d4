#include "state/tally.hpp"

namespace lockstep {

Tally::Tally(DeviceState& state, const ForceField& force_field, u32 extras, u32 running)
    : state_(state),
      quantities_(force_field.quantities()),
      first_quantity_(kernel::TOTAL_ENERGY + static_cast<u32>(force_field.entries.size())),
      first_extra_(first_quantity_ + static_cast<u32>(quantities_.size())),
      total_count_(first_extra_ + extras),
      first_running_(total_count_ - running),

      collect_sample_(load_fitting<kernel::host::CollectSignature>(
          state.device, "collect_sample", state.device.info().backend == Backend::cpu ? 1 : 32,
          collect_program)),
      stripes_(state.device, u64{words()} * TALLY_STRIPES),
      samples_(state.device, u64{words()} * (most_samples + 1)) {}

void Tally::collect(u32 sample) {
  collect_sample_(u64{words()} * collect_sample_.group_size(), 1, stripes_, samples_, words(),
                  sample, 2 * total_count_, 2 * first_running_);
  if (!state_.domain.split()) return;
  std::vector<i64> all = samples_.download(u64{words()} * (sample + 1));
  state_.domain.sum(std::span(all).last(words()));
  samples_.upload(all);
}

std::vector<i64> Tally::fetch(u32 count) const {
  return count > 0 ? samples_.download(u64{words()} * count) : std::vector<i64>();
}

Totals Tally::totals_from(std::span<const i64> words, u32 replica) const {
  const auto total = [&](std::size_t index) {
    return state_.units.energy_quantum * static_cast<double>(total_of(words, index));
  };
  const auto tensor = [&](std::size_t first, double weight) {
    const auto at = [&](std::size_t index) { return weight * total(first + index); };
    return state_.boxes[replica].to_user(
        Mat3{Vec3{at(0), at(3), at(4)}, Vec3{at(3), at(1), at(5)}, Vec3{at(4), at(5), at(2)}});
  };
  // Each pair was counted from both of its atoms.
  Totals totals{tensor(kernel::TOTAL_KINETIC, 1), tensor(kernel::TOTAL_VIRIAL, 0.5), {}};
  const auto flux = [&](std::size_t axis) { return total(kernel::TOTAL_HEAT_FLUX + axis) / 2; };
  totals.heat_flux = state_.boxes[replica].to_user(Vec3{flux(0), flux(1), flux(2)});
  for (std::size_t index = kernel::TOTAL_ENERGY; index < first_quantity_; ++index)
    totals.energies.push_back(total(index) / 2);
  for (std::size_t n = 0; n < quantities_.size(); ++n)
    totals.quantities.push_back(quantities_[n].quantum *
                                static_cast<double>(total_of(words, first_quantity_ + n)));
  return totals;
}

}  // namespace lockstep
