#pragma once

#include "engine/time_loop.hpp"

namespace lockstep {

/// A model on a device, whose state the host may read and change between steps. Each side is
/// brought up to date only when it is needed, so changes may pass through an impossible state.
class Session {
 public:
  Session(Model model, std::unique_ptr<Device> device);

  /// Its system may be out of date.
  const Model& model() const { return model_; }
  const DeviceInfo& device() const { return device_->info(); }
  u64 step() const { return step_; }
  double time() const { return time_; }
  /// The last one that has begun, or null.
  const Stage* stage() const {
    return stages_entered_ > 0 ? &model_.stages[stages_entered_ - 1] : nullptr;
  }

  /// Whether its state has been changed from outside.
  bool edited() const { return edited_; }

  const System& system();
  void replace(System system);
  /// With the forces that were set.
  std::vector<Vec3> forces();
  void set_forces(std::vector<Vec3> forces);
  Thermo thermo();

  /// Up to this step, for which the last stage may get longer. Returns whether it got there.
  bool advance(u64 end, Observer& observer);

 private:
  TimeLoop& loop();
  template <class Work>
  auto with_loop(Work work);
  /// Leaves the state to the host alone.
  void park();
  void note_place();
  void kick();

  Model model_;
  std::unique_ptr<Device> device_;
  std::unique_ptr<TimeLoop> loop_;  ///< Null if it has to be made anew from `model_`.
  bool host_current_ = true;
  bool device_current_ = true;
  bool edited_ = false;
  u64 step_ = model_.first_step;
  double time_ = 0;
  std::size_t stages_entered_ = 0;
  std::vector<Vec3> given_forces_;
};

}  // namespace lockstep
