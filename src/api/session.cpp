#include "api/session.hpp"

#include <utility>

#include "lockstep/errors.hpp"
#include "model/constraints.hpp"
#include "model/editing.hpp"

namespace lockstep {

Session::Session(Model model, std::unique_ptr<Device> device)
    : model_(std::move(model)), device_(std::move(device)) {
  loop();
  record_progress();
}

// A new loop continues the run bit for bit, as a resumed run does.
TimeLoop& Session::loop() {
  std::unique_ptr<TimeLoop> current = std::move(loop_);
  if (!current) {
    model_.first_step = step_;
    StageCursor cursor(model_);
    while (cursor.stages_entered() < stages_entered_) cursor.enter_next_stage();
    current = std::make_unique<TimeLoop>(*device_, std::vector{cursor});
  } else if (!device_current_) {
    current->replace_system(model_.system);
  }
  device_current_ = true;
  loop_ = std::move(current);
  return *loop_;
}

void Session::record_progress() {
  step_ = loop_->step();
  time_ = loop_->time();
  stages_entered_ = loop_->cursors().front().stages_entered();
}

void Session::drop_loop() {
  system();
  loop_.reset();
}

template <class Work>
auto Session::with_loop(Work work) {
  TimeLoop& current = loop();
  try {
    return work(current);
  } catch (const InstabilityError&) {
    record_progress();
    drop_loop();
    throw;
  } catch (...) {
    record_progress();
    throw;
  }
}

Thermo Session::thermo() {
  return with_loop([](TimeLoop& current) { return current.thermo(); });
}

const System& Session::system() {
  if (!host_current_) model_.system = loop_->system();
  host_current_ = true;
  return model_.system;
}

void Session::replace(System changed) {
  const System& before = system();
  const bool same_box = changed.box == before.box && changed.boundary == before.boundary;
  if (same_box && changed.atoms == before.atoms) return;
  if (!same_box ||
      !std::ranges::equal(changed.atoms, before.atoms, {}, &Atom::position, &Atom::position))
    given_forces_.clear();
  // Only a new loop caps the forces for a minimisation that is yet to begin.
  if (!same_box || (stage() == nullptr && !model_.stages.empty())) loop_.reset();
  model_.system = std::move(changed);
  device_current_ = false;
  edited_ = true;
}

std::vector<Vec3> Session::forces() {
  if (!given_forces_.empty()) return given_forces_;
  return with_loop([](TimeLoop& current) { return current.evaluate().atoms.forces; });
}

void Session::set_forces(std::vector<Vec3> forces) {
  require_one_for_each_atom(model_.system, forces, "force");
  given_forces_ = std::move(forces);
}

void Session::kick() {
  std::vector<Vec3> given = std::exchange(given_forces_, {});
  pass_on_site_forces(system(), given);
  const std::vector<Vec3> own = forces();
  const auto moves_on = [&](const Stage& one) { return one.first_step + one.steps > step_; };
  const Stage& coming = *std::ranges::find_if(model_.stages, moves_on);
  if (coming.adapts() && given != own)
    throw InputError("forces cannot be changed in a stage whose timestep adapts");
  const double timestep = coming.timestep;
  System kicked = system();
  std::vector<Vec3> velocities(given.size());
  for (std::size_t id = 0; id < given.size(); ++id) {
    const Atom& atom = kicked.atoms[id];
    const double gain = atom.mass > 0 ? timestep / (atom.mass * model_.units.energy_per_mv2) : 0;
    velocities[id] = kicked.velocity_of(atom) + gain * (given[id] - own[id]);
  }
  set_velocities(kicked, velocities, model_, stage());
  replace(std::move(kicked));
}

void Session::advance(u64 end, Driver& driver) {
  if (const u64 total = model_.total_steps(); end > total) {
    drop_loop();
    // The length is at least doubled, so that the loop seldom has to be made anew.
    model_.stages.back().steps += std::clamp<u64>(2 * total, end, most_steps) - total;
  }
  if (!given_forces_.empty() && end > step_) kick();
  with_loop([&](TimeLoop& current) {
    host_current_ = false;
    driver.run(current, end);
  });
  record_progress();
}

}  // namespace lockstep
