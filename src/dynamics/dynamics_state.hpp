#pragma once

#include <span>

#include "dynamics/host.hpp"
#include "state/tally.hpp"

namespace lockstep {

inline Program dynamics_program() { return {"dynamics/kernels.h", {}}; }

/// The places of the sums since step 0, which end a replica's totals. A resume may add baths, so
/// those come last.
struct RunningTotals {
  explicit RunningTotals(const Model& model)
      : groups(static_cast<u32>(model.groups.size())), baths(model.baths()) {}

  static constexpr u32 work = 0;
  static constexpr u32 heat_of_group(u32 group) { return 1 + group; }
  u32 heat_of_bath(std::size_t bath) const {
    return heat_of_group(groups) + static_cast<u32>(bath);
  }
  u32 count() const { return heat_of_bath(baths.size()); }
  /// The number of a DynamicsRecord's totals that come before these.
  u32 first() const { return kernel::host::TOTAL_GROUPS + groups * kernel::host::GROUP_TOTALS; }
  /// For heat that reaches all atoms between two steps.
  void add_heat(ExtendedState& state, double quanta) const;

  u32 groups;
  std::vector<std::string> baths;
};

/// What the dynamics needs of a replica's model.
struct DynamicsSetting {
  explicit DynamicsSetting(const Model& model);

  UnitSystem units;
  u64 seed;
  std::vector<Wall> walls;
  Freedom freedom;
  std::vector<Tail> tails;  ///< Of each stage, for a volume of 1.
  double cutoff;            ///< The longest of any stage.
  std::vector<double> stage_cutoffs;
  u32 group_count;
  u32 reported_groups = 0;  ///< Bits of those that have a column.
  bool sums_heat_and_work;
  RunningTotals running;
  u32 ladder;  ///< The images of one band have the same.
};

/// One replica, as the host sees it between batches.
struct ReplicaDynamics {
  DynamicsSetting setting;
  const System& system;  ///< It has no atoms.
  Stage stage;
  kernel::host::DynamicsRecord record{};

  /// kT at a step of the stage.
  double thermal_energy(const Setpoint& temperature, u64 step) const {
    return setting.units.boltzmann * temperature.at(stage.progress(step));
  }
};

/// The DynamicsRecord of each replica, which the parts of a step share. Each part fills in its own
/// members. A plain model has none.
class DynamicsState {
 public:
  DynamicsState(DeviceState& atoms, Tally& totals, std::span<const Model* const> models);

  /// Starts the records afresh, from the stages and from the state's metadata and boxes.
  void renew();
  /// Gives the state's records their boxes and timesteps, before a batch.
  void prepare();
  void send();
  /// After a good batch.
  void fetch();

  /// Adds to a sample what its own words say. The heat and work runs from the start of the batch.
  void complete(Totals& totals, u32 replica, std::span<const i64> words) const;
  /// Adds the heat and work of a batch's last words to the metadata's.
  void accumulate(u32 replica, std::span<const i64> words);
  /// Adds accepted swaps to the metadata's count, and their energy to its heat.
  void count_swaps(u32 replica, u64 count, double energy);

  bool minimizes() const { return replicas.front().stage.minimization.has_value(); }
  /// The number of items for a kernel whose items sum over several atoms each.
  u32 summing_items() const;

  /// Calls a kernel whose parameters begin with MOTION_PARAMETERS and DYNAMICS_PARAMETERS.
  template <class Kernel, class... Rest>
  void launch(const Kernel& kernel, u64 items, const Rest&... rest) const {
    state.launch(kernel, items, records, groups, tally.stripes(), rest...);
  }

  DeviceState& state;
  Tally& tally;
  std::vector<ReplicaDynamics> replicas;
  Buffer<kernel::host::DynamicsRecord> records{state.device, state.replica_count()};
  Buffer<u32> groups{state.device, 0};
};

}  // namespace lockstep
