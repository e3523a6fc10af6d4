#include <algorithm>
#include <cstring>

#include "core/portable_math.hpp"
#include "forces/coulomb/excluded_pairs.hpp"
#include "forces/coulomb/extra_charges.hpp"
#include "forces/coulomb/screening.hpp"
#include "forces/coulomb/triple_loop.hpp"
#include "forces/pair/pair_loop.hpp"
#include "forces/pair/pair_programs.hpp"
#include "forces/pair/pair_table.hpp"
#include "forces/pme/mesh_transfer.hpp"

namespace lockstep {
namespace {

std::vector<kernel::PairRow> charged_table(const DeviceState& state,
                                           const kernel::Screening& screening,
                                           const PairPotential* partner) {
  std::vector<kernel::PairRow> rows =
      partner != nullptr
          ? pair_table(*partner, state.units)
          : std::vector<kernel::PairRow>(state.species.size() * state.species.size());
  for (kernel::PairRow& row : rows) row.cutoff2 = screening.cutoff2;
  const std::size_t first = rows.size();
  rows.resize(first + sizeof(screening) / sizeof(kernel::PairRow));
  std::memcpy(&rows[first], &screening, sizeof(screening));
  return rows;
}

std::string explain_full_mesh(const FaultScene& /*scene*/) {
  return "one point of the mesh has more charge than it can hold.\n  "
         "Use a smaller tolerance, which gives a finer mesh.";
}

/// The pairs, the mesh and the exclusions of charges.
class CoulombForce final : public Force {
 public:
  CoulombForce(const ForceContext& context, const CoulombPotential& entry)
      : Force(context),
        entry_(entry),
        fit_(entry.fit()),
        screening_(screening_for(state_, entry, fit_)) {
    context_.pass.coulomb_entry = context_.pass.entry;
    context_.pass.fault =
        state_.faults.declare({"mesh", Fault::Origin::other_force, explain_full_mesh});
  }

  ListNeed needs() const override { return ListNeed::pairs; }

  Triples* triples() override {
    if (!TripleLoop::suits(state_)) return nullptr;
    if (!triple_loop_) triple_loop_.emplace(context_, rows_);
    return &triple_loop_->triples();
  }

  /// One kernel does the charges and the first Lennard-Jones entry that has their cutoff.
  std::vector<const Force*> absorb(std::span<const Force* const> others) override {
    extra_ = nullptr;
    for (const Force* other : others) {
      if (other->extra_charges() != nullptr) extra_ = other->extra_charges();
    }
    const auto alike = [&](const PairParameters& pair) {
      return pair.cutoff == 0 || pair.cutoff == entry_.radius;
    };
    for (const Force* other : others) {
      const auto* pairs = dynamic_cast<const PairPotential*>(&other->context().potential);
      if (pairs == nullptr || !pairs->is_lennard_jones() || pairs->ramped() ||
          !std::ranges::all_of(pairs->pairs.sets(), alike))
        continue;
      pair_with(pairs, other->context().pass.entry);
      return {other};
    }
    pair_with(nullptr, context_.pass.coulomb_entry);
    return {};
  }

