#include "engine/species_swaps.hpp"

#include "core/portable_math.hpp"

namespace lockstep {
namespace {

/// One attempt. The numbers of atoms of each species never change, so the attempt that would undo
/// it is just as likely.
struct Proposal {
  Trade trade = no_trade;
  double largest_rise = 0;  ///< Of the energy, with which it passes Metropolis's test.
};

Proposal propose(const StageCursor& cursor, u64 step, u32 attempt) {
  const std::optional<Swaps>& swaps = cursor.stage().swaps;
  if (!swaps || !cursor.swaps_due(step) || attempt >= swaps->attempts) return {};
  const kernel::host::RandomBits bits =
      kernel::host::random_bits(cursor.model().seed, kernel::host::RANDOM_SWAP, attempt, step);
  const auto below = [](u32 word, u64 count) { return word * count >> 32; };
  const std::vector<std::vector<u32>>& candidates = *swaps->candidates;
  const u64 kinds = candidates.size(), pair = below(bits.a, kinds * (kinds - 1));
  const std::vector<u32>& one = candidates[pair % kinds];
  const std::vector<u32>& other = candidates[(pair % kinds + 1 + pair / kinds) % kinds];
  const double thermal_energy =
      cursor.model().units.boltzmann * swaps->temperature.at(cursor.stage().progress(step));
  return {{one[below(bits.b, one.size())], other[below(bits.c, other.size())]},
          -thermal_energy * portable::log((bits.d + 0.5) * 0x1p-32)};
}

std::vector<double> potential_energies(Stepper& stepper, std::span<const StageCursor> cursors) {
  const Sample sample = stepper.sample_totals();
  std::vector<double> energies;
  for (const StageCursor& cursor : cursors)
    energies.push_back(cursor.thermo_at(sample.step, sample.totals[energies.size()]).potential);
  return energies;
}

/// Returns how many each replica has accepted.
std::vector<u64> attempt_swaps(Stepper& stepper, std::span<const StageCursor> cursors) {
  std::vector<double> energies = potential_energies(stepper, cursors);
  std::vector<u64> accepted(cursors.size());
  std::vector<Proposal> proposals(cursors.size());
  std::vector<Trade> trades(cursors.size());
  for (u32 attempt = 0;; ++attempt) {
    std::ranges::transform(cursors, proposals.begin(), [&](const StageCursor& cursor) {
      return propose(cursor, stepper.step(), attempt);
    });
    std::ranges::transform(proposals, trades.begin(), &Proposal::trade);
    if (std::ranges::count(trades, no_trade) == std::ssize(trades)) return accepted;
    stepper.trade_places(trades);
    const std::vector<double> tried = potential_energies(stepper, cursors);
    for (std::size_t replica = 0; replica < cursors.size(); ++replica) {
      if (trades[replica] == no_trade ||
          tried[replica] - energies[replica] > proposals[replica].largest_rise)
        continue;
      energies[replica] = tried[replica];
      ++accepted[replica];
      trades[replica] = no_trade;
    }
    stepper.trade_places(trades);  // The rejected ones go back.
  }
}

}  // namespace

void swap_species(Stepper& stepper, std::span<const StageCursor> cursors) {
  const std::vector<double> before = potential_energies(stepper, cursors);
  stepper.set_trying(true);
  const std::vector<u64> accepted = attempt_swaps(stepper, cursors);
  stepper.set_trying(false);
  const std::vector<double> after = potential_energies(stepper, cursors);
  for (u32 replica = 0; replica < cursors.size(); ++replica) {
    if (accepted[replica] > 0)
      stepper.count_swaps(replica, accepted[replica], after[replica] - before[replica]);
  }
}

}  // namespace lockstep
