#include "state/device_state.hpp"

#include "cpu/host.hpp"
#include "lockstep/errors.hpp"
#include "state/replica_record.hpp"

namespace lockstep {
namespace {

u32 slots_for(u32 atoms, std::size_t replicas) {
  const u32 slots = round_up(atoms + 16, 32u);
  if (u64{slots} * replicas > 2 * most_atoms)
    throw InputError("the replicas have too many atoms together");
  return slots;
}

bool wants_stress(const Model* model) {
  return model->output.trajectory && model->output.trajectory->stress;
}

}  // namespace

void AtomArrays::copy_from(const AtomArrays& other) {
  positions.copy_from(other.positions);
  fine_positions.copy_from(other.fine_positions);
  velocities.copy_from(other.velocities);
  images.copy_from(other.images);
}

void AtomArrays::reallocate(std::size_t slots) {
  positions.reallocate(slots);
  fine_positions.reallocate(slots);
  velocities.reallocate(slots);
  images.reallocate(slots);
}

DeviceState::DeviceState(Device& owner, std::span<const Model* const> models, Domain& share)
    : device(owner),
      domain(share),
      searches_images(models[0]->force_field.searches_images()),
      units(models[0]->units),
      species(models[0]->system.species),
      system_atoms(static_cast<u32>(models[0]->atom_count())),
      atoms(share.split() ? 1 : system_atoms),
      slots(slots_for(atoms, models.size())),
      replicas(owner, models.size()),
      now(owner, slots * models.size()),
      spare(owner, now.positions.size()),
      references(owner, now.positions.size()),
      targets(owner, now.positions.size()),
      forces(owner, now.positions.size()),
      energies(owner, now.positions.size()),
      measures_heat_flux(std::ranges::any_of(models, &Model::measures_heat_flux)),
      keeps_virials(measures_heat_flux || std::ranges::any_of(models, wants_stress)),
      virials(owner, keeps_virials ? now.positions.size() : 0),
      topology(owner, share, models[0]->system,
               !models[0]->system.topology ? 0
               : share.split()             ? system_atoms
                                           : now.positions.size()) {
  for (const Model* model : models) {
    if (model->atom_count() != system_atoms || model->system.species != species ||
        model->units.name != units.name || model->groups != models[0]->groups ||
        (model->system.topology != topology.source &&
         model->system.molecules().hash() != models[0]->system.molecules().hash())) {
      throw InputError(
          "replicas must have the same units, species, groups, molecules and number of atoms");
    }
    if (!std::ranges::equal(model->system.atoms, topology.species_by_id, {}, &Atom::species))
      topology.species_by_id.clear();
    records.push_back(new_record(*model, replica_count() * slots));
    records.back().role = share.role();
    metadata.push_back(model->system.without_atoms());
    boxes.push_back(model->system.box);
  }
}

void DeviceState::resize(u32 count) {
  records.front().atoms = count;
  if (count <= atoms) return;
  atoms = std::min(count + count / 8, system_atoms);
  slots = slots_for(atoms, 1);
  spare.reallocate(slots);
  spare.copy_from(now);
  std::swap(now, spare);
  spare.reallocate(slots);
  references.reallocate(slots);
  targets.reallocate(slots);
  forces.reallocate(slots);
  energies.reallocate(slots);
  if (keeps_virials) virials.reallocate(slots);
  if (measures_heat_flux) all_velocities.reallocate(slots);
}

void DeviceState::set_metadata(std::span<const System* const> systems) {
  for (std::size_t replica = 0; replica < systems.size(); ++replica)
    metadata[replica] = systems[replica]->without_atoms();
  arrays.upload(metadata);
}

void DeviceState::upload(std::span<const System* const> systems) {
  set_metadata(systems);
  const auto send = [&]<class T>(Buffer<T>& buffer, auto convert) {
    std::vector<T> values(buffer.size());
    for (std::size_t replica = 0; replica < systems.size(); ++replica) {
      for (u32 id = 0; id < atoms; ++id)
        values[replica * slots + id] = convert(systems[replica]->atoms[id], id);
    }
    buffer.upload(values);
  };
  send(now.positions, [&](const Atom& atom, u32 id) {
    const auto top = [&](std::size_t axis) {
      return static_cast<u32>(atom.position.fraction[axis] >> 32);
    };
    return kernel::Position{top(0), top(1), top(2), topology.word_of(atom, id)};
  });
  send(now.fine_positions, [](const Atom& atom, u32 id) {
    const auto low = [&](std::size_t axis) {
      return static_cast<u32>(atom.position.fraction[axis]);
    };
    return kernel::FinePosition{low(0), low(1), low(2), id};
  });
  send(now.velocities, [](const Atom& atom, u32) {
    return kernel::Velocity{atom.velocity[0], atom.velocity[1], atom.velocity[2], atom.mass};
  });
  send(now.images,
       [](const Atom& atom, u32) { return std::bit_cast<kernel::Image>(atom.position.image); });
}

struct DeviceState::HostArrays {
  std::vector<kernel::Position> positions;
  std::vector<kernel::FinePosition> fine_positions;
  std::vector<kernel::Velocity> velocities;
  std::vector<kernel::Image> images;
  std::vector<System> metadata;