  std::vector<Launch> bind(const Lists& lists) override {
    const kernel::PairForm form = {.potential = kernel::POTENTIAL_CHARGED,
                                   .truncation = truncation_,
                                   .species = static_cast<u32>(state_.species.size()),
                                   .terms = static_cast<u32>(fit_.energy.size()) - 1,
                                   .linear = fit_.linear != 0};
    const PairLoop loop = {form, entry_.radius, table_, no_sites_, &screening_};
    kernel::ForcePass own = pair_pass(context_, loop);
    own.narrow_bound = narrow_bound(1 / (2 * knee_of(entry_)));

    transfer_.reset();
    if (entry_.has_mesh() && !(mesh_ && mesh_->suits(entry_))) mesh_.emplace(state_, entry_);
    if (mesh_ && extra_ != nullptr) extra_->use(*mesh_);
    transfer_ = mesh_transfer(state_, mesh_ ? &*mesh_ : nullptr, lists, form.terms);

    std::vector<Launch> launches;
    if (lists.triples != nullptr && triple_loop_) {
      launches = mesh_after_clearing(own);
      launches.push_back(triple_loop_->bind(*lists.triples, own, table_, screening_));
    } else {
      if (mesh_) launches = {mesh_launch(own)};
      launches.emplace_back(pair_launch(context_, lists, loop)).pass = own;
    }
    if (!excluded_ && ExcludedPairs::suits(state_)) excluded_.emplace(state_, form.terms);
    const auto correct = [this](const kernel::ForcePass& pass) {
      if (corrects_apart(pass))
        excluded_->correct(table_, mesh_ ? mesh_->shape() : kernel::host::MeshShape{}, pass);
    };
    const auto finish = [this](kernel::ForcePass pass) {
      if (corrects_apart(pass)) pass.excluding = 0;
      transfer_->finish(table_, pass, context_.stripes);
    };
    if (excluded_) launches.push_back({correct, own, Launch::Output::adds_atomically});
    launches.push_back({.queue = finish,
                        .pass = own,
                        .output = Launch::Output::adds_atomically,
                        .order = Launch::Queue::after_aside});
    return launches;
  }

  void follow_search(u32 /*elapsed*/) override {
    if (!mesh_ || !state_.domain.split()) return;
    mesh_->follow_domain();
    if (extra_ != nullptr) extra_->follow_domain();
  }

 private:
  bool corrects_apart(const kernel::ForcePass& pass) const {
    return excluded_ && (pass.actions & kernel::TALLY) == 0;
  }

  /// The pass over pairs tallies for `entry`, and then moves the charges' part to their own.
  void pair_with(const PairPotential* partner, u32 entry) {
    context_.pass.entry = entry;
    truncation_ = partner != nullptr ? static_cast<u32>(partner->truncation) : 0;
    rows_ = charged_table(state_, screening_, partner);
    table_.assign(rows_);
    if (triple_loop_ && !triple_loop_->adopt(rows_)) triple_loop_.reset();
  }

  void solve_meshes(const kernel::ForcePass& pass) {
    if (extra_ != nullptr) extra_->spread(pass);
    mesh_.value().solve(pass, context_.stripes, state_.replicas, state_.replica_count());
    if (extra_ != nullptr) extra_->solve(pass);
  }

  /// The mesh's launches are too short to fill a GPU, so they run beside the pairs. Ranks must wait
  /// for each other between them, and do so first, while the halo exchange has them in step.
  Launch mesh_launch(const kernel::ForcePass& own) {
    const auto solve = [this](const kernel::ForcePass& pass) {
      transfer_->spread(pass);
      solve_meshes(pass);
    };
    return {.queue = solve,
            .pass = own,
            .order = state_.domain.split() ? Launch::Queue::main : Launch::Queue::aside};
  }

  /// The pairs of triples only add to the forces, and leave room for the transforms alone.
  std::vector<Launch> mesh_after_clearing(const kernel::ForcePass& own) {
    const auto spread = [this](const kernel::ForcePass& pass) {
      transfer_->spread_and_clear(pass);
    };
    const auto solve = [this](const kernel::ForcePass& pass) { solve_meshes(pass); };
    std::vector<Launch> launches = {{spread, own, Launch::Output::finalizes}};
    if (mesh_) launches.push_back({.queue = solve, .pass = own, .order = Launch::Queue::aside});
    return launches;
  }

  const CoulombPotential& entry_;
  ScreeningFit fit_;
  kernel::Screening screening_;
  u32 truncation_ = 0;
  std::vector<kernel::PairRow> rows_;
  std::optional<TripleLoop> triple_loop_;
  std::optional<ExcludedPairs> excluded_;
  Buffer<kernel::PairRow> table_{state_.device, 0};
  Sites no_sites_{state_.device};
  std::optional<Mesh> mesh_;
  std::unique_ptr<MeshTransfer> transfer_;
  ExtraCharges* extra_ = nullptr;
};

}  // namespace

std::unique_ptr<Force> CoulombPotential::make_force(const ForceContext& context) const {
  return std::make_unique<CoulombForce>(context, *this);
}

}  // namespace lockstep
