#include "neighbor/triples/triples.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace lockstep {
namespace {

using kernel::host::TriplePartner;

/// The atoms of a subtree that are not yet in a triple: its root, and perhaps a child of that.
struct Rest {
  u32 root;
  u32 child = NEVER;
};

/// Makes triples of an atom and the rests of its children, and returns what is left.
std::optional<Rest> join(u32 atom, std::vector<Rest>& rests, std::vector<TripleIds>& triples) {
  std::vector<u32> singles;
  for (const Rest& rest : rests) {
    if (rest.child == NEVER) singles.push_back(rest.root);
  }
  std::erase_if(rests, [](const Rest& rest) { return rest.child == NEVER; });
  const auto take = [&singles] {
    const u32 last = singles.back();
    singles.pop_back();
    return last;
  };

  bool placed = false;
  for (const Rest& rest : rests) {
    const u32 third = !singles.empty() ? take() : std::exchange(placed, true) ? rest.root : atom;
    triples.push_back({rest.root, rest.child, third});
  }
  while (singles.size() > 2) triples.push_back({take(), take(), take()});
  if (placed) return std::nullopt;
  if (singles.size() < 2) return Rest{atom, singles.empty() ? NEVER : singles.front()};
  triples.push_back({atom, singles[0], singles[1]});
  return std::nullopt;
}

/// Returns the pairs that do not count, for each triple that has any with this one.
std::vector<TriplePartner> pairs_left_out(const TripleIds& own,
                                          const std::vector<TripleIds>& triples,
                                          const std::vector<u32>& triple_of,
                                          const Partners& excluded) {
  // Within a triple, only the pairs with p < q count.
  std::vector<TriplePartner> partners = {{own[0], 0b111'011'001}};
  for (u32 p = 0; p < 3; ++p) {
    for (const u32 id : excluded[own[p]]) {
      const TripleIds& other = triples[triple_of[id]];
      auto partner = std::ranges::lower_bound(partners, other[0], {}, &TriplePartner::lead);
      if (partner == partners.end() || partner->lead != other[0])
        partner = partners.insert(partner, {other[0], 0});
      partner->left_out |=
          1u << (3 * p + static_cast<u32>(std::ranges::find(other, id) - other.begin()));
    }
  }
  return partners;
}

/// `flags` are the TripleFlags of each atom's interactions.
u32 flags_of(const TripleIds& own, const std::vector<u32>& flags) {
  using namespace kernel::host;
  return flags[own[0]] | flags[own[1]] | flags[own[2]] | (own[1] == own[0] ? LACKS_SECOND : 0) |
         (own[2] == own[0] ? LACKS_THIRD : 0);
}

u32 kind_of(const TripleIds& own, const std::vector<TriplePartner>& left_out,
            const std::vector<u32>& flags) {
  using namespace kernel::host;
  if (left_out.size() > 1) return TRIPLE_ANY;
  if (own[1] == own[0]) return TRIPLE_LONE;
  const bool water = own[2] != own[0] && left_out.front().left_out == ALL_NINE &&
                     ((flags[own[1]] | flags[own[2]]) & HAS_LENNARD_JONES) == 0;
  return water ? TRIPLE_WATER : TRIPLE_ANY;
}

/// The charges of four-point water then make one triple, and its Lennard-Jones atom another.
void lead_by_sites(std::vector<TripleIds>& triples, const Topology& topology, u32 atoms) {
  std::vector<u32> led(atoms, NEVER);
  for (u32 n = 0; n < triples.size(); ++n) led[triples[n][0]] = n;
  for (const VirtualSite& site : topology.sites) {
    const u32 base = site.parents[0];
    if (led[base] == NEVER || led[site.atom] == NEVER || topology.charges[base] != 0) continue;
    TripleIds &whole = triples[led[base]], &lone = triples[led[site.atom]];
    if (whole[0] != base || whole[2] == base || lone[1] != site.atom) continue;
    whole[0] = site.atom;
    lone = {base, base, base};
  }
}

}  // namespace

// The trees are those of a search by breadth, and are joined from their leaves up.
std::vector<TripleIds> group_in_triples(const Topology& topology, u32 atoms) {
  const Partners bonded(topology.bonds, atoms);
  std::vector<TripleIds> triples;
  std::vector<bool> seen(atoms);
  std::vector<u32> order, parents;
  std::vector<std::vector<Rest>> rests;
  for (u32 first = 0; first < atoms; ++first) {
    if (seen[first]) continue;
    seen[first] = true;
    order = {first};
    parents = {0};
    for (u32 n = 0; n < order.size(); ++n) {
      for (const u32 next : bonded[order[n]]) {
        if (seen[next]) continue;
        seen[next] = true;
        order.push_back(next);
        parents.push_back(n);
      }
    }
    rests.resize(std::max(rests.size(), order.size()));
    for (std::size_t n = order.size(); n-- > 0;) {
      const std::optional<Rest> rest = join(order[n], rests[n], triples);
      rests[n].clear();
      if (rest && n > 0) rests[parents[n]].push_back(*rest);
      if (rest && n == 0)
        triples.push_back({first, rest->child == NEVER ? first : rest->child, first});
    }
  }
  lead_by_sites(triples, topology, atoms);
  return triples;
}

Triples::Triples(Device& device, const Topology& topology,
                 const std::vector<bool>& has_lennard_jones)
    : leads(device, 0), by_lead(device, 0), partners(device, 0) {
  const auto atoms = static_cast<u32>(has_lennard_jones.size());
  const std::vector<TripleIds> triples = group_in_triples(topology, atoms);
  const Partners excluded(topology.exclusions, atoms);
  count = static_cast<u32>(triples.size());
  std::vector<u32> triple_of(atoms);
  for (u32 n = 0; n < count; ++n) {
    for (const u32 id : triples[n]) triple_of[id] = n;
  }

  using namespace kernel::host;
  std::vector<u32> flags(atoms);
  for (u32 id = 0; id < atoms; ++id)
    flags[id] = (topology.charges[id] != 0 ? HAS_CHARGE : 0) |
                (has_lennard_jones[id] ? HAS_LENNARD_JONES : 0);

  std::vector<Triple> records(atoms, {.partners_and_traits = TRIPLE_NONE});
  std::vector<TriplePartner> all;
  entry_kinds = 1 << TRIPLE_ANY;
  for (const TripleIds& own : triples) {
    const u32 own_flags = flags_of(own, flags);
    std::vector<TriplePartner> left_out = pairs_left_out(own, triples, triple_of, excluded);
    std::erase_if(left_out, [&](const auto& partner) {
      return partner.lead != own[0] &&
             (own_flags & flags_of(triples[triple_of[partner.lead]], flags) & INTERACTIONS) == 0;
    });
    const u32 kind = kind_of(own, left_out, flags);
    entry_kinds |= 1 << kind;
    records[own[0]] = {own[1], own[2], static_cast<u32>(all.size()),
                       static_cast<u32>(left_out.size()) << TRAIT_BITS | own_flags | kind};
    all.insert(all.end(), left_out.begin(), left_out.end());
  }
  std::vector<u32> ids(count);
  std::ranges::transform(triples, ids.begin(), [](const TripleIds& own) { return own[0]; });
  leads.assign(ids);
  by_lead.assign(records);
  partners.assign(all);
}

}  // namespace lockstep
