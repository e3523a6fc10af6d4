#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>

#include "core/wire.hpp"
#include "cpu/language.hpp"
#include "device/buffer.hpp"
#include "state/tuning.hpp"

namespace lockstep {

class DeviceState;

/// Where the elements for each peer begin in a buffer, and then where they end. Peers are the other
/// ranks, numbered on from this one.
using Starts = std::vector<u32>;

/// The part of space that one rank owns. This base is all of space, so it has little to do. Where
/// there are several ranks, all of them make each call that is not const together.
class Domain {
 public:
  enum class Reach { all_ranks, first_rank };
  /// A rank computes the pairs within its region, and those with atoms above it.
  struct PairDuty {
    kernel::Subdomain region;
    bool halved;  ///< True if its only other ghosts are atoms that have bonded partners.
  };

  virtual ~Domain() = default;

  /// It has no state, so any number of runs can share it.
  static Domain& whole();

  virtual kernel::Role role() const { return kernel::ROLE_ALONE; }
  bool split() const { return role() != kernel::ROLE_ALONE; }
  virtual u32 rank() const { return 0; }
  virtual u32 ranks() const { return 1; }
  /// Those that have a GPU, or all if none has.
  virtual std::vector<u32> fastest_ranks() const { return {0}; }
  /// How many ranks lie along each box vector.
  virtual std::array<u32, 3> parts() const { return {1, 1, 1}; }
  /// How many times this rank's atoms would fit side by side along each box vector.
  virtual std::array<u32, 3> room_in(const Box& /*box*/, double /*radius*/) const {
    return {1, 1, 1};
  }

  /// Where a rank's own atoms can be, from their last migration for as long as the list holds.
  virtual kernel::Subdomain range_of(u32 /*rank*/, const Box& /*box*/) const {
    return {{0, ~0u}, {0, ~0u}, {0, ~0u}};
  }
  /// Is set if the ranks compute each pair across a face only once, until they next migrate.
  virtual std::optional<PairDuty> pair_duty() const { return std::nullopt; }

  /// Gives the ranks one skin. Throws InputError if they cannot run with the tuning.
  virtual void agree(Tuning& /*tuning*/) {}
  /// Runs a batch, and gives the seconds of the slowest rank. Work then moves to faster ones.
  virtual double timed(const std::function<void()>& batch);
  /// True if the domain boundaries have moved and the atoms have not yet migrated.
  virtual bool rebalanced() const { return false; }

  /// Calls `work` with a wire that the first rank writes to, and the others then read. If the first
  /// throws InputError or InstabilityError, all do. A rank alone has nothing to share.
  virtual void share(const std::function<void(Wire&)>& /*work*/) {}
  /// Does work on the first rank alone, since it needs the whole system. All get its result.
  template <class Work>
  auto from_first(Work work) {
    if (!split()) return work();
    if constexpr (std::is_void_v<decltype(work())>) {
      share([&](const Wire& wire) {
        if (!wire.reading()) work();
      });
    } else {
      decltype(work()) result{};
      share([&](Wire& wire) {
        if (!wire.reading()) result = work();
        wire(result);
      });
      return result;
    }
  }

  /// Replaces the atoms with this rank's share of each replica. Only the first rank's systems
  /// count.
  virtual void upload(DeviceState& state, std::span<const System* const> systems);
  /// Hands atoms to their new owners and renews the ghosts, before a list is built. It resizes the
  /// state. The caller must then send the records, sort the atoms just once, and call `exchange`.
  /// With `pairs_only`, no force reads ghosts other than through the list of pairs.
  virtual void migrate(DeviceState& /*state*/, u32 /*elapsed*/, bool /*pairs_only*/) {}
  /// Takes ghosts from all sides, or else from further away, after the flag `thin_at`.
  virtual void widen(const DeviceState& /*state*/) {}

  /// Begins to bring the positions of the ghosts up to date.
  virtual void exchange(DeviceState& /*state*/) {}
  /// Begins to give each ghost its owner's element of any array by slot.
  virtual void forward(const RawBuffer& /*array*/) {}
  /// True if one of those has yet to be received.
  virtual bool sending() const { return false; }
  /// Ends it. Until then, only work that reads no ghost may be queued.
  virtual void receive() {}
  /// Adds each ghost's element of an array by slot to its owner's. The elements are made of 64-bit
  /// integers.
  virtual void sum_back(const RawBuffer& /*array*/) {}
  /// Queues a kernel between the elements at `count` slots and their packed words.
  using Packing =
      std::function<void(u32 count, const Buffer<u32>& slots, const Buffer<u32>& words)>;
  /// The same for elements of so many 32-bit words, in any layout. A slot may be added to twice.
  virtual void send_back(u32 /*words*/, const Packing& /*pack*/, const Packing& /*add*/) {}
  /// Sends each peer its words, and returns with theirs. It grows `in`.
  virtual void trade(const Buffer<u32>& /*out*/, const Starts& /*leaving*/, Buffer<u32>& /*in*/,
                     const Starts& /*arriving*/) {}
  /// Adds up an array over all ranks. Its elements are 32-bit integers, or are made of 64-bit ones.
  /// It waits for the device.
  virtual void sum(const RawBuffer& /*array*/) {}
  virtual void sum(std::span<i64> /*words*/) {}
  /// Makes the flags those of all ranks, but for the room that this rank's list lacked.
  virtual void combine(kernel::Flags& /*flags*/) {}

  /// Replaces the values by those of all ranks, in their order, or by none out of reach.
  template <class T>
  void gather(std::vector<T>& values, Reach reach) {
    std::vector<T> all;
    gather_bytes(std::as_writable_bytes(std::span(values)), reach, [&](u64 bytes) {
      all.resize(bytes / sizeof(T));
      return reinterpret_cast<std::byte*>(all.data());
    });
    values = std::move(all);
  }

 private:
  virtual void gather_bytes(std::span<std::byte> own, Reach /*reach*/,
                            const std::function<std::byte*(u64)>& room) {
    std::ranges::copy(own, room(own.size()));
  }
};

}  // namespace lockstep
