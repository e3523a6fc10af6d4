#pragma once

#include "engine/batch_controller.hpp"
#include "engine/observer.hpp"
#include "engine/stage_cursor.hpp"

namespace lockstep {

/// Some replicas need another mesh than the first in the stage that is about to begin.
struct MeshMismatch : std::exception {
  explicit MeshMismatch(std::vector<u32> others) : replicas(std::move(others)) {}

  std::vector<u32> replicas;
};

/// Models on a device, and the time loop that takes them through their stages.
class TimeLoop {
 public:
  /// All must outlive it. Throws InstabilityError if the starting forces are out of range.
  TimeLoop(Device& device, const Model& model, Domain& domain = Domain::whole())
      : TimeLoop(device, {StageCursor(model)}, domain) {}
  /// A replica for each, from its model's system and first step. They need one force field, and one
  /// `launch_key`.
  TimeLoop(Device& device, std::vector<StageCursor> cursors, Domain& domain = Domain::whole());

  /// Returns whether it reached the end. If not, it can be called again. After an InstabilityError
  /// or a MeshMismatch it is at the last good step.
  bool run(Observer& observer, u64 stop_at = most_steps);

  u64 step() const { return stepper_.step(); }
  const std::vector<StageCursor>& cursors() const { return cursors_; }
  /// Only the first rank gets their atoms.
  std::vector<System> systems() const;
  const Stepper& stepper() const { return stepper_; }

  // These are of the first replica.
  double time() const { return lead().time_at(step()); }
  System system() const { return std::move(systems().front()); }
  u64 hash() const { return state_hash(system(), step(), lead().model().seed); }
  /// Of the present step. Before any stage has begun, that is the system as it was given.
  Evaluation evaluate();
  Thermo thermo() { return lead().thermo_at(step(), totals()); }
  /// With other atoms in the same box. After an InstabilityError it is of no more use.
  void replace_system(const System& system) { stepper_.replace_atoms(std::array{&system}); }

 private:
  const StageCursor& lead() const { return cursors_.front(); }
  u32 count() const { return static_cast<u32>(cursors_.size()); }

  Totals totals();
  /// Returns whether it was not interrupted.
  bool begin_next_stage(Observer& observer);
  bool start_from(std::vector<System> starts, Observer& observer);
  void set_next_dynamics();
  void adapt_timesteps();
  void run_batch(u64 stop_at, Observer& observer);
  void give_rows(const Sample& sample, const std::function<bool(const StageCursor&)>& due,
                 Observer& observer) const;
  void give_frames(const std::function<bool(const StageCursor&)>& due, Observer& observer);

  std::vector<StageCursor> cursors_;
  u64 total_steps_ = lead().model().total_steps();
  BatchController controller_;
  Stepper& stepper_ = controller_.stepper();
};

/// What else models with one force field must agree in to share a TimeLoop.
std::string launch_key(const Model& model);

}  // namespace lockstep
