#pragma once

#include "step/atom_list.hpp"
#include "step/short_range_forces.hpp"

namespace lockstep {

/// One launch for each entry of the force field. All but the first add to the stored force, and
/// only the last moves the atoms.
class PairForces : public ShortRangeForces {
 public:
  PairForces(DeviceState& state, const Tally& tally, const ForceField& force_field);

  void compute(u32 actions, u32 elapsed) final;

 protected:
  /// Queues one entry.
  virtual void launch(const Buffer<kernel::PairRow>& table, kernel::PairPass pass) = 0;

  /// Queues the common kernel with 64-bit sums.
  void launch_wide(const Buffer<u32>& list, const Buffer<u32>& lengths,
                   const Buffer<kernel::PairRow>& table, kernel::PairPass pass) const;

  DeviceState& state_;
  const Tally& tally_;

 private:
  struct Entry {
    kernel::PairPass pass;
    Buffer<kernel::PairRow> table;
  };

  Kernel<decltype(kernel::host::wide_pair_forces)> wide_;
  std::vector<Entry> entries_;
};

/// Over every pair, with no list.
class AllPairForces final : public PairForces {
 public:
  using PairForces::PairForces;

 private:
  void launch(const Buffer<kernel::PairRow>& table, kernel::PairPass pass) override;

  Buffer<u32> no_list_{state_.device, 0};
};

/// Over an AtomList, with the back end's hot kernel.
class ListedPairForces final : public PairForces {
 public:
  ListedPairForces(DeviceState& state, const Tally& tally, const ForceField& force_field,
                   const AtomList& list, const Tuning& tuning);

 private:
  void launch(const Buffer<kernel::PairRow>& table, kernel::PairPass pass) override;

  const AtomList& list_;
  u32 threads_per_atom_;
  std::vector<Kernel<kernel::host::PairForcesSignature>> kernels_;
};

}  // namespace lockstep
