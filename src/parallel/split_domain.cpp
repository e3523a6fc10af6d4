#include "parallel/split_domain.hpp"

#include <cmath>
#include <utility>

#include "lockstep/errors.hpp"
#include "parallel/tied_groups.hpp"

namespace lockstep {
namespace {

/// The words in each element.
template <class Word>
u32 words_in(const RawBuffer& array) {
  return static_cast<u32>(array.element_bytes() / sizeof(Word));
}

double list_radius(const DeviceState& state) {
  return std::sqrt(double{state.records.front().list_radius2});
}

}  // namespace

SplitDomain::SplitDomain(Device& device, Transport& transport, const System& system)
    : device_(device),
      transport_(transport),
      grid_(system, transport.ranks()),
      load_balancer_(transport.ranks()),
      kinds_{{device.info().gpu, device.info().backend == Backend::cpu}} {
  gather(kinds_, Reach::all_ranks);
  share([&](Wire& wire) { wire(grid_); });
  const TiedGroups groups = from_first([&] { return tied_groups(system); });
  tied_ = !groups.leads.empty();
  leads_.assign(groups.leads);
  mostly_free_ = groups.mostly_free;
  spread_ = 1.2 * groups.spread;  // A group may bend.
}

std::vector<u32> SplitDomain::fastest_ranks() const {
  const bool any_gpu = std::ranges::any_of(kinds_, &DeviceKind::gpu);
  std::vector<u32> fastest;
  for (u32 rank = 0; rank < ranks(); ++rank) {
    if (kinds_[rank].gpu == any_gpu) fastest.push_back(rank);
  }
  return fastest;
}

kernel::Subdomain SplitDomain::range_of(u32 rank, const Box& box) const {
  return widened(grid_[rank], box, skin_ / 2 + spread_);
}

// Only the CPU has half lists. Each rank must also be able to tell the ghosts beyond its upper face
// from those beyond its lower one, so the two layers must not meet around the box.
bool SplitDomain::can_share_pairs(const Box& box, double radius) const {
  if (!std::ranges::all_of(kinds_, &DeviceKind::native)) return false;
  for (u32 other = 0; other < ranks(); ++other) {
    const kernel::Subdomain own = grid_[other], halo = widened(own, box, 1.01 * radius);
    const auto meet = [](kernel::SubdomainAxis inner, kernel::SubdomainAxis outer) {
      return inner.extent != ~0u && outer.extent == ~0u;
    };
    if (meet(own.x, halo.x) || meet(own.y, halo.y) || meet(own.z, halo.z)) return false;
  }
  return true;
}

std::array<u32, 3> SplitDomain::room_in(const Box& box, double radius) const {
  // The subdomain may grow before the cells are planned again.
  const auto along = [](kernel::SubdomainAxis axis) {
    return std::max(1u, static_cast<u32>(0x1p32 / 1.15 / (axis.extent + 1.0)));
  };
  const kernel::Subdomain halo = widened(grid_[transport_.rank()], box, radius + spread_);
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
  skin_ = tuning.skin = std::bit_cast<double>(least[1]);
}

double SplitDomain::timed(const std::function<void()>& batch) {
  struct Times {
    double whole, busy;
  };
  const double waited = statistics().waiting_seconds;
  const double seconds = Domain::timed(batch);
  std::vector<Times> times = {
      {seconds, std::max(0.0, seconds - (statistics().waiting_seconds - waited))}};
  gather(times, Reach::all_ranks);
  std::vector<double> busy(ranks());
  std::ranges::transform(times, busy.begin(), &Times::busy);
  if (const std::optional<std::vector<double>> uneven = load_balancer_.add(busy)) {
    grid_.balance(*uneven);
    rebalanced_ = true;
  }
  return std::ranges::max(times, {}, &Times::whole).whole;
}

void SplitDomain::migrate(DeviceState& state, u32 elapsed, bool pairs_only) {
  // An atom's own virial needs all its pairs.
  const bool halves = pairs_only && (!state.topology.source || mostly_free_) &&
                      !state.keeps_virials && whole_migrations_ == 0;
  if (whole_migrations_ > 0) --whole_migrations_;
  duty_.reset();
  if (can_share_pairs(state.boxes.front(), list_radius(state))) duty_ = {grid_[rank()], halves};

  // Pairs go by where atoms are, whoever owns them, so half a halo needs no room for the spread.
  const double reach = list_radius(state) + (halved() ? 0 : spread_);
  std::vector<kernel::Subdomain> regions;
  std::vector<kernel::Subdomain> halos;
  for (u32 peer = 0; peer < halo_exchange_.peers(); ++peer) {
    regions.push_back(grid_[halo_exchange_.rank_of(peer)]);
    halos.push_back(widened(regions.back(), state.boxes.front(), reach));
  }
  departures_.aim_at(regions);
  routes_.aim_at(halos);
  hand_over_atoms(state, elapsed);
  renew_ghosts(state);
  if (state.topology.source)
    launch_over(state.system_atoms, forget_slots_, state.topology.slots_by_id);
  migrated_ = true;
  rebalanced_ = false;
}

// Each atom goes straight to its new owner, however far it has moved.
void SplitDomain::hand_over_atoms(DeviceState& state, u32 elapsed) {
  if (tied_) state.index_atoms();
  const kernel::host::Sieve sieve = {.region = grid_[transport_.rank()],
                                     .tied = tied_,
                                     .spread2 = static_cast<float>(0.999 * spread_ * spread_),
                                     .elapsed = elapsed};
  const AtomArrays& now = state.now;
  const AtomArrays& kept = state.spare;
  const u32 stayed = departures_.find(
      state.records.front().atoms, sift_atoms_, state.replicas, sieve, leads_,
      state.topology.slots_by_id, now.positions, now.fine_positions, now.velocities, now.images,
      kept.positions, kept.fine_positions, kept.velocities, kept.images);
  ensure_room(atoms_out_, departures_.total());
  launch_over(departures_.total(), pack_atoms_, now.positions, now.fine_positions, now.velocities,
              now.images, departures_.slots(), atoms_out_);
  const Starts arriving = halo_exchange_.announce(departures_.starts());
  halo_exchange_.send(atoms_out_, departures_.starts(), atoms_in_, arriving);
  halo_exchange_.receive();
  std::swap(state.now, state.spare);
  take_atoms(state, stayed, atoms_in_, arriving.back());
}

void SplitDomain::take_atoms(DeviceState& state, u32 first_slot,
                             const Buffer<kernel::PackedAtom>& atoms, u32 count) const {
  state.resize(first_slot + count);
  const AtomArrays& now = state.now;
  launch_over(count, unpack_atoms_, atoms, first_slot, now.positions, now.fine_positions,
              now.velocities, now.images);
}

void SplitDomain::renew_ghosts(DeviceState& state) {
  const u32 owned = state.records.front().atoms;
  const AtomArrays& now = state.now;
  routes_.find(owned, route_ghosts_, now.positions, now.fine_positions, leads_, u32{tied_},
               departures_.subdomains(), u32{halved()});
  ensure_room(ghosts_out_, routes_.total());
  launch_over(routes_.total(), pack_ghosts_, now.positions, now.fine_positions, now.velocities,
              routes_.slots(), ghosts_out_);
  arrivals_ = halo_exchange_.announce(routes_.starts());
  halo_exchange_.send(ghosts_out_, routes_.starts(), ghosts_in_, arrivals_);
  halo_exchange_.receive();
  state.resize(owned + arrivals_.back());
  ensure_room(ghost_slots_, arrivals_.back());
  launch_over(arrivals_.back(), unpack_ghosts_, ghosts_in_, owned, now.positions,
              now.fine_positions, now.velocities, now.images, ghost_slots_);
}

void SplitDomain::widen(const DeviceState& state) {
  if (halved()) {
    whole_migrations_ = patience_ *= 2;
    return;
  }
  spread_ += std::max(0.1 * list_radius(state), 0.25 * spread_);
}

// New ghosts are up to date, but the list's build has moved them and their originals.
void SplitDomain::exchange(DeviceState& state) {
  if (!std::exchange(migrated_, false)) return forward(state.now.positions);
  launch_over(routes_.total(), follow_sort_, state.targets, routes_.slots());
  launch_over(arrivals_.back(), follow_sort_, state.targets, ghost_slots_);
}

Domain::Packing SplitDomain::packing_of(const RawBuffer& array) const {
  return [this, &array](u32 count, const Buffer<u32>& slots, const Buffer<u32>& words) {
    launch_over(count, pack_words_, words_in<u32>(array), AsWords{array}, slots, words);
  };
}

void SplitDomain::ship(u32 words, const Packing& pack, const Buffer<u32>& slots, Starts leaving,
                       Starts arriving) {
  receive();
  ensure_room(words_out_, u64{leaving.back()} * words);
  pack(leaving.back(), slots, words_out_);
  for (u32& start : leaving) start *= words;
  for (u32& start : arriving) start *= words;
  halo_exchange_.send(words_out_, leaving, words_in_, arriving);
}

void SplitDomain::forward(const RawBuffer& array) {
  ship(words_in<u32>(array), packing_of(array), routes_.slots(), routes_.starts(), arrivals_);
  awaited_ = &array;
}

void SplitDomain::receive() {
  if (!sending()) return;
  const RawBuffer& array = *std::exchange(awaited_, nullptr);
  halo_exchange_.receive();
  launch_over(arrivals_.back(), unpack_words_, words_in<u32>(array), words_in_, ghost_slots_,
              AsWords{array});
}

void SplitDomain::sum_back(const RawBuffer& array) {
  send_back(words_in<u32>(array), packing_of(array),
            [&](u32 count, const Buffer<u32>& slots, const Buffer<u32>& words) {
              launch_over(count, add_words_, words_in<i64>(array), AsWords{words}, slots,
                          AsWords{array});
            });
}

void SplitDomain::send_back(u32 words, const Packing& pack, const Packing& add) {
  ship(words, pack, ghost_slots_, arrivals_, routes_.starts());
  halo_exchange_.receive();
  add(routes_.total(), routes_.slots(), words_in_);
}

void SplitDomain::trade(const Buffer<u32>& out, const Starts& leaving, Buffer<u32>& in,
                        const Starts& arriving) {
  receive();
  halo_exchange_.send(out, leaving, in, arriving);
  halo_exchange_.receive();
}

void SplitDomain::sum(const RawBuffer& array) {
  const auto through_host = [&]<class Word>(std::vector<Word> words, auto add_up) {
    device_.download(array.handle(), std::as_writable_bytes(std::span(words)));
    halo_exchange_.waiting([&] { add_up(words); });
    device_.upload(array.handle(), std::as_bytes(std::span(words)));
  };
  if (array.element_bytes() == sizeof(u32)) {
    through_host(std::vector<u32>(array.size()),
                 [&](std::span<u32> words) { transport_.add_up(words); });
  } else {
    through_host(std::vector<i64>(array.bytes() / sizeof(i64)), [&](std::span<i64> words) {
      transport_.reduce(words, Transport::Reduction::sum);
    });
  }
}

void SplitDomain::sum(std::span<i64> words) {
  halo_exchange_.waiting([&] { transport_.reduce(words, Transport::Reduction::sum); });
}

void SplitDomain::combine(kernel::Flags& flags) {
  std::vector<i64> words = {-i64{flags.peak_displacement2}};
  for (const auto time : flag_times) words.push_back(flags.*time);
  words.insert(words.end(), std::begin(flags.culprits), std::end(flags.culprits));
  halo_exchange_.waiting([&] { transport_.reduce(words, Transport::Reduction::minimum); });
  auto word = words.begin();
  flags.peak_displacement2 = static_cast<u32>(-*word++);
  for (const auto time : flag_times) flags.*time = static_cast<u32>(*word++);
  for (u32& culprit : flags.culprits) culprit = static_cast<u32>(*word++);
}

}  // namespace lockstep
