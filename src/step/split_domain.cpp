#include "step/split_domain.hpp"

#include <cmath>
#include <cstring>
#include <utility>

#include "core/errors.hpp"
#include "step/bricks.hpp"
#include "step/packed_atom.hpp"

namespace lockstep {
namespace {

// Drivers refuse transfers and launches of nothing, and a rank may well have nothing to send.

template <class T>
std::vector<T> fetch(const Buffer<T>& buffer, u32 count) {
  return count > 0 ? buffer.download(count) : std::vector<T>();
}

template <class T>
u32 store(Device& device, Buffer<T>& buffer, std::span<const std::byte> bytes) {
  const auto count = static_cast<u32>(bytes.size() / sizeof(T));
  ensure_room(buffer, count);
  if (count > 0) device.upload(buffer.handle(), bytes);
  return count;
}

}  // namespace

SplitDomain::SplitDomain(Device& device, Transport& transport)
    : device_(device),
      transport_(transport),
      routes_(device),
      pack_atoms_(device, common_program(), "pack_atoms"),
      unpack_atoms_(device, common_program(), "unpack_atoms"),
      index_copies_(device, common_program(), "index_copies"),
      pack_positions_(device, common_program(), "pack_positions"),
      unpack_positions_(device, common_program(), "unpack_positions") {}

// The skin sets the halos and the steps at which atoms migrate. All else is a rank's own affair.
void SplitDomain::check(const Tuning& tuning) {
  const auto skin = std::bit_cast<i64>(std::abs(tuning.skin));
  std::array<i64, 3> least = {tuning.listed ? 1 : 0, skin, -skin};
  transport_.reduce(least, Transport::Reduction::minimum);
  if (least[0] == 0) {
    throw InputError(
        "a run on several ranks needs a neighbour list. Remove performance.neighbor_list.");
  }
  if (least[1] != -least[2])
    throw InputError("the ranks of a run must have the same skin. Set performance.skin.");
}

void SplitDomain::upload(DeviceState& state, std::span<const System* const> systems) {
  if (state.replica_count() > 1)
    throw InputError("a run on several ranks has one replica. Run each replica on its own.");
  regions_ = split_box(state.boxes.front(), transport_.ranks());
  const kernel::Brick region = regions_[transport_.rank()];
  state.records.front().region = region;
  ensure_room(slot_of_id_, state.system_atoms);

  std::vector<kernel::PackedAtom> owned;
  for (u32 id = 0; id < state.system_atoms; ++id) {
    const kernel::PackedAtom atom = packed(systems.front()->atoms[id], id);
    if (kernel::host::in_brick(region, atom.position)) owned.push_back(atom);
  }
  const u32 count = store(device_, atoms_out_, std::as_bytes(std::span(owned)));
  state.resize(count);
  unpack_atoms(state, atoms_out_, 0, count, 0);
}

std::vector<System> SplitDomain::download(const DeviceState& state) {
  Routes all(device_);
  all.plan(state, {whole_box});
  pack_atoms(state, all);
  const std::vector<kernel::PackedAtom> owned = fetch(atoms_out_, all.total());
  const std::vector<std::byte> bytes = transport_.exchange(
      std::vector<Transport::Message>(transport_.ranks(), std::as_bytes(std::span(owned))));

  std::vector<System> systems;
  systems.push_back({state.boxes.front(), state.species, std::vector<Atom>(state.system_atoms)});
  for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof(kernel::PackedAtom)) {
    kernel::PackedAtom atom;
    std::memcpy(&atom, &bytes[offset], sizeof(atom));
    systems.front().atoms.at(atom.fine.id) = unpacked(atom);
  }
  return systems;
}

