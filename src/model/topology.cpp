#include "model/topology.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/hash.hpp"
#include "core/portable_math.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

bool Topology::charged() const {
  return largest_charge_b > 0 ||
         std::ranges::any_of(charges, [](double charge) { return charge != 0; });
}

double Topology::fixed_charge(u32 id) const {
  return std::ranges::binary_search(perturbed, id) ? 0 : charges[id];
}

bool Topology::restrained() const {
  return std::ranges::count(terms, Family::restraint, &BondedTerm::family) > 0;
}

void Topology::tidy() {
  for (std::vector<Link>* links : {&bonds, &exclusions}) {
    std::erase_if(*links, [](const Link& link) { return link[0] == link[1]; });
    const auto key = [](const Link& link) { return u64{link[0]} << 32 | link[1]; };
    if (!std::ranges::is_sorted(*links, {}, key)) std::ranges::stable_sort(*links, {}, key);
    links->erase(std::unique(links->begin(), links->end()), links->end());
  }
}

void Topology::append(const Topology& other, u32 first_id) {
  labels.insert(labels.end(), other.labels.begin(), other.labels.end());
  charges.insert(charges.end(), other.charges.begin(), other.charges.end());
  const auto moved = [=](Link link) { return link_of(link[0] + first_id, link[1] + first_id); };
  for (const Link& bond : other.bonds) bonds.push_back(moved(bond));
  for (const Link& pair : other.exclusions) exclusions.push_back(moved(pair));
  for (const Constraint& one : other.constraints)
    constraints.push_back({moved(one.atoms), one.length});
  for (VirtualSite site : other.sites) {
    site.atom += first_id;
    for (u32& parent : site.parents) parent += first_id;
    sites.push_back(site);
  }
  for (const BondedTerm& term : other.terms) {
    for (u32& id : terms.emplace_back(term).atoms()) id += first_id;
  }
}

u64 Topology::hash() const {
  WordHash words;
  const auto add = [&words](const auto& numbers) {
    for (const auto number : numbers) words.add(std::bit_cast<u64>(number + 0.0));
  };
  add(charges);
  add(perturbed);
  for (const Link& pair : exclusions) add(pair);
  for (const Constraint& one : constraints)
    add(std::array<double, 3>{one.length, 1.0 * one.atoms[0], 1.0 * one.atoms[1]});
  for (const VirtualSite& site : sites) {
    add(site.parents);
    add(site.weights);
    if (site.kind != VirtualSite::Kind::linear) words.add(static_cast<u64>(site.kind));
  }
  for (const BondedTerm& term : terms) {
    if (term.restraint_set != 0) continue;  // A resumed run may add stages, and with them sets.
    words.add(static_cast<u64>(term.kind));
    add(term.atoms());
    add(term.values);
  }
  for (const CorrectionMap& map : maps) add(map.energies);
  for (const PairParameters& pair : lennard_jones) add(pair.values);
  return words.result();
}

PairParameters lennard_jones_from(double c12, double c6) {
  if (c12 == 0 && c6 == 0) return {{0, 0}};
  if (!(c12 > 0 && c6 >= 0))
    throw InputError("a Lennard-Jones term must repel at short range and not at long range");
  // At this sigma, the attraction is below the rounding of the repulsion at any cutoff.
  const double sigma = c6 > 0 ? std::sqrt(portable::cube_root(c12 / c6)) : 1e3;
  return {{c12 / 4 / portable::power(sigma, 12), sigma}};
}

Partners::Partners(const std::vector<Link>& links, std::size_t atoms)
    : starts_(atoms + 1), ids_(2 * links.size()) {
  std::vector<std::size_t> ends(atoms + 1);
  for (const Link& link : links) {
    for (const u32 id : link) ++ends[id + 1];
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (const Link& link : links) {
    ids_[ends[link[0]]++] = link[1];
    ids_[ends[link[1]]++] = link[0];
  }
  for (std::size_t id = 0, first = 0; id < atoms; first = ends[id++]) {
    const std::span own = std::span(ids_).subspan(first, ends[id] - first);
    std::ranges::sort(own);
    starts_[id + 1] = starts_[id];
    for (const u32 partner : std::span(own.begin(), std::unique(own.begin(), own.end())))
      ids_[starts_[id + 1]++] = partner;
  }
}

std::size_t Partners::place_of(u32 id, u32 partner) const {
  const std::span<const u32> own = (*this)[id];
  return starts_[id] +
         static_cast<std::size_t>(std::ranges::lower_bound(own, partner) - own.begin());
}

std::vector<std::vector<Link>> pairs_by_bonds(const std::vector<Link>& bonds, std::size_t atoms,
                                              u32 most) {
  const Partners partners(bonds, atoms);
  std::vector<std::vector<Link>> pairs(most);
  std::vector<u32> seen_from(atoms, ~0u);
  std::vector<u32> reached;
  for (u32 start = 0; start < atoms; ++start) {
    reached = {start};
    seen_from[start] = start;
    for (std::size_t steps = 0, next = 0; steps < most; ++steps) {
      for (const std::size_t end = reached.size(); next < end; ++next) {
        for (const u32 other : partners[reached[next]]) {
          if (std::exchange(seen_from[other], start) == start) continue;
          reached.push_back(other);
          if (start < other) pairs[steps].push_back({start, other});
        }
      }
    }
  }
  return pairs;
}

}  // namespace lockstep
