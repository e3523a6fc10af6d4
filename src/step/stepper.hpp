#pragma once

#include <functional>

#include "step/rebuild_schedule.hpp"
#include "step/short_range_forces.hpp"

namespace lockstep {

/// The totals of every replica at one step.
struct Sample {
  u64 step = 0;
  std::vector<Totals> totals;
};

/// The sequence of a step, for every device. Steps are queued in batches, and the host neither
/// waits nor transfers inside one. If a batch raises a flag, its snapshot is restored and it is
/// replayed.
///
/// Between calls, positions, velocities and forces are all those of one step.
///
/// Where the domain is one of several, every rank must make the same calls in the same order.
class Stepper {
 public:
  /// One replica for each model. The force field and `performance` are those of the first.
  /// Throws InstabilityError if the starting forces are out of range.
  Stepper(Device& device, std::span<const Model* const> models, Domain& domain,
          const std::optional<Tuning>& tuning = {});

  u64 step() const { return step_; }
  const DeviceState& state() const { return state_; }
  const NeighborSearch* search() const { return short_range_.search.get(); }
  const Tuning& tuning() const { return short_range_.tuning; }
  /// Whether a narrow box or uneven atoms have overruled a tuning.
  bool constrained() const { return constrained_; }
  u32 rebuild_interval() const { return schedule_.interval(); }
  u64 replays() const { return replays_; }
  /// Whether an atom's density has been beyond the table of its embedding function.
  bool extrapolated() const { return extrapolated_; }

  /// The timestep and thermostat of one replica's coming steps.
  void set_dynamics(u32 replica, const Stage& stage);
  void replace_atoms(std::span<const System* const> systems);

  /// Every replica, with the atoms of all ranks in id order.
  std::vector<System> systems() const { return domain_.download(state_); }

  /// Goes on with other kernels or another list, and the same bits.
  void retune(const Tuning& tuning);

  /// Tallies the present step, and with it each atom's energy.
  Sample sample();

  /// Runs one batch of at least one step and at most `steps`, and gives the samples of the steps
  /// for which `sampled` holds. If the next step is unstable, throws InstabilityError and stays at
  /// this one.
  std::vector<Sample> advance(u32 steps, const std::function<bool(u64 step)>& sampled);

 private:
  struct Batch {
    u32 steps = 0;
    std::vector<u64> sampled_steps;
    std::vector<u32> list_ages;  ///< At each step.
  };

  /// The flags of all replicas and ranks together.
  struct Outcome {
    kernel::Flags flags;
    double peak_displacement = 0;  ///< As a part of the allowed one.
    u32 faulty_replica = 0;
    bool full_here = false;  ///< A list of this rank did not fit.
  };

  Batch queue_batch(u32 steps, const std::function<bool(u64 step)>& sampled);
  void send_records();
  void integrate(u32 actions, u32 elapsed);
  void rebuild(u32 elapsed);
  void take_snapshot();
  void restore_snapshot();
  Outcome fetch_outcome() const;
  void use(const Tuning& tuning);
  void make_room(const Outcome& outcome);
  /// Takes up the forces of a new stage, where they differ.
  void update_forces();
  /// Builds a list that fits, and computes the forces of the present step.
  void refresh_forces();
  std::string describe(const Outcome& outcome, u64 step) const;

  ForceField force_field_;
  Stage stage_;  ///< The first replica's.
  Domain& domain_;
  DeviceState state_;
  AtomArrays snapshot_;
  u32 snapshot_atoms_ = 0;
  Tally tally_;
  ShortRange short_range_;
  Kernel<decltype(kernel::host::integrate)> integrate_;
  RebuildSchedule schedule_;
  std::vector<double> timesteps_ = std::vector<double>(state_.replica_count());
  u64 step_;
  u64 replays_ = 0;
  bool constrained_ = false;
  bool forces_outdated_ = false;
  bool extrapolated_ = false;
};

}  // namespace lockstep
