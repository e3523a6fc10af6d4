// The tables of kernels/forces/alchemy/layout.h.
#pragma once

#include "forces/alchemy/alchemy_potential.hpp"
#include "forces/alchemy/host.hpp"
#include "forces/named/named_atoms.hpp"

namespace lockstep {

inline Program alchemy_program() { return {"forces/alchemy/gpu/kernels.h", {}}; }

/// The perturbed atoms, and those of the terms that change.
std::vector<u32> atoms_named_by(const AlchemyPotential& entry);

struct AlchemyTables {
  AlchemyTables(const AlchemyPotential& entry, const DeviceState& state, const NamedAtoms& named);

  std::vector<u32> roles;
  std::vector<kernel::host::PerturbedAtom> atoms;
  std::vector<kernel::host::PerturbedTerm> terms;
  std::vector<kernel::host::MixedTerm> mixed_terms;
  std::vector<kernel::PairRow> rows;
  std::vector<kernel::host::Lambdas> windows;
  kernel::host::AlchemyForm form;
};

}  // namespace lockstep
