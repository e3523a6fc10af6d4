#include "neighbor/triples/triple_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace lockstep {

Program triple_search_program(bool tilted, u32 group_size, u32 searchers) {
  return {"neighbor/triples/gpu/build.h",
          {{"TILTED", tilted ? "1u" : "0u"},
           {"GROUP_SIZE", std::to_string(group_size)},
           {"SEARCHERS", fmt::format("{}u", std::min(searchers, group_size))}}};
}

Program triple_ring_program(bool tilted, u32 group_size) {
  return {"neighbor/triples/gpu/ring.h",
          {{"TILTED", tilted ? "1u" : "0u"}, {"GROUP_SIZE", std::to_string(group_size)}}};
}

Program small_triple_program(u32 group_size) {
  return {"neighbor/triples/gpu/small_kernels.h", {{"GROUP_SIZE", std::to_string(group_size)}}};
}

std::unique_ptr<TripleList> TripleList::make(DeviceState& state,
                                             const std::vector<ListGeometry>& geometries,
                                             const Tuning& tuning, Triples& triples) {
  const auto folded = [](const ListGeometry& one) {
    return one.grid.x.fold * one.grid.y.fold * one.grid.z.fold > 1;
  };
  const TripleGroups groups(state.device.info(), tuning);
  if (groups.force_threads < 16 || std::ranges::any_of(geometries, folded)) return nullptr;
  const std::optional<kernel::host::TripleRoom> room =
      plan_triple_room(state, geometries, triples, groups);
  if (!room) return nullptr;
  return std::unique_ptr<TripleList>(
      new TripleList(state, std::ranges::max(geometries, {}, &ListGeometry::cells).cells(), tuning,
                     triples, groups, *room));
}

TripleList::TripleList(DeviceState& state, u32 cells, const Tuning& tuning, Triples& triples,
                       const TripleGroups& groups, const kernel::host::TripleRoom& room)
    : state_(state),
      triples_(triples),
      tuning_(tuning),
      groups_(groups),
      room_(room),
      sort_(state, cells, state.tilted()),
      share_(load_fitting<kernel::host::ShareTriplesSignature>(state.device, "share_triples", 128,
                                                               small_triple_program)),
      find_(state.device, small_triple_program(share_.group_size()), "find_triples") {
  if (is_ring()) {
    build_ring_ = load_fitting<kernel::host::BuildRingSignature>(
        state.device, "build_ring", groups.build_threads,
        [&state](u32 size) { return triple_ring_program(state.tilted(), size); });
    build_ring_->set_scratch(build_bytes_for(room_, build_ring_->group_size()));
  } else {
    build_bricks_ = load_fitting<kernel::host::BuildTriplesSignature>(
        state.device, "build_triples", groups.build_threads,
        [this](u32 size) { return program_for(size); });
    build_bricks_->set_scratch(build_bytes_for(room_, build_bricks_->group_size()));
  }
}

// Where the bricks are small, twice the threads can search for each own triple.
Program TripleList::program_for(u32 group_size) const {
  const bool few =
      u64{triples_.count} * room_.parts * MOST_SEARCHERS <= u64{room_.blocks} * group_size;
  return triple_search_program(state_.tilted(), group_size,
                               few ? MOST_SEARCHERS : MOST_SEARCHERS / 2);
}

std::optional<Tuning> TripleList::grow(const kernel::Flags& flags) {
  const auto widen = [](double& factor, u32 room, u32 need, double spare) {
    if (need > room) factor *= spare * (need + 1) / room;
  };
  Crowding& crowding = triples_.crowding;
  widen(crowding.tile_atoms, room_.tile_atoms, flags.most_tile_atoms, 1.2);
  widen(crowding.rows, room_.rows, flags.most_triples, 1.1);
  widen(crowding.candidates, room_.candidates, flags.most_candidates, 1.06);
  widen(crowding.halo, room_.halo, flags.largest_halo, 1.04);
  widen(crowding.capacity, room_.capacity, flags.longest_list, 1.15);
  crowding.radius = std::max(crowding.radius, 1.08f * std::bit_cast<float>(flags.widest_triple));
  return tuning_;
}

void TripleList::rebuild(u32 elapsed) {
  sort_.sort();
  const u32 replicas = state_.replica_count();
  find_(state_.atoms, replicas, state_.replicas, state_.references, state_.now.fine_positions,
        state_.topology.slots_by_id, triples_.by_lead, members_, room_, elapsed);
  if (build_ring_) {
    (*build_ring_)(u64{room_.blocks} * build_ring_->group_size(), replicas, state_.replicas,
                   state_.references, state_.topology.slots_by_id, triples_.leads, triples_.by_lead,
                   triples_.partners, members_, blocks_, halo_slots_, entries_, room_, elapsed);
  } else if (build_bricks_) {
    (*build_bricks_)(u64{room_.blocks} * build_bricks_->group_size(), replicas, state_.replicas,
                     state_.references, sort_.cell_starts(), triples_.by_lead, triples_.partners,
                     members_, blocks_, halo_slots_, drafts_, entries_, room_, elapsed);
  }
  share_(share_.group_size() + u64{room_.tiles} * TILE_NOTERS, replicas, state_.replicas,
         sort_.cell_starts(), blocks_, boundaries_, tiles_, tile_atoms_, room_, elapsed);
}

std::vector<std::pair<u32, u32>> TripleList::listed_pairs(u32 replica) const {
  using namespace kernel::host;
  const auto atoms = state_.now.fine_positions.download();
  const auto blocks = blocks_.download();
  const auto slots = halo_slots_.download();
  const auto entries = entries_.download();
  std::vector<std::pair<u32, u32>> pairs;
  for (u64 block = u64{replica} * room_.blocks; block < u64{replica + 1} * room_.blocks; ++block) {
    const auto id_of = [&](u32 place, u32 member) {
      return atoms[slots[(block * room_.halo + place) * 3 + member]].id;
    };
    for (u32 n = 0; n < blocks[block].ends[TRIPLE_LONE]; ++n) {
      const u32 entry = entries[block * room_.rows * room_.capacity + n];
      for (u32 pair = 0; pair < (n < blocks[block].ends[TRIPLE_WATER] ? 9 : 1); ++pair) {
        if (has_bit(entry, LEFT_OUT_SHIFT + pair)) continue;
        const u32 own = id_of(entry >> OWN_SHIFT, pair / 3),
                  other = id_of(entry % MOST_TRIPLE_PLACES, pair % 3);
        pairs.insert(pairs.end(), {{own, other}, {other, own}});
      }
    }
  }
  return pairs;
}

}  // namespace lockstep
