#include <algorithm>
#include <bit>

#include "core/portable_math.hpp"
#include "forces/force.hpp"
#include "forces/scattering.hpp"
#include "forces/three_body/three_body_potential.hpp"
#include "forces/three_body/three_body_program.hpp"

namespace lockstep {
namespace {

using portable::to_float;

constexpr u32 first_bond_room = 16;

std::vector<kernel::Triplet> triplets_of(const ThreeBodyPotential& entry, double quantum) {
  const u32 count = entry.element_count;
  std::vector<kernel::Triplet> triplets(entry.triplets.size());
  for (u32 index = 0; index < triplets.size(); ++index) {
    const auto& mirror = entry.triplet(index / count / count, index % count, index / count % count);
    const ThreeBodyStyle::Parts parts = entry.style.parts(entry.triplets[index], mirror, quantum);
    for (u32 part = 0; part < parts.size(); ++part)
      std::ranges::transform(parts[part], triplets[index].parts[part], to_float);
  }
  return triplets;
}

std::vector<kernel::BondRule> rules_of(const ThreeBodyPotential& entry) {
  std::vector<kernel::BondRule> rules;
  for (const std::optional<u32>& own : entry.elements) {
    for (const std::optional<u32>& other : entry.elements) {
      const double reach = own && other ? entry.reach(*own, *other) : 0;
      rules.push_back({to_float(reach * reach), other.value_or(0)});
    }
  }
  return rules;
}

/// It keeps rows of its own, since its cutoff is short and the CPU's list has each pair only once.
class ThreeBodyForce final : public Force {
 public:
  ThreeBodyForce(const ForceContext& context, const ThreeBodyPotential& entry,
                 const std::vector<kernel::Triplet>& triplets)
      : Force(context),
        form_{entry.style.kernel, static_cast<u32>(entry.elements.size()), entry.element_count,
              first_bond_room},
        rules_(uploaded(state_.device, rules_of(entry))),
        triplets_(uploaded(state_.device, triplets)),
        first_triplet_(triplets.front()) {}

  ListNeed needs() const override { return ListNeed::cells; }

  std::vector<Launch> bind(const Lists& lists) override {
    search_ = lists.search.get();
    scattered_.reallocate(state_.references.size());
    rows_.reset();
    if (search_ != nullptr) rows_ = rows_within(state_, lists, context_.potential.longest_cutoff());
    return scattering_launches(
        context_, [this](const kernel::ForcePass& pass) { scatter(pass); }, scattered_);
  }

  void follow_search(u32 elapsed) override {
    if (rows_) rows_->build(search_->cell_starts(), elapsed);
  }

  void grow(const kernel::Flags& flags) override {
    if (rows_) rows_->grow(flags);
    if (flags.most_bonds <= form_.room) return;
    form_.room = std::bit_ceil(flags.most_bonds);
    forces_ = load();
  }

 private:
  Kernel<kernel::host::ThreeBodySignature> load() const {
    return {state_.device, with_heat_flux(three_body_program(form_), state_.measures_heat_flux),
            "three_body_forces"};
  }

  void scatter(kernel::ForcePass pass) const {
    const auto launch = [&](kernel::ListPart part, const Buffer<u32>& list,
                            const Buffer<u32>& lengths) {
      pass.part = part;
      forces_(part.rows, state_.replica_count(), state_.replicas, state_.now.positions,
              state_.now.fine_positions, list, lengths, rules_, triplets_, first_triplet_,
              scattered_, form_, pass, state_.all_velocities, context_.stripes, state_.energies,
              state_.virials);
    };
    if (!rows_) return launch({0, state_.slots}, no_list_, no_list_);
    for (const AtomRows::Part& part : rows_->parts())
      launch(part.shape, part.entries, rows_->lengths());
  }

  kernel::ThreeBodyForm form_;
  Buffer<kernel::BondRule> rules_;
  Buffer<kernel::Triplet> triplets_;
  kernel::Triplet first_triplet_;
  Buffer<kernel::Force> scattered_{state_.device, 0};
  Buffer<u32> no_list_{state_.device, 0};
  Kernel<kernel::host::ThreeBodySignature> forces_ = load();
  const NeighborSearch* search_ = nullptr;
  std::unique_ptr<AtomRows> rows_;
};

}  // namespace

std::unique_ptr<Force> ThreeBodyPotential::make_force(const ForceContext& context) const {
  return std::make_unique<ThreeBodyForce>(context, *this,
                                          triplets_of(*this, context.state.units.force_quantum));
}

}  // namespace lockstep
