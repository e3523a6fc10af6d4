#include "model/constraints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

constexpr int most_sweeps = 2000;

/// Relaxes one constraint after another. `need` gives the change that one needs across its two
/// atoms. Returns whether they came to rest.
template <class Need>
bool relax(const RigidGroup& group, const Mobility& mobility, std::vector<Vec3>& values,
           Need need) {
  // The part of each change that either atom takes.
  std::array<std::array<double, 2>, most_constrained_atoms - 1> parts{};
  std::array<Link, most_constrained_atoms - 1> links{};
  for (std::size_t k = 0; k < group.lengths.size(); ++k) {
    links[k] = group.ends(k);
    const double first = mobility(links[k][0]), second = mobility(links[k][1]);
    if (first + second > 0) parts[k] = {first / (first + second), -second / (first + second)};
  }
  for (int sweep = 0; sweep < most_sweeps; ++sweep) {
    bool resting = true;
    for (std::size_t k = 0; k < group.lengths.size(); ++k) {
      if (parts[k][0] == parts[k][1]) continue;
      Vec3 &first = values[links[k][0]], &second = values[links[k][1]];
      const Vec3 change = need(k, first - second);
      resting = resting && norm(change) <= 1e-10 * (norm(first) + norm(second)) + 1e-14;
      first += parts[k][0] * change;
      second += parts[k][1] * change;
    }
    if (resting) return true;
  }
  return false;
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
  for (u32 id = 0; id < atoms; ++id) {
    const std::span<const u32> own = partners[id];
    if (own.empty() || (own.size() == 1 && (partners[own[0]].size() > 1 || own[0] < id))) continue;
    const auto have = [&](std::size_t count) {
      return std::ranges::all_of(own, [&](u32 other) { return partners[other].size() == count; });
    };
    const bool triangle =
        own.size() == 2 && have(2) && std::ranges::binary_search(partners[own[0]], own[1]);
    if (!triangle && (!have(1) || own.size() >= most_constrained_atoms)) {
      throw InputError(fmt::format(
          "the constraints at atom {} are joined to too many others. They can form a triangle, or "
          "tie up to {} atoms to one, as bonds to hydrogen do",
          id + 1, most_constrained_atoms - 1));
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
  std::vector<Vec3> moves(constraint_groups.empty() ? 0 : system.atoms.size());
  for (const RigidGroup& group : constraint_groups) {
    const std::vector<Vec3> bonds = bonds_of(group, system);
    const auto met = [](Vec3 bond, double length) {
      return std::abs(norm(bond) / length - 1) < 2e-6;
    };
    if (std::ranges::equal(bonds, group.lengths, met)) continue;
    const bool settled = relax(group, mobility, moves, [&](std::size_t k, Vec3 change) {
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
  for (const RigidGroup& group : rigid_groups(system.molecules(), system.atoms.size())) {
    const std::vector<Vec3> bonds = bonds_of(group, system);
    relax(group, mobility, vectors, [&](std::size_t k, Vec3 across) {
      return -dot(bonds[k], across) / dot(bonds[k], bonds[k]) * bonds[k];
    });
  }
}

void place_virtual_sites(System& system) {
  for (const VirtualSite& site : system.molecules().sites) {
    const Atom& base = system.atoms[site.parents[0]];
    Vec3 offset;
    Vec3 velocity = system.velocity_of(base);
    for (std::size_t n = 0; n < 2; ++n) {
      const u32 parent = site.parents[n + 1];
      offset += site.weights[n] * system.separation(parent, site.parents[0]);
      velocity +=
          site.weights[n] * (system.velocity_of(system.atoms[parent]) - system.velocity_of(base));
    }
    Atom& atom = system.atoms[site.atom];
    atom.position = base.position;
    system.shift(atom.position, offset);
    system.set_velocity(atom, velocity);
  }
}

void pass_on_site_forces(const Topology& topology, std::vector<Vec3>& forces) {
  for (const VirtualSite& site : topology.sites) {
    const Vec3 force = forces[site.atom];
    forces[site.parents[0]] += (1 - site.weights[0] - site.weights[1]) * force;
    for (std::size_t n = 0; n < 2; ++n) forces[site.parents[n + 1]] += site.weights[n] * force;
    forces[site.atom] = {};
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
