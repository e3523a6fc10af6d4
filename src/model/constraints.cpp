#include "model/constraints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

constexpr int most_sweeps = 20000;

/// Relaxes one constraint after another. `need` gives the change that one needs across its two
/// atoms. Returns whether they came to rest.
template <class Need>
bool relax(const RigidGroup& group, const std::vector<double>& mobilities,
           std::vector<Vec3>& values, Need need) {
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    bool resting = true;
    for (std::size_t k = 0; k < group.lengths.size(); ++k) {
      const auto [a, b] = group.ends(k);
      const double sum = mobilities[a] + mobilities[b];
      if (sum == 0) continue;
      Vec3 &first = values[a], &second = values[b];
      const Vec3 change = need(k, first - second);
      resting = resting && norm(change) <= 1e-10 * (norm(first) + norm(second)) + 1e-14;
      first += mobilities[a] / sum * change;
      second += -mobilities[b] / sum * change;
    }
    if (resting) return true;
  }
  return false;
}

/// By id. Atoms with no constraint have none.
std::vector<double> mobilities_in(const System& system, const Mobility& mobility) {
  std::vector<double> mobilities(system.molecules().constraints.empty() ? 0 : system.atoms.size());
  for (const Constraint& one : system.molecules().constraints) {
    for (const u32 id : one.atoms) mobilities[id] = mobility(id);
  }
  return mobilities;
}

/// Collects all that is joined to an atom, and marks it as `taken`.
RigidGroup network_at(u32 start, const Partners& partners, std::vector<bool>& taken) {
  constexpr std::size_t most_partners = 32;
  RigidGroup group{{start}};
  taken[start] = true;
  for (std::size_t next = 0; next < group.atoms.size(); ++next) {
    const u32 id = group.atoms[next];
    if (partners[id].size() > most_partners)
      throw InputError(fmt::format("atom {} has over {} constraints", id + 1, most_partners));
    for (const u32 other : partners[id]) {
      if (id < other) group.links.push_back({id, other});
      if (!taken[other]) group.atoms.push_back(other);
      taken[other] = true;
    }
  }
  std::ranges::sort(group.atoms);
  std::ranges::sort(group.links);
  if (group.links.size() + 6 > 3 * group.atoms.size())
    throw InputError(fmt::format(
        "{} constraints join atom {} and {} others, which is more than it takes to make them rigid",
        group.links.size(), group.atoms[0] + 1, group.atoms.size() - 1));
  return group;
}

std::vector<Vec3> bonds_of(const RigidGroup& group, const System& system) {
  std::vector<Vec3> bonds(group.lengths.size());
  for (std::size_t k = 0; k < bonds.size(); ++k)
    bonds[k] = system.separation(group.ends(k)[0], group.ends(k)[1]);
  return bonds;
}

}  // namespace

