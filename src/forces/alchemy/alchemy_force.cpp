#include <fmt/format.h>

#include <algorithm>

#include "forces/alchemy/alchemy_tables.hpp"
#include "forces/coulomb/extra_charges.hpp"
#include "forces/coulomb/screening.hpp"

namespace lockstep {
namespace {

std::string explain_perturbed_force(const FaultScene& scene) {
  return fmt::format(
      "a force on the perturbed atom {} is out of range.\n  Remove its charge before its core "
      "softens, or set alchemy.soft_core.coulomb: true. If the run has just begun, minimise first.",
      scene.label(scene.culprit));
}

/// What the kernels of alchemy read, on a device.
class AlchemyArrays {
 public:
  AlchemyArrays(const ForceContext& context, const AlchemyPotential& entry)
      : named(context, atoms_named_by(entry)),
        state_(context.state),
        tables_(entry, state_, named) {
    std::vector<u32> own(state_.replica_count());
    for (u32 replica = 0; replica < own.size(); ++replica)
      own[replica] = context.of_replica<AlchemyPotential>(replica).window;
    own_windows_.assign(own);
    screening_.assign(std::vector{entry.coulomb
                                      ? screening_for(state_, *entry.coulomb, entry.coulomb->fit())
                                      : kernel::Screening{}});
  }

  /// Calls a kernel with ALCHEMY_PARAMETERS and the rest.
  template <class Kernel, class... Rest>
  void launch(const Kernel& kernel, u64 items, const kernel::ForcePass& pass,
              const Rest&... rest) const {
    named.launch(kernel, items, pass, state_.now.fine_positions, state_.topology.exclusions, roles_,
                 atoms_, terms_, mixed_terms_, rows_, screening_, windows_, own_windows_, mesh,
                 tables_.form, rest...);
  }

  const kernel::host::AlchemyForm& form() const { return tables_.form; }

  NamedAtoms named;
  kernel::host::MeshShape mesh{};

 private:
  DeviceState& state_;
  AlchemyTables tables_;
  Buffer<u32> roles_ = uploaded(state_.device, tables_.roles);
  Buffer<kernel::host::PerturbedAtom> atoms_ = uploaded(state_.device, tables_.atoms);
  Buffer<kernel::host::PerturbedTerm> terms_ = uploaded(state_.device, tables_.terms);
  Buffer<kernel::host::MixedTerm> mixed_terms_ = uploaded(state_.device, tables_.mixed_terms);
  Buffer<kernel::PairRow> rows_ = uploaded(state_.device, tables_.rows);
  Buffer<kernel::host::Lambdas> windows_ = uploaded(state_.device, tables_.windows);
  Buffer<kernel::Screening> screening_{state_.device, 0};
  Buffer<u32> own_windows_{state_.device, 0};
};

/// The perturbed charges on the meshes of kernels/forces/alchemy/kernels.h.
class PerturbedCharges final : public ExtraCharges {
 public:
  PerturbedCharges(const ForceContext& context, const AlchemyPotential& entry,
                   AlchemyArrays& arrays)
      : context_(context), entry_(entry), arrays_(arrays) {
    for (u32 replica = 0; replica < state_.replica_count(); ++replica) {
      const double lambda = entry.windows[context.of_replica<AlchemyPotential>(replica).window][0];
      if (lambda > 0 && lambda < 1) halfway_ = replica + 1;
    }
  }

  void use(const Mesh& mesh) override {
    first_ = &mesh;
    arrays_.mesh = mesh.shape();
    if (std::ranges::all_of(entry_.atoms,
                            [](const auto& atom) { return atom.charges[0] == atom.charges[1]; }))
      return;
    if (!(second_ && second_->suits(*entry_.coulomb))) second_.emplace(state_, *entry_.coulomb);
  }

  void follow_domain() override {
    arrays_.mesh = first_->shape();
    if (second_) second_->follow_domain();
  }

  void spread(const kernel::ForcePass& pass) const override {
    arrays_.launch(spread_, u64{arrays_.form().atoms} * SPLINE_ORDER * (seconds(pass) > 0 ? 2 : 1),
                   pass, first_->charges(), second().charges(), shadows_, seconds(pass));
  }

  void solve(const kernel::ForcePass& pass) override {
    if (second_ && seconds(pass) > 0)
      second_->solve(pass, context_.stripes, shadows_, seconds(pass));
  }

