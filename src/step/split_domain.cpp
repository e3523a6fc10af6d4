#include "step/split_domain.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "lockstep/errors.hpp"
#include "model/constraints.hpp"
#include "step/collectives.hpp"
#include "step/packed_atom.hpp"

namespace lockstep {
namespace {

// Loads are judged over this many seconds, and cuts move if the largest is this much over the mean.
constexpr double balancing_seconds = 0.1;
constexpr double tolerated_imbalance = 1.04;

/// For a kernel whose first parameter is its number of items. Drivers refuse a launch of none.
template <class Kernel, class... Rest>
void launch_over(u32 count, const Kernel& kernel, const Rest&... rest) {
  if (count > 0) kernel(count, 1, count, rest...);
}

double list_radius(const DeviceState& state) {
  return std::sqrt(double{state.records.front().list_radius2});
}

}  // namespace

SplitDomain::SplitDomain(Device& device, Transport& transport, const System& system)
    : device_(device),
      transport_(transport),
      bricks_(system, transport.ranks()),
      loads_(transport.ranks()),
      leads_(rigid_leads(system)) {}

std::array<u32, 3> SplitDomain::room_in(const Box& box, double radius) const {
  // The brick may grow before the cells are planned again.
  const auto along = [](kernel::BrickAxis axis) {
    return std::max(1u, static_cast<u32>(0x1p32 / 1.15 / (axis.extent + 1.0)));
  };
  const kernel::Brick halo = widened(bricks_[transport_.rank()], box, radius + spread_);
  return {along(halo.x), along(halo.y), along(halo.z)};
}

// The skin sets the halos and the steps at which atoms migrate. All else is a rank's own affair.
void SplitDomain::agree(Tuning& tuning) {
  std::array<i64, 2> least = {tuning.listed ? 1 : 0, std::bit_cast<i64>(std::abs(tuning.skin))};
  transport_.reduce(least, Transport::Reduction::minimum);
  if (least[0] == 0) {
    throw InputError(
        "a run on several ranks needs a neighbour list. Give the forces a cutoff, remove "
        "performance.neighbor_list, or use one rank");
  }
  tuning.skin = std::bit_cast<double>(least[1]);
}

double SplitDomain::timed(const std::function<void()>& batch) {
  struct Times {
    double whole, busy;
  };
  const double waited = postage().waiting_seconds;
  const double seconds = Domain::timed(batch);
  std::vector<Times> times = {
      {seconds, std::max(0.0, seconds - (postage().waiting_seconds - waited))}};
  gather(times, Reach::all_ranks);
  for (u32 rank = 0; rank < ranks(); ++rank) loads_[rank] += times[rank].busy;
  if (const double most = std::ranges::max(loads_); most > balancing_seconds) {
    rebalanced_ = most * ranks() > tolerated_imbalance * std::reduce(loads_.begin(), loads_.end());
    if (rebalanced_) bricks_.balance(loads_);
    std::ranges::fill(loads_, 0);
  }
  return std::ranges::max(times, {}, &Times::whole).whole;
}

void SplitDomain::upload(DeviceState& state, std::span<const System* const> systems) {
  if (state.replica_count() > 1) throw std::logic_error("ranks that share a box have one replica");
  const System& system = *systems.front();
  state.shells.front() = system.without_atoms();
  const kernel::Brick region = bricks_[transport_.rank()];
  std::vector<kernel::PackedAtom> owned;
  for (u32 id = 0; id < state.system_atoms; ++id) {
    const Atom& lead = system.atoms[leads_.empty() ? id : leads_[id]];
    if (!kernel::host::in_brick(region, packed(lead, id).position)) continue;
    owned.push_back(packed(system.atoms[id], id));
    owned.back().position.species = state.topology.word_of(system.atoms[id], id);
  }
  const auto count = static_cast<u32>(owned.size());
  ensure_room(atoms_out_, count);
  if (count > 0) atoms_out_.upload(owned);
  state.resize(count);
  unpack_atoms(state, atoms_out_, 0, count, 0);
}

void SplitDomain::plan_routes(const DeviceState& state, u32 destinations, u32 elapsed) {
  const Box& box = state.boxes.front();
  const double reach = list_radius(state) + spread_;
  std::vector<kernel::Territory> territories;
  for (u32 peer = 0; peer < ranks(); ++peer) {
    const kernel::Brick region = bricks_[courier_.rank_of(peer)];
    territories.push_back({region, widened(region, box, reach)});
  }
  routes_.plan(state, territories,
               {.ranks = ranks(),
                .destinations = destinations,
                .spread2 = static_cast<float>(0.999 * spread_ * spread_),
                .elapsed = elapsed});
}

// Each atom goes from its old owner to every rank whose halo it is in, however far it has moved.
// Those that stay are packed too, which drops the old copies and lets the arrays grow.
void SplitDomain::migrate(DeviceState& state, u32 elapsed) {
  if (!leads_.empty()) state.index_atoms();
  plan_routes(state, ranks(), elapsed);
  ensure_room(atoms_out_, routes_.total());
  const AtomArrays& now = state.now;
  launch_over(routes_.total(), pack_atoms_, now.positions, now.fine_positions, now.velocities,
              now.images, routes_.slots(), atoms_out_);
  const Starts arriving = courier_.announce(routes_.starts());
  courier_.send(atoms_out_, routes_.starts(), atoms_in_, arriving);
  courier_.receive();

  const u32 first_own = routes_.starts()[courier_.peers()];
  const u32 stayed = routes_.total() - first_own;
  state.resize(stayed + arriving.back());
  unpack_atoms(state, atoms_out_, first_own, stayed, 0);
  unpack_atoms(state, atoms_in_, 0, arriving.back(), stayed);
  if (state.topology.source)
    launch_over(state.system_atoms, forget_slots_, state.topology.slots_by_id);
  migrated_at_ = elapsed;
  rebalanced_ = false;
}

void SplitDomain::unpack_atoms(DeviceState& state, const Buffer<kernel::PackedAtom>& atoms,
                               u32 first, u32 count, u32 first_slot) const {
  const AtomArrays& now = state.now;
  launch_over(count, unpack_atoms_, atoms, first, first_slot, now.positions, now.fine_positions,
              now.velocities, now.images);
}

void SplitDomain::widen(const DeviceState& state) {
  spread_ += std::max(0.1 * list_radius(state), 0.25 * spread_);
}

void SplitDomain::introduce_copies(const DeviceState& state) {
  plan_routes(state, courier_.peers(), migrated_at_.value_or(0));
  migrated_at_.reset();
  ensure_room(ids_out_, routes_.total());
  launch_over(routes_.total(), pack_ids_, state.now.fine_positions, routes_.slots(), ids_out_);
  arrivals_ = courier_.announce(routes_.starts());
  courier_.send(ids_out_, routes_.starts(), copy_slots_, arrivals_);
  courier_.receive();
  launch_over(arrivals_.back(), find_slots_, state.topology.slots_by_id, copy_slots_);
}

void SplitDomain::exchange(DeviceState& state) {
  migrated_at_ ? introduce_copies(state) : send(state.now.positions);
}

void SplitDomain::send(const Buffer<kernel::Position>& sites) {
  ensure_room(positions_out_, routes_.total());
  launch_over(routes_.total(), pack_positions_, sites, routes_.slots(), positions_out_);
  courier_.send(positions_out_, routes_.starts(), positions_in_, arrivals_);
  awaited_ = &sites;
}

void SplitDomain::receive() {
  if (!sending()) return;
  courier_.receive();
  launch_over(arrivals_.back(), unpack_positions_, positions_in_, copy_slots_,
              *std::exchange(awaited_, nullptr));
}

void SplitDomain::return_forces(const Buffer<kernel::Force>& forces) {
  ensure_room(forces_out_, arrivals_.back());
  launch_over(arrivals_.back(), pack_forces_, forces, copy_slots_, forces_out_);
  courier_.send(forces_out_, arrivals_, forces_in_, routes_.starts());
  courier_.receive();
  launch_over(routes_.total(), add_forces_, forces_in_, routes_.slots(), forces);
}

void SplitDomain::sum(std::span<i64> words) {
  courier_.waiting([&] { transport_.reduce(words, Transport::Reduction::sum); });
}

void SplitDomain::sum(std::span<u32> words) {
  courier_.waiting([&] { transport_.add_up(words); });
}

void SplitDomain::combine(kernel::Flags& flags) {
  const std::array least = {&flags.stale_at,      &flags.full_at,      &flags.fault_at,
                            &flags.strained_at,   &flags.refit_at,     &flags.thin_at,
                            &flags.box_fault,     &flags.crowded_atom, &flags.fast_atom,
                            &flags.cornered_atom, &flags.torn_atom,    &flags.loose_atom};
  const std::array most = {&flags.peak_displacement2, &flags.extrapolated, &flags.mesh_overflow};
  std::vector<i64> words;
  words.reserve(least.size() + most.size());
  for (const u32* field : least) words.push_back(*field);
  for (const u32* field : most) words.push_back(-i64{*field});
  courier_.waiting([&] { transport_.reduce(words, Transport::Reduction::minimum); });
  auto word = words.begin();
  for (u32* field : least) *field = static_cast<u32>(*word++);
  for (u32* field : most) *field = static_cast<u32>(-*word++);
}

void SplitDomain::gather_bytes(std::span<std::byte> own, Reach reach,
                               const std::function<std::byte*(u64)>& room) {
  courier_.waiting([&] { gather_over(transport_, own, reach == Reach::all_ranks, room); });
}

}  // namespace lockstep
