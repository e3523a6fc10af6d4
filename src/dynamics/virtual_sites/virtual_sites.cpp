#include "dynamics/virtual_sites/virtual_sites.hpp"

#include "core/portable_math.hpp"
#include "model/site_placement.hpp"

namespace lockstep {

static_assert(static_cast<u32>(VirtualSite::Kind::on_normal) == kernel::host::SITE_ON_NORMAL);

VirtualSites::VirtualSites(DynamicsState& dynamics) : StepPart(dynamics) {
  std::vector<kernel::host::SiteRecord> records;
  std::vector<kernel::host::SiteArm> arms;
  for (const std::vector<const VirtualSite*>& sites : site_generations(*state_.topology.source)) {
    generations_.push_back({static_cast<u32>(records.size()), static_cast<u32>(sites.size())});
    for (const VirtualSite* site : sites) {
      const auto weight = [site](std::size_t n) {
        return n < site->weights.size() ? portable::to_float(site->weights[n]) : 0;
      };
      const auto count = static_cast<u32>(site->parents.size() - 1);
      records.push_back({site->atom, site->parents[0], static_cast<u32>(arms.size()), count,
                         static_cast<u32>(site->kind), weight(0), weight(1), weight(2)});
      for (u32 n = 0; n < count; ++n) arms.push_back({site->parents[n + 1], weight(n)});
    }
  }
  sites_.assign(records);
  arms_.assign(arms);
}

std::vector<Launch> VirtualSites::launches() const {
  const auto pass_on = [this](const kernel::ForcePass& pass) {
    for (auto one = generations_.rbegin(); one != generations_.rend(); ++one) {
      pass_on_(one->count, state_.replica_count(), state_.replicas, state_.now.positions,
               state_.references, state_.topology.slots_by_id, sites_, arms_, one->first,
               one->count, state_.forces, dynamics_.tally.stripes(), dynamics_.tally.total_count(),
               pass.actions);
    }
  };
  return {{.queue = pass_on, .output = Launch::Output::redistributes}};
}

void VirtualSites::after_drift(u32 time) const {
  for (const auto [first, count] : generations_) {
    state_.launch(place_, count, state_.topology.slots_by_id, sites_, arms_, first, count,
                  u32{!dynamics_.minimizes()}, time);
  }
}

}  // namespace lockstep
