#include "dynamics/virtual_sites/virtual_sites.hpp"

#include "core/portable_math.hpp"
#include "model/site_placement.hpp"

namespace lockstep {

static_assert(static_cast<u32>(VirtualSite::Kind::on_normal) == kernel::host::SITE_ON_NORMAL);

VirtualSites::VirtualSites(DynamicsState& dynamics) : StepPart(dynamics) {
  std::vector<kernel::host::SiteRecord> records;
  std::vector<u32> starts = {0};
  std::vector<kernel::host::SiteArm> arms;
  std::map<std::vector<std::pair<u32, float>>, u32> known_arms;
  std::vector<std::vector<const VirtualSite*>> generations;
  state_.domain.from_first([&] { generations = site_generations(*state_.topology.source); });
  for (const std::vector<const VirtualSite*>& sites : generations) {
    for (const VirtualSite* site : sites) {
      const auto weight = [site](std::size_t n) {
        return n < site->weights.size() ? portable::to_float(site->weights[n]) : 0;
      };
      std::vector<std::pair<u32, float>> own;
      for (std::size_t n = 1; n < site->parents.size(); ++n)
        own.emplace_back(site->parents[n] - site->atom, weight(n - 1));
      const auto [first_arm, is_new] = known_arms.try_emplace(own, static_cast<u32>(arms.size()));
      for (std::size_t n = 0; is_new && n < own.size(); ++n)
        arms.push_back({own[n].first, own[n].second});
      records.push_back({site->atom, site->parents[0], first_arm->second,
                         static_cast<u32>(own.size()), static_cast<u32>(site->kind), weight(0),
                         weight(1), weight(2)});
    }
    starts.push_back(static_cast<u32>(records.size()));
  }
  sites_.assign(records, starts);
  state_.domain.share([&](Wire& wire) { wire(arms); });
  arms_.assign(arms);
}

std::vector<Launch> VirtualSites::launches() const {
  const auto pass_on = [this](const kernel::ForcePass& pass) {
    const std::vector<u32>& starts = sites_.starts();
    for (std::size_t n = starts.size() - 1; n-- > 0;) {
      const u32 count = starts[n + 1] - starts[n];
      if (count == 0) continue;
      pass_on_(count, state_.replica_count(), state_.replicas, state_.now.positions,
               state_.topology.slots_by_id, sites_.records(), arms_, starts[n], count,
               state_.forces, dynamics_.tally.stripes(), dynamics_.tally.total_count(),
               pass.actions);
    }
  };
  return {{.queue = pass_on, .output = Launch::Output::redistributes}};
}

void VirtualSites::after_drift(u32 time) const {
  const std::vector<u32>& starts = sites_.starts();
  for (std::size_t n = 0; n + 1 < starts.size(); ++n) {
    const u32 count = starts[n + 1] - starts[n];
    if (count == 0) continue;
    state_.launch(place_, count, state_.topology.slots_by_id, sites_.records(), arms_, starts[n],
                  count, u32{!dynamics_.minimizes()}, time);
  }
}

}  // namespace lockstep
