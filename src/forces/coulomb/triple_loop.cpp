#include "forces/coulomb/triple_loop.hpp"

#include <algorithm>

#include "forces/pair/pair_programs.hpp"
#include "neighbor/triples/triple_list.hpp"

namespace lockstep {
namespace {

bool acts(const kernel::PairRow& row) { return row.potential[0] != 0 || row.potential[1] != 0; }

std::vector<bool> species_with_lennard_jones(const std::vector<kernel::PairRow>& rows,
                                             std::size_t species) {
  std::vector<bool> has(species);
  for (std::size_t a = 0; a < species; ++a)
    has[a] = std::ranges::any_of(std::span(rows).subspan(a * species, species), acts);
  return has;
}

std::vector<bool> by_id(const std::vector<bool>& by_species, const DeviceState& state) {
  std::vector<bool> values(state.system_atoms);
  for (u32 id = 0; id < state.system_atoms; ++id)
    values[id] = by_species[state.topology.species_by_id[id]];
  return values;
}

}  // namespace

Program triple_program(kernel::PairForm form, u32 group_size, u32 entry_kinds,
                       kernel::host::TripleTally tally, const kernel::Screening& screening) {
  Program program = tile_program(form, 1, group_size, &screening);
  program.file = "forces/coulomb/gpu/triple_forces.h";
  program.defines["ENTRY_KINDS"] = std::to_string(entry_kinds);
  // That is 96 registers. With fewer, NVIDIA's OpenCL spills sums in the loop for proteins.
  program.defines["REGISTER_THREADS"] =
      std::to_string(std::max(group_size, tally == kernel::host::FORCES_ONLY ? 672u : 512u));
  program.defines["TRIPLE_TALLY"] = std::to_string(tally);
  return program;
}

bool TripleLoop::suits(const DeviceState& state) {
  return state.device.info().backend != Backend::cpu && !state.domain.split() &&
         !state.keeps_virials && !state.topology.species_by_id.empty() &&
         state.system_atoms <= NEVER >> TRAIT_BITS;
}

TripleLoop::TripleLoop(const ForceContext& context, const std::vector<kernel::PairRow>& rows)
    : state_(context.state),
      stripes_(context.stripes),
      has_lennard_jones_(species_with_lennard_jones(rows, state_.species.size())),
      triples_(state_.device, *state_.topology.source, by_id(has_lennard_jones_, state_)) {
  adopt(rows);
}

bool TripleLoop::adopt(const std::vector<kernel::PairRow>& rows) {
  if (species_with_lennard_jones(rows, state_.species.size()) != has_lennard_jones_) return false;
  std::vector<kernel::host::LennardJonesPair> pairs;
  common_ = rows.front();
  for (const kernel::PairRow& row :
       std::span(rows).first(state_.species.size() * state_.species.size())) {
    pairs.push_back({row.potential[0], row.potential[1]});
    if (acts(row)) common_ = row;
  }
  pairs_.assign(pairs);
  return true;
}

Launch TripleLoop::bind(const TripleList& list, const kernel::ForcePass& own,
                        const Buffer<kernel::PairRow>& table, const kernel::Screening& screening) {
  using namespace kernel::host;
  const auto load = [&](TripleTally tally) {
    return load_fitting<TripleForcesSignature>(
        state_.device, "triple_forces", list.groups().force_threads, [&](u32 size) {
          return triple_program(own.form, size, list.entry_kinds(), tally, screening);
        });
  };
  const Kernel<decltype(finalize_energy_shares)> energies(state_.device, force_program(),
                                                          "finalize_energy_shares");
  auto scatter = [this, &list, &table, energies, forces = load(FORCES_ONLY),
                  diagonal = load(WITH_DIAGONAL),
                  whole = load(WITH_TOTALS)](const kernel::ForcePass& pass) mutable {
    auto& chosen = (pass.actions & kernel::TALLY) == 0    ? forces
                   : (pass.actions & TALLY_DIAGONAL) != 0 ? diagonal
                                                          : whole;
    list.launch(chosen, table, pairs_, common_, state_.forces, shares_, stripes_, pass);
    if ((pass.actions & TALLY_SHARES) != 0)
      energies(state_.atoms, state_.replica_count(), state_.replicas, shares_, pass,
               state_.energies);
  };
  return {scatter, own, Launch::Output::adds_atomically};
}

}  // namespace lockstep
