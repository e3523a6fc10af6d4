#pragma once

#include <functional>
#include <set>

#include "dynamics/adaptive_timestep/pace_gauge.hpp"
#include "dynamics/dynamics.hpp"
#include "dynamics/swaps/place_trader.hpp"
#include "engine/force_plan.hpp"
#include "engine/outcome.hpp"
#include "forces/force_set.hpp"
#include "lockstep/errors.hpp"
#include "neighbor/list_boxes.hpp"
#include "neighbor/rebuild_schedule.hpp"

namespace lockstep {

class StepPlan;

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
  const NeighborSearch* search() const { return lists_.search.get(); }
  bool lists_triples() const { return lists_.triples != nullptr; }
  const Tuning& tuning() const { return lists_.tuning; }
  /// Whether a narrow box or uneven atoms have overruled a tuning.
  bool constrained() const { return constrained_; }
  u32 rebuild_interval() const { return schedule_.interval(); }
  u64 replays() const { return replays_; }
  /// All that the kernels of a replica have warned of so far.
  const std::set<std::string>& warnings(u32 replica = 0) const { return warnings_[replica]; }

  /// What one replica's coming steps do. Its system must have been through `begin_stage`.
  void set_dynamics(u32 replica, const Stage& stage);
  /// With their boxes and their memory.
  void replace_atoms(std::span<const System* const> systems);
  void replace_atoms(const std::vector<System>& systems);

  /// Goes on with other kernels or another list, and the same bits.
  void retune(Tuning tuning);

  /// Tallies the present step, and with it each atom's energy and, on request, its virial.
  Sample sample();

  /// The same without each atom's share, which is quicker.
  Sample sample_totals();

  /// The same with the energies that the dynamics samples, if those are others than it reports.
  std::optional<Sample> sample_shifted();

  /// Runs one batch of at least one step and at most `steps`, and gives the samples of the steps
  /// for which `sampled` holds. If the next step is unstable, throws InstabilityError and stays at
  /// this one.
  std::vector<Sample> advance(u32 steps, const std::function<bool(u64 step)>& sampled);

  /// While Monte Carlo moves are tried, no force is too large, and samples have the energies that
  /// the dynamics samples.
  void set_trying(bool trying);
  /// Takes a trade for each replica.
  void trade_places(std::span<const Trade> trades);
  /// Adds accepted swaps to a replica's count, and their energy to its heat.
  void count_swaps(u32 replica, u64 count, double energy) {
    dynamics_.shared()->count_swaps(replica, count, energy);
  }

  /// Returns the longest with which no atom of each replica goes further than its `max_moves`.
  std::vector<double> allowed_timesteps(const std::vector<float>& max_moves);

  /// Precedes the descent of a stage with a band. Throws InstabilityError.
  void begin_band(std::span<const System> images) { dynamics_.minimizer().begin_band(images); }
  /// Likewise, up to so many iterations of a stage that minimises. The velocities are the
  /// minimiser's own, and begin as zero. The step stays.
  std::vector<Descent> descend(u32 iterations);

  /// Throws InstabilityError if the last batch, which was sound, has left a box that cannot follow
  /// its atoms. The next batch would throw it too.
  void require_fitting_boxes() const {
    if (misfit_) throw InstabilityError(*misfit_);
  }

 private:
  struct Batch {
    u32 steps = 0;
    std::vector<u64> sampled_steps;
    std::vector<u32> list_ages;  ///< At each step.
    bool refit = false;          ///< Whether a box must be refitted after it.
  };

  // What is queued, in step_sequence.cpp.
  Batch queue_steps(u32 steps, const std::function<bool(u64 step)>& sampled);
  Batch queue_descent(u32 iterations);
  void update_neighbors(Batch& batch, StepPlan* plan);
  void rebuild(u32 elapsed);

  Sample tally(u32 actions);
  /// Replays it until it holds.
  Batch run_batch(u32 steps, const std::function<Batch(u32 steps)>& queue);
  /// Returns how many of `steps` can follow.
  u32 prepare(u32 steps);
  std::vector<Sample> fetch_samples(const std::vector<u64>& steps, bool with_heat_and_work);
  void follow_boxes(const Batch& batch);
  void note_warnings(const Outcome& outcome);
  void use(const Tuning& tuning);
  /// In the same boxes, so one rank can do it alone.
  void renew_lists(const Tuning& tuning);
  /// For the boxes and the forces as they are now.
  void replan();
  void make_room(const Outcome& outcome);
  /// Takes up the forces of a new stage, where they differ, or of atoms that have traded places.
  void update_forces();
  /// Builds a list that fits, and computes the forces of the present step.
  void refresh_forces();
  InstabilityError fault_of(const Outcome& outcome, u64 step) const;

  ForceField force_field_;
  Stage stage_;  ///< The first replica's.
  Domain& domain_;
  DeviceState state_;
  Tally tally_;
  Dynamics dynamics_;
  ForceSet forces_;
  ListBoxes list_boxes_;
  Lists lists_;
  ForcePlan force_plan_{state_, tally_};
  double wanted_skin_ = 0;
  RebuildSchedule schedule_;
  /// What a batch does after an open box has become too small is lost, so it is kept about this
  /// long.
  u32 steps_between_refits_ = NEVER;
  std::vector<double> timesteps_ = std::vector<double>(state_.replica_count());
  u64 step_;
  u64 replays_ = 0;
  bool constrained_ = false;
  bool forces_outdated_ = false;
  bool places_traded_ = false;
  bool shifted_ = false;
  std::optional<PlaceTrader> trader_;
  std::optional<PaceGauge> gauge_;
  std::vector<std::set<std::string>> warnings_{state_.replica_count()};
  std::optional<InstabilityError> misfit_;
};

}  // namespace lockstep