// Each atom goes from its old owner to every rank whose halo it is in, however far it has moved.
// Those that stay are packed too, which drops the old copies and lets the arrays grow.
void SplitDomain::migrate(DeviceState& state) {
  routes_.plan(state, halos(state, transport_.ranks()));
  pack_atoms(state, routes_);
  const u32 arrived = send_along_routes(atoms_out_, atoms_in_);
  const u32 stayed = routes_.total() - routes_.start(peers());
  state.resize(stayed + arrived);
  unpack_atoms(state, atoms_out_, routes_.start(peers()), stayed, 0);
  unpack_atoms(state, atoms_in_, 0, arrived, stayed);
  just_migrated_ = true;
}

void SplitDomain::exchange(DeviceState& state) {
  const AtomArrays& now = state.now;
  if (std::exchange(just_migrated_, false)) {
    // The copies are fresh, and the list's build has given every atom its slot until the next.
    routes_.plan(state, halos(state, peers()));
    ensure_room(positions_out_, routes_.total());
    index_copies_(state.atoms, 1, now.fine_positions, now.velocities, state.records.front().atoms,
                  slot_of_id_);
    return;
  }
  if (const u32 count = routes_.total(); count > 0)
    pack_positions_(count, 1, now.positions, now.fine_positions, routes_.slots(), count,
                    positions_out_);
  if (const u32 count = send_along_routes(positions_out_, positions_in_); count > 0)
    unpack_positions_(count, 1, positions_in_, count, slot_of_id_, state.spare.positions,
                      now.positions);
}

void SplitDomain::sum(std::span<i64> words) { transport_.reduce(words, Transport::Reduction::sum); }

void SplitDomain::combine(kernel::Flags& flags) {
  u32 negated_peak = ~flags.peak_displacement2;
  const std::array fields = {&flags.stale_at,     &flags.full_at,   &flags.fault_at,
                             &flags.crowded_atom, &flags.fast_atom, &negated_peak};
  std::array<i64, fields.size()> words{};
  for (std::size_t i = 0; i < fields.size(); ++i) words[i] = *fields[i];
  transport_.reduce(words, Transport::Reduction::minimum);
  for (std::size_t i = 0; i < fields.size(); ++i) *fields[i] = static_cast<u32>(words[i]);
  flags.peak_displacement2 = ~negated_peak;
}

std::vector<kernel::Brick> SplitDomain::halos(const DeviceState& state, u32 count) const {
  const double radius = std::sqrt(double{state.records.front().list_radius2});
  std::vector<kernel::Brick> bricks;
  for (u32 peer = 0; peer < count; ++peer)
    bricks.push_back(widened(regions_[rank_of(peer)], state.boxes.front(), radius));
  return bricks;
}

void SplitDomain::pack_atoms(const DeviceState& state, const Routes& routes) {
  if (routes.total() == 0) return;
  ensure_room(atoms_out_, routes.total());
  const AtomArrays& now = state.now;
  pack_atoms_(routes.total(), 1, now.positions, now.fine_positions, now.velocities, now.images,
              routes.slots(), routes.total(), atoms_out_);
}

void SplitDomain::unpack_atoms(DeviceState& state, const Buffer<kernel::PackedAtom>& atoms,
                               u32 first, u32 count, u32 first_slot) const {
  if (count == 0) return;
  const AtomArrays& now = state.now;
  unpack_atoms_(count, 1, atoms, first, count, state.records.front().region, first_slot,
                now.positions, now.fine_positions, now.velocities, now.images);
}

template <class T>
u32 SplitDomain::send_along_routes(const Buffer<T>& out, Buffer<T>& in) {
  const std::vector<T> values = fetch(out, routes_.start(peers()));
  std::vector<Transport::Message> messages(transport_.ranks());
  for (u32 peer = 0; peer < peers(); ++peer) {
    const u32 first = routes_.start(peer);
    messages[rank_of(peer)] =
        std::as_bytes(std::span(values).subspan(first, routes_.start(peer + 1) - first));
  }
  return store(device_, in, transport_.exchange(messages));
}

}  // namespace lockstep