std::vector<RigidGroup> rigid_groups(const Topology& topology, std::size_t atoms) {
  if (topology.constraints.empty()) return {};
  std::vector<Link> links(topology.constraints.size());
  std::ranges::transform(topology.constraints, links.begin(), &Constraint::atoms);
  const Partners partners(links, atoms);
  // Of two constraints between the same atoms, the first counts.
  std::vector<double> lengths(2 * links.size());
  for (auto one = topology.constraints.rbegin(); one != topology.constraints.rend(); ++one)
    lengths[partners.place_of(one->atoms[0], one->atoms[1])] = one->length;
  const auto length_of = [&](Link link) { return lengths[partners.place_of(link[0], link[1])]; };
  std::vector<RigidGroup> constraint_groups;
  std::vector<bool> taken(atoms);
  for (u32 id = 0; id < atoms; ++id) {
    const std::span<const u32> own = partners[id];
    if (taken[id] || own.empty() ||
        (own.size() == 1 && (partners[own[0]].size() > 1 || own[0] < id)))
      continue;
    const auto have = [&](std::size_t count) {
      return std::ranges::all_of(own, [&](u32 other) { return partners[other].size() == count; });
    };
    const bool triangle =
        own.size() == 2 && have(2) && std::ranges::binary_search(partners[own[0]], own[1]);
    if (!triangle && (!have(1) || own.size() >= most_constrained_atoms)) {
      RigidGroup& network = constraint_groups.emplace_back(network_at(id, partners, taken));
      for (const Link& link : network.links) network.lengths.push_back(length_of(link));
      continue;
    }
    if (triangle && own[0] < id) continue;
    RigidGroup& group = constraint_groups.emplace_back();
    group.atoms.reserve(own.size() + 1);
    group.lengths.reserve(own.size() + 1);
    group.atoms.push_back(id);
    for (const u32 other : own) {
      group.atoms.push_back(other);
      group.lengths.push_back(length_of(link_of(id, other)));
    }
    if (!triangle) continue;
    const double base = group.lengths.emplace_back(length_of({own[0], own[1]}));
    const double sides = group.lengths[0] + group.lengths[1];
    if (!(base < 0.999 * sides && std::abs(group.lengths[0] - group.lengths[1]) < 0.999 * base))
      throw InputError(
          fmt::format("the three constraints at atom {} do not span a triangle", id + 1));
  }
  return constraint_groups;
}

void move_onto_constraints(System& system, const Mobility& mobility) {
  const std::vector<RigidGroup> constraint_groups =
      rigid_groups(system.molecules(), system.atoms.size());
  const std::vector<double> mobilities = mobilities_in(system, mobility);
  std::vector<Vec3> moves(constraint_groups.empty() ? 0 : system.atoms.size());
  for (const RigidGroup& group : constraint_groups) {
    const std::vector<Vec3> bonds = bonds_of(group, system);
    const auto met = [](Vec3 bond, double length) {
      return std::abs(norm(bond) / length - 1) < 2e-6;
    };
    if (std::ranges::equal(bonds, group.lengths, met)) continue;
    const bool settled = relax(group, mobilities, moves, [&](std::size_t k, Vec3 change) {
      const Vec3 bond = bonds[k] + change;
      return (group.lengths[k] / norm(bond) - 1) * bond;
    });
    if (!settled) {
      throw InputError(
          fmt::format("atom {} and its partners cannot be moved onto their constraints. Do they "
                      "overlap, or lie in a line?",
                      group.atoms[0] + 1));
    }
    for (const u32 id : group.atoms) system.shift(system.atoms[id].position, moves[id]);
  }
  place_virtual_sites(system);
}

void rattle_project(const System& system, const Mobility& mobility, std::vector<Vec3>& vectors) {
  const std::vector<double> mobilities = mobilities_in(system, mobility);
  for (const RigidGroup& group : rigid_groups(system.molecules(), system.atoms.size())) {
    const std::vector<Vec3> bonds = bonds_of(group, system);
    relax(group, mobilities, vectors, [&](std::size_t k, Vec3 across) {
      return -dot(bonds[k], across) / dot(bonds[k], bonds[k]) * bonds[k];
    });
  }
}

std::vector<u32> rigid_leads(const System& system) {
  const Topology& topology = system.molecules();
  std::vector<u32> leads(topology.rigid() ? system.atoms.size() : 0);
  std::iota(leads.begin(), leads.end(), 0);
  const auto lead_of = [&](u32 id) {
    while (leads[id] != id) id = leads[id];
    return id;
  };
  const auto tie = [&](u32 one, u32 other) {
    const auto [first, second] = std::minmax({lead_of(one), lead_of(other)});
    leads[second] = first;
  };
  for (const Constraint& constraint : topology.constraints)
    tie(constraint.atoms[0], constraint.atoms[1]);
  for (const VirtualSite& site : topology.sites) {
    for (const u32 parent : site.parents) tie(site.atom, parent);
  }
  for (u32& lead : leads) lead = leads[lead];
  return leads;
}

}  // namespace lockstep
