#pragma once

#include "forces/force.hpp"
#include "forces/named/host.hpp"

namespace lockstep {

inline Program named_program() { return {"forces/named/kernels.h", {}}; }

/// A step that tallies only for a barostat gives no row.
inline bool gives_a_sample(const kernel::ForcePass& pass) {
  return (pass.actions & (kernel::TALLY | TALLY_DIAGONAL)) == kernel::TALLY;
}

/// A few atoms that a force needs on every rank, wherever they are. The system must have a
/// topology, if only an empty one.
class NamedAtoms {
 public:
  /// The ids are in ascending order.
  NamedAtoms(const ForceContext& context, const std::vector<u32>& ids);

  /// Returns an atom's place among them, or NEVER.
  u32 place_of(u32 id) const;

  /// Returns a force's launches, with that which must go before them.
  std::vector<Launch> after_gathering(std::vector<Launch> launches) const;
  /// Likewise, and with that which must follow if they add to the forces.
  std::vector<Launch> around(std::vector<Launch> launches) const;

  /// Calls a kernel with NAMED_PARAMETERS and the rest.
  template <class Kernel, class... Rest>
  void launch(const Kernel& kernel, u64 items, const kernel::ForcePass& pass,
              const Rest&... rest) const {
    kernel(items, state_.replica_count(), state_.replicas, state_.now.positions, state_.now.images,
           state_.references, state_.topology.slots_by_id, named_, static_cast<u32>(ids_.size()),
           gathered_, owed_, state_.forces, pass, stripes_, state_.energies, state_.virials,
           rest...);
  }

 private:
  DeviceState& state_;
  const Buffer<i64>& stripes_;
  std::vector<u32> ids_;
  Buffer<u32> named_ = uploaded(state_.device, ids_);
  Buffer<kernel::host::Unwrapped> gathered_{state_.device, ids_.size()};
  Buffer<kernel::host::Owed> owed_{state_.device, ids_.size() * state_.replica_count()};
  Kernel<kernel::host::NamedSignature> gather_{state_.device, named_program(), "gather_named"};
  Kernel<kernel::host::NamedSignature> deliver_{state_.device, named_program(), "deliver_named"};
};

/// Sorts the ids, and drops repeats.
std::vector<u32> distinct(std::vector<u32> ids);

}  // namespace lockstep
