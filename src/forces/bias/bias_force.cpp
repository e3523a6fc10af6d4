#include <fmt/format.h>

#include <algorithm>

#include "forces/bias/bias_tables.hpp"

namespace lockstep {
namespace {

std::string explain_strong_bias(const FaultScene& scene) {
  return fmt::format(
      "the force of a bias on atom {} is out of range.\n  Start nearer to its centre, or use a "
      "smaller k.",
      scene.label(scene.culprit));
}

std::string explain_left_grid(const FaultScene& scene) {
  return fmt::format(
      "the variable '{}' is outside the range of its metadynamics.\n  Start again, and hold it "
      "inside with a bias "
      "of type wall, or make the range wider.",
      scene.force_field.find<BiasPotential>()->variables->at(scene.culprit).name);
}

class BiasForce final : public Force {
 public:
  BiasForce(const ForceContext& context, const BiasPotential& entry)
      : Force(context), entry_(entry) {
    context_.pass.fault =
        state_.faults.declare({"bias", Fault::Origin::other_force, explain_strong_bias});
    if (entry.metadynamics)
      tables_.form.grid_fault =
          state_.faults.declare({"grid of hills", Fault::Origin::other_force, explain_left_grid});
  }

  u32 prepare(const Stage& stage, u64 step, u32 steps) override {
    step_ = step;
    tables_.form.first_step = stage.first_step;
    tables_.form.inverse_steps =
        stage.steps > 0 ? static_cast<float>(1 / static_cast<double>(stage.steps)) : 0;
    for (u32 replica = 0; replica < state_.replica_count(); ++replica) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        tables_.settings[replica].offset[axis] =
            static_cast<float>(0x1p32 * state_.metadata[replica].boundary.offset[axis]);
    }
    settings_.assign(tables_.settings);
    return steps;
  }

  std::vector<Launch> bind(const Lists& /*lists*/) override {
    const auto apply = [this](const kernel::ForcePass& pass) { queue(pass); };
    if (biases()) return named_.around({{apply, context_.pass, Launch::Output::adds_atomically}});
    // With no bias, the last of the other forces can still move the atoms.
    return named_.after_gathering({{apply, context_.pass}});
  }

 private:
  bool biases() const { return entry_.metadynamics || !entry_.wells.empty(); }

  // A hill is laid as the next step begins, so all forces of one step see the same grid.
  bool lays_hills(const kernel::ForcePass& pass) const {
    const u64 last = step_ + pass.elapsed - 1;
    return entry_.metadynamics && pass.new_step != 0 && last > tables_.form.first_step &&
           (last - tables_.form.first_step) % entry_.metadynamics->every == 0;
  }

  void queue(kernel::ForcePass pass) const {
    if (!biases() && !gives_a_sample(pass)) return;
    const kernel::host::BiasForm& form = tables_.form;
    const auto launch = [&](const auto& kernel, u64 items) {
      named_.launch(kernel, items, pass, variables_, members_, sums_, contacts_, measured_,
                    AsWords{reference_}, wells_, settings_, grids_, hills_, work_, form);
    };
    if (lays_hills(pass))
      lay_(form.grid_points, state_.replica_count(), settings_, hills_, grids_,
           state_.replica_count(), form);
    if (counts_contacts_) launch(count_, form.members);
    if (lays_hills(pass) || counts_contacts_) pass.actions &= ~BESIDE_LAST;
    launch(apply_, apply_.group_size());
  }

  /// An array that is not wanted stays out of the state.
  template <class Item>
  const Buffer<Item>& memory_if(const StateKey<Item>& key, u64 count,
                                const Buffer<Item>& none) const {
    return count > 0 ? state_.arrays.declare(key, count) : none;
  }

  const BiasPotential& entry_;
  NamedAtoms named_{context_, atoms_named_by(entry_)};
  BiasTables tables_{context_, entry_, named_};
  bool counts_contacts_ =
      std::ranges::count(*entry_.variables, CollectiveVariable::Kind::coordination,
                         &CollectiveVariable::kind) > 0;
  u64 step_ = 0;
  u64 replicas_ = state_.replica_count();
  Buffer<kernel::host::Variable> variables_ = uploaded(state_.device, tables_.variables);
  Buffer<kernel::host::Member> members_ = uploaded(state_.device, tables_.members);
  Buffer<kernel::host::Well> wells_ = uploaded(state_.device, tables_.wells);
  Buffer<kernel::host::BiasReplica> settings_{state_.device, replicas_};
  Buffer<kernel::host::VariableSums> sums_{state_.device, replicas_* tables_.form.variables};
  Buffer<kernel::host::Measured> measured_{state_.device, sums_.size()};
  Buffer<kernel::Force> contacts_{state_.device, replicas_* tables_.form.members};
  Buffer<kernel::host::Hill> hills_{state_.device, replicas_};
  Buffer<i64> no_words_{state_.device, 0};
  Buffer<std::array<float, 4>> no_reference_{state_.device, 0};
  const RawBuffer& reference_ = memory_if(
      variable_references, u64{tables_.form.members} * tables_.form.shapes, no_reference_);
  const Buffer<i64>& grids_ = memory_if(entry_.metadynamics.value_or(Metadynamics{}).key(),
                                        tables_.form.grid_points, no_words_);
  const Buffer<i64>& work_ = memory_if({"bias_work"}, tables_.form.works, no_words_);
  Kernel<kernel::host::BiasSignature> apply_ =
      load_fitting<kernel::host::BiasSignature>(state_.device, "apply_biases",
                                                state_.device.info().backend == Backend::cpu ? 1
                                                : tables_.form.members > 64                  ? 256
                                                                                             : 32,
                                                bias_program);
  Kernel<kernel::host::BiasSignature> count_{state_.device, bias_program(apply_.group_size()),
                                             "count_contacts"};
  Kernel<kernel::host::HillSignature> lay_{state_.device, bias_program(apply_.group_size()),
                                           "lay_hills"};
};

}  // namespace

std::unique_ptr<Force> BiasPotential::make_force(const ForceContext& context) const {
  return std::make_unique<BiasForce>(context, *this);
}

}  // namespace lockstep
