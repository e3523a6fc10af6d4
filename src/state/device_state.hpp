#pragma once

#include <span>
#include <vector>

#include "device/buffer.hpp"
#include "device/kernel.hpp"
#include "model/observables.hpp"
#include "state/device_topology.hpp"
#include "state/domain.hpp"
#include "state/faults.hpp"
#include "state/state_arrays.hpp"

namespace lockstep {

/// The arrays that say where the atoms are and how they move, in the order of the last sort.
struct AtomArrays {
  AtomArrays(Device& device, std::size_t slots)
      : positions(device, slots),
        fine_positions(device, slots),
        velocities(device, slots),
        images(device, slots) {}

  void copy_from(const AtomArrays& other);
  void reallocate(std::size_t slots);

  Buffer<kernel::Position> positions;
  Buffer<kernel::FinePosition> fine_positions;
  Buffer<kernel::Velocity> velocities;
  Buffer<kernel::Image> images;
};

/// The replicas on a device. They share their species and their number of atoms.
class DeviceState {
 public:
  /// With no atoms yet. If they are split among ranks, there is next to no room for them either.
  DeviceState(Device& owner, std::span<const Model* const> models, Domain& share);

  /// Of all replicas, for each of the device's compute units.
  u64 atoms_per_unit() const {
    return divide_up<u64>(u64{system_atoms} * replica_count(),
                          u64{device.info().compute_units} * domain.ranks());
  }
  u32 replica_count() const { return static_cast<u32>(records.size()); }

  bool tilted() const { return std::ranges::any_of(boxes, &Box::tilted); }
  /// The kernels' `tilted`, for pairs.
  u32 pair_geometry() const;

  /// Sets the number of atoms in a rank's one replica. The arrays may grow, and all but `now`
  /// then lose what they held.
  void resize(u32 count);

  /// Replaces all but the atoms of every replica.
  void set_metadata(std::span<const System* const> systems);
  /// Replaces the atoms and the metadata of every replica, in a state that is not split.
  void upload(std::span<const System* const> systems);

  // These give the atoms of all ranks, in id order. The ranks after the first get none.
  std::vector<System> download() const;
  using Fetched = std::function<System(u32 replica)>;
  /// Only transfers. What it returns puts the atoms in order, and any thread may call it.
  Fetched fetch_atoms() const;
  /// The forces, and the energies and virials of the last sample.
  std::vector<AtomResults> download_results() const;

  /// These queue copies of all that kernels change in the state, and copies back.
  void take_snapshot();
  void restore_snapshot();

  /// Queues what must follow each change in the order of the atoms.
  void index_atoms() const;

  /// Sends the records, with no flag raised.
  void send_records(u64 step);
  /// Sends the records in the middle of a batch, and leaves what the batch has changed.
  void update_records();
  /// Of each replica.
  std::vector<kernel::Flags> fetch_flags() const;

  /// Calls a kernel whose parameters begin with MOTION_PARAMETERS.
  template <class Kernel, class... Rest>
  void launch(const Kernel& kernel, u64 items, const Rest&... rest) const {
    kernel(items, replica_count(), replicas, now.positions, spare.positions, now.fine_positions,
           now.velocities, now.images, forces, references, rest...);
  }

  Device& device;
  Domain& domain;
  const bool searches_images;  ///< That of the force field.
  bool skewed = false;         ///< True while the lists and the pair loops search for them.
  UnitSystem units;
  std::vector<std::string> species;
  std::vector<System> metadata;  ///< Each replica between batches, but for its atoms.
  /// What lists and kernels are planned for: the metadata's box or, while that changes, a smaller
  /// one.
  std::vector<Box> boxes;
  u32 system_atoms;  ///< Per replica, on all ranks together.
  u32 atoms;         ///< Per replica. Where ranks share it, the most that this one has room for.
  u32 slots;         ///< Per replica. Kernels may read a vector's width past the last atom.
  std::vector<kernel::Replica> records;

  Buffer<kernel::Replica> replicas;
  AtomArrays now;
  AtomArrays spare;  ///< What a sort or a drift writes to. They then change places with `now`.
  Buffer<kernel::ReferencePosition> references;
  Buffer<u32> targets;  ///< A sort's own. If ranks share the box, it leaves each slot's new one.
  Buffer<kernel::Force> forces;
  Buffer<float> energies;
  bool measures_heat_flux;
  bool keeps_virials;  ///< Only for the heat flux, and where a trajectory has the stress.
  Buffer<kernel::BoxMatrix> virials;
  /// While the heat flux is measured, this has the velocities of the ghosts too.
  Buffer<kernel::Velocity> all_velocities{device, measures_heat_flux ? now.velocities.size() : 0};
  DeviceTopology topology;
  StateArrays arrays{device, static_cast<u32>(replicas.size())};
  Faults faults;

 private:
  struct HostArrays;

  /// Of a rank's values by slot, sends those of its own atoms to the first rank.
  template <class... Arrays>
  void gather(Arrays&... by_slot) const;
  u32 gathered_atoms() const { return domain.rank() == 0 ? system_atoms : 0; }

  AtomArrays snapshot_{device, 0};
  u32 snapshot_atoms_ = 0;
  Kernel<decltype(kernel::host::index_atoms)> index_atoms_{device, common_program(), "index_atoms"};
  /// Kept from one frame to the next, because touching fresh memory costs more than the transfer.
  mutable std::shared_ptr<HostArrays> fetched_;
};

}  // namespace lockstep