  void finish(const kernel::ForcePass& pass) const {
    arrays_.launch(finish_, u64{2} * arrays_.form().atoms, pass,
                   first_ != nullptr ? first_->potential() : no_potential_,
                   first_ != nullptr ? second().potential() : no_potential_, u32{first_ != nullptr},
                   seconds(pass));
  }

 private:
  const Mesh& second() const { return second_ ? *second_ : *first_; }

  /// How many replicas have a second mesh. At either end, it matters only to the energies of other
  /// windows.
  u32 seconds(const kernel::ForcePass& pass) const {
    if (!second_) return 0;
    return gives_a_sample(pass) ? state_.replica_count() : halfway_;
  }

  const ForceContext& context_;
  DeviceState& state_ = context_.state;
  const AlchemyPotential& entry_;
  AlchemyArrays& arrays_;
  /// The replicas up to the last that needs the second mesh at every step.
  u32 halfway_ = 0;
  const Mesh* first_ = nullptr;
  std::optional<Mesh> second_;
  Buffer<kernel::Replica> shadows_{state_.device, state_.replica_count()};
  Buffer<float> no_potential_{state_.device, 0};
  Kernel<kernel::host::SpreadPerturbedSignature> spread_{state_.device, alchemy_program(),
                                                         "spread_perturbed"};
  Kernel<kernel::host::FinishPerturbedSignature> finish_{state_.device, alchemy_program(),
                                                         "finish_perturbed"};
};

class AlchemyForce final : public Force {
 public:
  AlchemyForce(const ForceContext& context, const AlchemyPotential& entry)
      : Force(context), arrays_(context, entry) {
    context_.pass.fault =
        state_.faults.declare({"alchemy", Fault::Origin::other_force, explain_perturbed_force});
    context_.pass.form.truncation = static_cast<u32>(entry.lennard_jones.front().truncation);
    if (!entry.coulomb || entry.atoms.empty()) return;
    const ScreeningFit fit = entry.coulomb->fit();
    context_.pass.form.terms = static_cast<u32>(fit.energy.size()) - 1;
    context_.pass.form.linear = fit.linear != 0;
    charges_ = std::make_unique<PerturbedCharges>(context_, entry, arrays_);
  }

  ExtraCharges* extra_charges() const override { return charges_.get(); }

  std::vector<Launch> bind(const Lists& /*lists*/) override {
    const auto add = [this](const kernel::ForcePass& pass) {
      const u32 items = arrays_.form().terms + state_.atoms;
      const u32 parts = (pass.actions & kernel::TALLY) != 0 ? 1 : parts_;
      arrays_.launch(forces_, items + u64{parts - 1} * state_.atoms, pass,
                     std::max(state_.atoms, 1u), parts);
      if (gives_a_sample(pass))
        arrays_.launch(compare_, u64{items + 1} * arrays_.form().windows, pass, items + 1);
    };
    std::vector<Launch> launches = {{add, context_.pass, Launch::Output::adds_atomically}};
    if (charges_)
      launches.push_back(
          {.queue = [this](const kernel::ForcePass& pass) { charges_->finish(pass); },
           .pass = context_.pass,
           .output = Launch::Output::adds,
           .order = Launch::Queue::after_aside});
    return arrays_.named.around(std::move(launches));
  }

 private:
  /// A GPU would idle while a few threads each go through all perturbed atoms.
  u32 parts_of_pairs() const {
    constexpr u64 items_per_unit = 2048;
    const DeviceInfo& info = state_.device.info();
    const u64 items = std::max<u64>(u64{state_.system_atoms} * state_.replica_count(), 1);
    return static_cast<u32>(
        std::clamp<u64>(info.compute_units * items_per_unit / items, 1,
                        info.backend == Backend::cpu ? 1 : std::max(arrays_.form().atoms, 1u)));
  }

  AlchemyArrays arrays_;
  u32 parts_ = parts_of_pairs();
  std::unique_ptr<PerturbedCharges> charges_;
  Kernel<kernel::host::PerturbedForcesSignature> forces_{state_.device, alchemy_program(),
                                                         "perturbed_forces"};
  Kernel<kernel::host::CompareWindowsSignature> compare_{state_.device, alchemy_program(),
                                                         "compare_windows"};
};

}  // namespace

std::unique_ptr<Force> AlchemyPotential::make_force(const ForceContext& context) const {
  return std::make_unique<AlchemyForce>(context, *this);
}

}  // namespace lockstep
