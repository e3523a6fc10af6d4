// The tables of kernels/forces/bias/layout.h.
#pragma once

#include "forces/bias/bias_potential.hpp"
#include "forces/bias/host.hpp"
#include "forces/named/named_atoms.hpp"

namespace lockstep {

inline Program bias_program(u32 group_size) {
  return {"forces/bias/gpu/kernels.h", {{"GROUP_SIZE", std::to_string(group_size)}}};
}

std::vector<u32> atoms_named_by(const BiasPotential& entry);

struct BiasTables {
  BiasTables(const ForceContext& context, const BiasPotential& entry, const NamedAtoms& named);

  std::vector<kernel::host::Variable> variables;
  std::vector<kernel::host::Member> members;
  std::vector<kernel::host::Well> wells;
  std::vector<kernel::host::BiasReplica> settings;  ///< With no offsets yet.
  kernel::host::BiasForm form{};                    ///< With no stage yet.
};

}  // namespace lockstep
