#pragma once

#include "parallel/domain_grid.hpp"
#include "parallel/load_balancer.hpp"
#include "parallel/routes.hpp"
#include "state/device_state.hpp"

namespace lockstep {

/// One rank's subdomain of the box. The device holds the atoms that were in the subdomain at the
/// last list build, which it owns, mixed with ghosts of those that were within the list radius of
/// it, its halo. While the list holds, no other atom can come inside the cutoff of an owned one.
class SplitDomain final : public Domain {
 public:
  /// The first rank's system gives the first subdomains, and which atoms must stay together.
  SplitDomain(Device& device, Transport& transport, const System& system);

  const CommunicationStatistics& statistics() const { return halo_exchange_.statistics(); }

  kernel::Role role() const override {
    return transport_.rank() == 0 ? kernel::ROLE_FIRST : kernel::ROLE_OTHER;
  }
  u32 rank() const override { return transport_.rank(); }
  u32 ranks() const override { return transport_.ranks(); }
  std::vector<u32> fastest_ranks() const override;
  std::array<u32, 3> parts() const override { return grid_.parts(); }
  std::array<u32, 3> room_in(const Box& box, double radius) const override;
  kernel::Subdomain range_of(u32 rank, const Box& box) const override;
  std::optional<PairDuty> pair_duty() const override { return duty_; }

  void agree(Tuning& tuning) override;
  double timed(const std::function<void()>& batch) override;
  bool rebalanced() const override { return rebalanced_; }

  void share(const std::function<void(Wire&)>& work) override;
  void upload(DeviceState& state, std::span<const System* const> systems) override;
  void migrate(DeviceState& state, u32 elapsed, bool pairs_only) override;
  void widen(const DeviceState& state) override;

  void exchange(DeviceState& state) override;
  void forward(const RawBuffer& array) override;
  bool sending() const override { return awaited_ != nullptr; }
  void receive() override;
  void sum_back(const RawBuffer& array) override;
  void send_back(u32 words, const Packing& pack, const Packing& add) override;
  void trade(const Buffer<u32>& out, const Starts& leaving, Buffer<u32>& in,
             const Starts& arriving) override;

  void sum(std::span<i64> words) override;
  void sum(const RawBuffer& array) override;
  void combine(kernel::Flags& flags) override;

 private:
  struct DeviceKind {
    bool gpu;
    bool native;  ///< True for the CPU back end.
  };

  void gather_bytes(std::span<std::byte> own, Reach reach,
                    const std::function<std::byte*(u64)>& room) override;
  /// Begins to ship the elements at these slots.
  void ship(u32 words, const Packing& pack, const Buffer<u32>& slots, Starts leaving,
            Starts arriving);
  Packing packing_of(const RawBuffer& array) const;
  bool can_share_pairs(const Box& box, double radius) const;
  bool halved() const { return duty_ && duty_->halved; }
  /// Leaves the state with the atoms that this rank owns from now on, and no ghosts.
  void hand_over_atoms(DeviceState& state, u32 elapsed);
  /// They replace the state's atoms from `first_slot` on.
  void take_atoms(DeviceState& state, u32 first_slot, const Buffer<kernel::PackedAtom>& atoms,
                  u32 count) const;
  /// Adds the ghosts, and finds the routes that keep them up to date.
  void renew_ghosts(DeviceState& state);

  Device& device_;
  Transport& transport_;
  HaloExchange halo_exchange_{device_, transport_};
  DomainGrid grid_;
  LoadBalancer load_balancer_;
  bool rebalanced_ = false;
  std::vector<DeviceKind> kinds_;  ///< Of each rank.
  double skin_ = 0;
  std::optional<PairDuty> duty_;
  /// Once half of the halo was too little, so many migrations keep all of it. Each time there are
  /// more.
  u64 whole_migrations_ = 0, patience_ = 16;
  double spread_ = 0;         ///< What halos have beyond the list radius, for bonded atoms.
  bool tied_ = false;         ///< True if some atoms must stay together, with their lead.
  bool mostly_free_ = false;  ///< See TiedGroups.
  Buffer<u32> leads_{device_, 0};
  Routes departures_{device_};
  Routes routes_{device_};  ///< Of the atoms that others have ghosts of.
  Starts arrivals_;
  Buffer<u32> ghost_slots_{device_, 0};  ///< In the order in which they arrive.
  bool migrated_ = false;                ///< Until the next exchange.
  const RawBuffer* awaited_ = nullptr;

  Kernel<decltype(kernel::host::sift_atoms)> sift_atoms_{device_, halo_program(), "sift_atoms"};
  Kernel<decltype(kernel::host::route_ghosts)> route_ghosts_{device_, halo_program(),
                                                             "route_ghosts"};
  Kernel<decltype(kernel::host::follow_sort)> follow_sort_{device_, halo_program(), "follow_sort"};
  Kernel<decltype(kernel::host::forget_slots)> forget_slots_{device_, halo_program(),
                                                             "forget_slots"};
  Kernel<decltype(kernel::host::pack_atoms)> pack_atoms_{device_, halo_program(), "pack_atoms"};
  Kernel<decltype(kernel::host::unpack_atoms)> unpack_atoms_{device_, halo_program(),
                                                             "unpack_atoms"};
  Kernel<decltype(kernel::host::pack_ghosts)> pack_ghosts_{device_, halo_program(), "pack_ghosts"};
  Kernel<decltype(kernel::host::unpack_ghosts)> unpack_ghosts_{device_, halo_program(),
                                                               "unpack_ghosts"};
  Kernel<decltype(kernel::host::pack_words)> pack_words_{device_, halo_program(), "pack_words"};
  Kernel<decltype(kernel::host::unpack_words)> unpack_words_{device_, halo_program(),
                                                             "unpack_words"};
  Kernel<decltype(kernel::host::add_words)> add_words_{device_, halo_program(), "add_words"};

  Buffer<kernel::PackedAtom> atoms_out_{device_, 0}, atoms_in_{device_, 0};
  Buffer<kernel::PackedGhost> ghosts_out_{device_, 0}, ghosts_in_{device_, 0};
  Buffer<u32> words_out_{device_, 0}, words_in_{device_, 0};
};

}  // namespace lockstep
