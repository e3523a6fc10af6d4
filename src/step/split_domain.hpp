#pragma once

#include "step/domain.hpp"
#include "step/routes.hpp"
#include "step/transport.hpp"

namespace lockstep {

/// One rank's brick of the box. The device holds the atoms that were in the brick at the last list
/// build, which it owns, mixed with copies of those that were within the list radius of it, its
/// halo. While the list holds, no other atom can come inside the cutoff of an owned one.
class SplitDomain final : public Domain {
 public:
  SplitDomain(Device& device, Transport& transport);

  bool split() const override { return true; }
  void check(const Tuning& tuning) override;
  void upload(DeviceState& state, std::span<const System* const> systems) override;
  std::vector<System> download(const DeviceState& state) override;
  void migrate(DeviceState& state) override;
  void exchange(DeviceState& state) override;
  void sum(std::span<i64> words) override;
  void combine(kernel::Flags& flags) override;

 private:
  /// The other ranks are numbered on from this one, which comes after the last of them.
  u32 peers() const { return transport_.ranks() - 1; }
  u32 rank_of(u32 peer) const { return (transport_.rank() + 1 + peer) % transport_.ranks(); }
  /// Of the first `count` ranks in that order.
  std::vector<kernel::Brick> halos(const DeviceState& state, u32 count) const;

  /// Into atoms_out_.
  void pack_atoms(const DeviceState& state, const Routes& routes);
  void unpack_atoms(DeviceState& state, const Buffer<kernel::PackedAtom>& atoms, u32 first,
                    u32 count, u32 first_slot) const;
  /// Sends each peer what was packed along its route. Gives the number of elements that came.
  template <class T>
  u32 send_along_routes(const Buffer<T>& out, Buffer<T>& in);

  Device& device_;
  Transport& transport_;
  std::vector<kernel::Brick> regions_;  ///< Of each rank.
  Routes routes_;
  bool just_migrated_ = false;

  Kernel<decltype(kernel::host::pack_atoms)> pack_atoms_;
  Kernel<decltype(kernel::host::unpack_atoms)> unpack_atoms_;
  Kernel<decltype(kernel::host::index_copies)> index_copies_;
  Kernel<decltype(kernel::host::pack_positions)> pack_positions_;
  Kernel<decltype(kernel::host::unpack_positions)> unpack_positions_;
  Buffer<kernel::PackedAtom> atoms_out_{device_, 0};
  Buffer<kernel::PackedAtom> atoms_in_{device_, 0};
  Buffer<kernel::PackedPosition> positions_out_{device_, 0};
  Buffer<kernel::PackedPosition> positions_in_{device_, 0};
  Buffer<u32> slot_of_id_{device_, 0};  ///< Right for the copies only.
};

}  // namespace lockstep