  /// Of `count` slots from `first`, in id order.
  std::vector<Atom> atoms(u32 first, u32 count, u32 species_mask) const {
    const auto joined = [](u32 top, u32 low) { return u64{top} << 32 | low; };
    std::vector<Atom> ordered(count);
    for (u32 slot = first; slot < first + count; ++slot) {
      const kernel::Position& top = positions[slot];
      const kernel::FinePosition& low = fine_positions[slot];
      const kernel::Velocity& velocity = velocities[slot];
      ordered.at(low.id) = {{{joined(top.x, low.x), joined(top.y, low.y), joined(top.z, low.z)},
                             std::bit_cast<std::array<i32, 3>>(images[slot])},
                            {velocity.x, velocity.y, velocity.z},
                            velocity.mass,
                            top.species & species_mask};
    }
    return ordered;
  }
};

template <class... Arrays>
void DeviceState::gather(Arrays&... by_slot) const {
  if (!domain.split()) return;
  const std::vector<kernel::Velocity> marks = now.velocities.download();
  const auto share = [&](auto& values) {
    std::size_t kept = 0;
    for (u32 slot = 0; slot < std::min<std::size_t>(records.front().atoms, values.size()); ++slot) {
      if (!kernel::host::is_ghost(marks[slot])) values[kept++] = values[slot];
    }
    values.resize(kept);
    domain.gather(values, Domain::Reach::first_rank);
  };
  (share(by_slot), ...);
}

std::vector<System> DeviceState::download() const {
  const Fetched system_of = fetch_atoms();
  std::vector<System> systems;
  for (u32 replica = 0; replica < replica_count(); ++replica) systems.push_back(system_of(replica));
  return systems;
}

DeviceState::Fetched DeviceState::fetch_atoms() const {
  if (fetched_.use_count() != 1) fetched_ = std::make_shared<HostArrays>();
  std::atomic_thread_fence(
      std::memory_order_acquire);  // Its last reader may have been another thread.
  now.positions.download_to(fetched_->positions);
  now.fine_positions.download_to(fetched_->fine_positions);
  now.velocities.download_to(fetched_->velocities);
  now.images.download_to(fetched_->images);
  gather(fetched_->positions, fetched_->fine_positions, fetched_->velocities, fetched_->images);
  fetched_->metadata = metadata;
  arrays.download(fetched_->metadata);
  return [fetched = fetched_, count = gathered_atoms(), slots = slots,
          mask = topology.species_mask](u32 replica) {
    System system = fetched->metadata[replica];
    system.atoms = fetched->atoms(replica * slots, count, mask);
    return system;
  };
}

std::vector<AtomResults> DeviceState::download_results() const {
  auto fine_positions = now.fine_positions.download();
  auto force_quanta = forces.download();
  auto energy_quanta = energies.download();
  auto virial_quanta = keeps_virials ? virials.download() : std::vector<kernel::BoxMatrix>();
  gather(fine_positions, force_quanta, energy_quanta, virial_quanta);

  std::vector<AtomResults> all;
  for (u32 replica = 0; replica < replica_count(); ++replica) {
    const u32 count = gathered_atoms();
    AtomResults results{std::vector<Vec3>(count), std::vector<double>(count),
                        std::vector<Mat3>(virial_quanta.empty() ? 0 : count)};
    for (u32 slot = replica * slots; slot < replica * slots + count; ++slot) {
      const u32 id = fine_positions[slot].id;
      const kernel::Force& force = force_quanta[slot];
      const Vec3 quanta = {static_cast<double>(force.x), static_cast<double>(force.y),
                           static_cast<double>(force.z)};
      results.forces.at(id) = boxes[replica].to_user(units.force_quantum * quanta);
      results.energies.at(id) = units.energy_quantum * energy_quanta[slot] / 2;
      if (virial_quanta.empty()) continue;
      const auto [xx, yy, zz, xy, xz, yz] = virial_quanta[slot];
      const double half = units.energy_quantum / 2;
      results.virials[id] = boxes[replica].to_user(
          Mat3{half * Vec3{xx, xy, xz}, half * Vec3{xy, yy, yz}, half * Vec3{xz, yz, zz}});
    }
    all.push_back(std::move(results));
  }
  return all;
}

void DeviceState::take_snapshot() {
  if (snapshot_.positions.size() < now.positions.size()) snapshot_.reallocate(now.positions.size());
  snapshot_.copy_from(now);
  snapshot_atoms_ = records.front().atoms;
  arrays.take_snapshot();
}

void DeviceState::restore_snapshot() {
  resize(snapshot_atoms_);
  now.copy_from(snapshot_);
  arrays.restore_snapshot();
}

u32 DeviceState::pair_geometry() const { return skewed ? SKEWED : u32{tilted()}; }

void DeviceState::index_atoms() const {
  if (topology.source)
    index_atoms_(atoms, replica_count(), replicas, now.fine_positions, topology.slots_by_id);
}

void DeviceState::send_records(u64 step) {
  for (kernel::Replica& record : records) record.first_step = step;
  replicas.upload(records);
}

void DeviceState::update_records() {
  const std::vector<kernel::Replica> running = replicas.download();
  std::vector<kernel::Replica> updated = records;
  for (u32 replica = 0; replica < replica_count(); ++replica) {
    updated[replica].box = running[replica].box;
    updated[replica].drift = running[replica].drift;
    updated[replica].noise_variance = running[replica].noise_variance;
    updated[replica].flags = running[replica].flags;
  }
  replicas.upload(updated);
}

std::vector<kernel::Flags> DeviceState::fetch_flags() const {
  std::vector<kernel::Flags> flags;
  for (const kernel::Replica& record : replicas.download()) flags.push_back(record.flags);
  return flags;
}

}  // namespace lockstep
