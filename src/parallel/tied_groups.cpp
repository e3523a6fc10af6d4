#include "parallel/tied_groups.hpp"

#include <algorithm>

#include "model/constraints.hpp"
#include "parallel/routes.hpp"

namespace lockstep {

TiedGroups tied_groups(const System& system) {
  const std::vector<u32> leads = rigid_leads(system);
  TiedGroups groups{leads};
  if (leads.empty()) return groups;
  for (u32 id = 0; id < leads.size(); ++id)
    groups.spread = std::max(groups.spread, norm(system.separation(id, leads[id])));

  const auto mark_if_apart = [&](std::span<const u32> ids) {
    if (std::ranges::all_of(ids, [&](u32 id) { return leads[id] == leads[ids.front()]; })) return;
    for (const u32 id : ids) groups.leads[id] |= JOINS_GROUPS;
  };
  for (const BondedTerm& term : system.molecules().terms) mark_if_apart(term.atoms());
  for (const Link& pair : system.molecules().exclusions) mark_if_apart(pair);
  const auto joining =
      std::ranges::count_if(groups.leads, [](u32 lead) { return lead >= JOINS_GROUPS; });
  groups.mostly_free = 2 * joining < std::ssize(leads);
  return groups;
}

}  // namespace lockstep
