#include "run/sweep/sweep_plan.hpp"

#include <fmt/format.h>

#include "engine/time_loop.hpp"
#include "lockstep/errors.hpp"
#include "run/run_output.hpp"
#include "run/sweep/sweep_batch.hpp"
#include "run/sweep/sweep_folder.hpp"

namespace lockstep {
namespace {

// Each run has three files open, and a process may usually have 1,024.
constexpr u64 most_batch_runs = 256;
// This many atoms fill any device, and more would only take memory.
constexpr u64 ample_batch_atoms = 1 << 21;
constexpr u64 ample_bytes_per_atom = 8192;
// The totals of all runs are one array. This is the share of a run with the most groups.
constexpr u64 ample_tally_bytes = 1 << 20;

}  // namespace

SweepPlan::SweepPlan(const Job& job, const Sweep& sweep) {
  std::map<std::size_t, Unit> units;
  for (std::size_t run = 0; run < sweep.size(); ++run) {
    const std::optional<ReplicaIndex>& replica_index = sweep.replica_index_of(run);
    units[replica_index ? replica_index->ladder : run].push_back(run);
  }
  for (const auto& [number, unit] : units) {
    if (number % job.ranks.count() == job.ranks.own()) add(job, sweep, unit);
  }
}

void SweepPlan::add(const Job& job, const Sweep& sweep, const Unit& unit) {
  const auto folder_of = [&](std::size_t run) { return job.request.folder / Sweep::name_of(run); };
  const auto stays_failed = [&](std::size_t run) {
    return job.request.resume && became_unstable(folder_of(run));
  };
  if (job.request.resume && sweep.replica_index_of(unit.front())) {
    std::vector<std::filesystem::path> ladder;
    for (const std::size_t run : unit) {
      if (!stays_failed(run)) ladder.push_back(folder_of(run));
    }
    commit_ladder_checkpoints(ladder);
  }

  Unit left;
  std::string key;
  u64 atoms = 0;
  for (const std::size_t run : unit) {
    own_runs_.push_back(run);
    const RunStart start = prepare_sweep_run(job, sweep, run);
    for (const auto& input : start.deck.files) require_sweep_spares(input, job.request.folder);
    for (const std::string& warning : start.deck.warnings) {
      if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(warning);
    }
    if (stays_failed(run) || finished_summary(start, folder_of(run))) continue;
    const std::string own_key = launch_key(start.deck.model) + start.deck.forces;
    if (!left.empty() && own_key != key) {
      throw InputError(
          fmt::format("cannot resume: runs {} and {} must run side by side, but their "
                      "checkpoints are of different steps",
                      Sweep::name_of(left.front()), Sweep::name_of(run)));
    }
    key = own_key;
    atoms = start.deck.model.system.atoms.size();
    left.push_back(run);
  }
  if (left.empty()) return;
  const auto [place, fresh] = kind_numbers_.try_emplace(key, kinds_.size());
  if (fresh) kinds_.push_back({atoms});
  kinds_[place->second].units.push_back(left);
}

std::vector<std::vector<std::size_t>> SweepPlan::batches(const DeviceInfo& device) const {
  const u64 most_batch_atoms = std::min(
      {ample_batch_atoms, device.memory / ample_bytes_per_atom, device.largest_buffer / 256});
  std::vector<std::vector<std::size_t>> batches;
  for (const Kind& kind : kinds_) {
    const u64 runs = std::min({most_batch_runs, most_batch_atoms / kind.atoms,
                               device.largest_buffer / ample_tally_bytes});
    const u64 most_units =
        std::max<u64>(1, runs / std::ranges::max(kind.units, {}, &Unit::size).size());
    const u64 count = divide_up<u64>(kind.units.size(), most_units);
    const std::size_t first = batches.size();
    batches.resize(first + count);
    for (std::size_t unit = 0; unit < kind.units.size(); ++unit)
      std::ranges::copy(kind.units[unit],
                        std::back_inserter(batches[first + unit * count / kind.units.size()]));
  }
  for (std::vector<std::size_t>& batch : batches) std::ranges::sort(batch);
  return batches;
}

}  // namespace lockstep
