#include "forces/coulomb/excluded_pairs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lockstep {
namespace {

// So many has an atom of four-point water.
constexpr u32 few_partners = 3;

}  // namespace

Program excluded_pair_program(u32 terms, u32 group_size) {
  return {
      "forces/coulomb/gpu/excluded_pairs.h",
      {{"SCREENING_TERMS", fmt::format("{}u", terms)}, {"GROUP_SIZE", std::to_string(group_size)}}};
}

bool ExcludedPairs::suits(const DeviceState& state) {
  return state.device.info().backend != Backend::cpu && !state.domain.split() &&
         state.topology.most_exclusions > few_partners;
}

ExcludedPairs::ExcludedPairs(const DeviceState& state, u32 terms)
    : state_(state),
      correct_(load_fitting<kernel::host::ExcludedPairsSignature>(
          state.device, "correct_excluded_pairs", CHUNK_TERMS,
          [terms](u32 size) { return excluded_pair_program(terms, size); })) {
  std::vector<u32> ids;
  for (const Link& link : state.topology.source->exclusions)
    ids.insert(ids.end(), link.begin(), link.end());
  links_.assign(ids);
}

void ExcludedPairs::correct(const Buffer<kernel::PairRow>& table, kernel::host::MeshShape mesh,
                            const kernel::ForcePass& pass) const {
  const auto count = static_cast<u32>(links_.size() / 2);
  correct_(u64{divide_up(count, CHUNK_TERMS)} * correct_.group_size(), state_.replica_count(),
           state_.replicas, state_.now.positions, state_.topology.slots_by_id, links_, count, table,
           mesh, state_.forces, pass);
}

}  // namespace lockstep
