#include "forces/eam/eam_heat_flux.hpp"
#include "forces/eam/eam_tables.hpp"
#include "forces/pair/pair_loop.hpp"

namespace lockstep {
namespace {

class EamForce final : public Force {
 public:
  EamForce(const ForceContext& context, const EamPotential& entry, const EamPasses& tables)
      : Force(context),
        entry_(entry),
        elements_(tables.elements),
        densities_(uploaded(state_.device, tables.densities)),
        forces_(uploaded(state_.device, tables.forces)) {
    context_.pass.fault = state_.faults.declare_warning(
        "an atom's electron density is beyond the table of its EAM file. The embedding energy is "
        "extrapolated along a straight line, as LAMMPS does");
    if (state_.measures_heat_flux) heat_flux_.emplace(context_, entry);
  }

  ListNeed needs() const override { return ListNeed::pairs; }

  std::vector<Launch> bind(const Lists& lists) override {
    sites_.atoms.reallocate(state_.references.size());
    sites_.embeddings.reallocate(state_.references.size());
    const double cutoff = entry_.longest_cutoff();
    const auto species = static_cast<u32>(entry_.elements.size());

    Launch density = pair_launch(
        context_, lists, {{kernel::POTENTIAL_DENSITY, 0, species}, cutoff, densities_, sites_});
    density.pass.narrow_bound = narrow_bound(1);
    density.output = Launch::Output::none;
    density.forwards = &sites_.atoms;
    // This pass has nothing to tally or to cap.
    density.queue = [loop = density.queue](kernel::ForcePass pass) {
      pass.actions &= kernel::ALL_PAIRS | INNER_TILES | BORDER_TILES;
      loop(pass);
    };
    if (heat_flux_) density.sum_heat_flux = heat_flux_->force().bind(lists).front().sum_heat_flux;
    return {density,
            pair_launch(context_, lists,
                        {{kernel::POTENTIAL_EMBEDDED, 0, elements_}, cutoff, forces_, sites_})};
  }

  void follow_search(u32 elapsed) override {
    if (heat_flux_) heat_flux_->force().follow_search(elapsed);
  }

  void grow(const kernel::Flags& flags) override {
    if (heat_flux_) heat_flux_->force().grow(flags);
  }

 private:
  const EamPotential& entry_;
  u32 elements_;
  Buffer<kernel::PairRow> densities_, forces_;
  Sites sites_{state_.device};
  std::optional<EamHeatFlux> heat_flux_;
};

}  // namespace

std::unique_ptr<Force> EamPotential::make_force(const ForceContext& context) const {
  return std::make_unique<EamForce>(context, *this, eam_passes(*this, context.state.units));
}

}  // namespace lockstep
