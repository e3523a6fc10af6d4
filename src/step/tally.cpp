#include "step/tally.hpp"

namespace lockstep {
namespace {

Totals totals_from(std::span<const i64> words, const Box& box, double quantum) {
  const auto total = [&](std::size_t index) {
    return quantum * static_cast<double>(words[2 * index] * (i128{1} << 32) + words[2 * index + 1]);
  };
  const auto tensor = [&](std::size_t first, double weight) {
    const auto at = [&](std::size_t index) { return weight * total(first + index); };
    return box.to_user(
        Mat3{Vec3{at(0), at(3), at(4)}, Vec3{at(3), at(1), at(5)}, Vec3{at(4), at(5), at(2)}});
  };
  // Each pair was counted from both of its atoms.
  Totals totals{tensor(kernel::TOTAL_KINETIC, 1), tensor(kernel::TOTAL_VIRIAL, 0.5), {}};
  for (std::size_t index = kernel::TOTAL_ENERGY; index < words.size() / 2; ++index)
    totals.energies.push_back(total(index) / 2);
  return totals;
}

}  // namespace

Tally::Tally(DeviceState& state, u32 entries)
    : state_(state),
      total_count_(kernel::TOTAL_ENERGY + entries),
      tally_kinetic_(state.device, common_program(), "tally_kinetic"),
      collect_sample_(state.device, common_program(), "collect_sample"),
      stripes_(state.device, u64{words()} * TALLY_STRIPES),
      samples_(state.device, u64{words()} * most_samples) {}

void Tally::take_sample(u32 sample) {
  tally_kinetic_(state_.atoms, state_.replica_count(), state_.replicas, state_.now.velocities,
                 stripes_, total_count_);
  collect_sample_(words(), 1, stripes_, samples_, words(), sample);
}

std::vector<std::vector<Totals>> Tally::fetch(u32 count, Domain& domain) const {
  if (count == 0) return {};
  std::vector<i64> fetched = samples_.download(u64{words()} * count);
  domain.sum(fetched);

  const std::size_t replica_words = 2 * std::size_t{total_count_};
  std::span<const i64> rest = fetched;
  std::vector<std::vector<Totals>> samples(count);
  for (std::vector<Totals>& sample : samples) {
    for (const Box& box : state_.boxes) {
      sample.push_back(totals_from(rest.first(replica_words), box, state_.units.energy_quantum));
      rest = rest.subspan(replica_words);
    }
  }
  return samples;
}

}  // namespace lockstep
