#include "model/chemistry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/portable_math.hpp"
#include "lockstep/errors.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

constexpr double hydrogen_weight = 1.008;
constexpr double heaviest_hydrogen = 4.6;

u32 element_near(double mass) {
  for (long number = 2; const auto symbol = element_symbol(number); ++number) {
    if (std::abs(element_mass(*symbol).value_or(0) - mass) < 0.06) return static_cast<u32>(number);
  }
  return 0;
}

bool is_hydrogen(const Topology& topology, u32 id) {
  return !topology.labels.empty() && topology.labels[id].element == 1;
}

/// Whether it is the oxygen of a molecule of water.
bool is_water(const Topology& topology, const Partners& partners, u32 id) {
  const std::span<const u32> own = partners[id];
  return !topology.labels.empty() && topology.labels[id].element == 8 && own.size() == 2 &&
         std::ranges::all_of(own, [&](u32 other) { return is_hydrogen(topology, other); });
}

class ConstraintChooser {
 public:
  ConstraintChooser(Topology& topology, const System& system)
      : topology_(topology), system_(system) {
    for (const Constraint& one : topology.constraints) lengths_[one.atoms] = one.length;
    for (const BondedTerm& term : topology.terms) {
      if (term.family > Family::angle || term.type == 0) continue;
      Mean& mean = means_[{term.family, term.type}];
      mean = {mean.sum + measured(term), mean.count + 1};
    }
  }

  void constrain_bond(const BondedTerm& term) {
    const double rest = term.rest_length();
    add(link_of(term.ids[0], term.ids[1]),
        std::isnan(rest) || term.kind == BondedTerm::Kind::fene ? mean_of(term) : rest);
  }

  void constrain_angle(const BondedTerm& term) {
    const auto side = [&](std::size_t end) {
      const auto found = lengths_.find(link_of(term.ids[1], term.ids[end]));
      if (found != lengths_.end()) return found->second;
      throw InputError(fmt::format(
          "the angle at atom {} can be constrained only with its two bonds", term.ids[1] + 1));
    };
    const bool harmonic = term.kind == BondedTerm::Kind::harmonic_angle;
    const double cosine = harmonic && !std::isnan(term.values[1]) ? portable::cos(term.values[1])
                          : !harmonic && term.values[1] > 0       ? term.values[2]
                                                                  : mean_of(term);
    add(link_of(term.ids[0], term.ids[2]),
        std::sqrt(side(0) * side(0) + side(2) * side(2) - 2 * side(0) * side(2) * cosine));
  }

  bool is_constant(const BondedTerm& term) const {
    const std::span<const u32> ids = term.atoms();
    for (std::size_t n = 0; n < ids.size(); ++n) {
      if (!lengths_.contains(link_of(ids[n], ids[(n + 1) % ids.size()]))) return false;
    }
    return term.family <= Family::angle;
  }

 private:
  struct Mean {
    double sum = 0;
    double count = 0;
  };

  /// A length, or the cosine of an angle.
  double measured(const BondedTerm& term) const {
    const Vec3 a = system_.separation(term.ids[0], term.ids[1]);
    if (term.count() == 2) return norm(a);
    const Vec3 b = system_.separation(term.ids[2], term.ids[1]);
    return dot(a, b) / (norm(a) * norm(b));
  }

  double mean_of(const BondedTerm& term) const {
    const auto found = means_.find({term.family, term.type});
    return found != means_.end() ? found->second.sum / found->second.count : measured(term);
  }

  void add(Link atoms, double length) {
    if (lengths_.emplace(atoms, length).second) topology_.constraints.push_back({atoms, length});
  }

  Topology& topology_;
  const System& system_;
  std::map<Link, double> lengths_;
  std::map<std::pair<Family, u32>, Mean> means_;
};

}  // namespace

void guess_elements(Topology& topology, const System& system) {
  const Partners partners(topology.bonds, system.atoms.size());
  const auto light = [&](u32 id) {
    return system.atoms[id].mass > 0.9 && system.atoms[id].mass < heaviest_hydrogen &&
           partners[id].size() <= 2 && (!partners[id].empty() || system.atoms[id].mass < 3.5);
  };
  for (u32 id = 0; id < topology.labels.size(); ++id) {
    AtomLabel& label = topology.labels[id];
    if (label.element > 0) continue;
    double mass = system.atoms[id].mass;
    for (const u32 other : partners[id])
      mass += light(other) ? system.atoms[other].mass - hydrogen_weight : 0;
    // The second try is for heavy water, whose oxygen has given nothing.
    label.element = light(id)                ? 1
                    : element_near(mass) > 0 ? element_near(mass)
                                             : element_near(system.atoms[id].mass);
    // A united CH2 is as heavy as nitrogen, and a CH4 as oxygen.
    if (label.name.starts_with('C') && label.element < 10 && label.element != 1) label.element = 6;
  }
}

void choose_constraints(Topology& topology, const System& system, const ConstraintChoice& choice) {
  const Partners partners(topology.bonds, system.atoms.size());
  const auto in_water = [&](u32 id) {
    return choice.water &&
           (is_water(topology, partners, id) ||
            (is_hydrogen(topology, id) && std::ranges::any_of(partners[id], [&](u32 other) {
               return is_water(topology, partners, other);
             })));
  };
  ConstraintChooser chooser(topology, system);
  for (const BondedTerm& term : topology.terms) {
    const u32 a = term.ids[0];
    const u32 b = term.ids[1];
    if (term.family == Family::bond && std::ranges::binary_search(partners[a], b) &&
        system.atoms[a].mass > 0 && system.atoms[b].mass > 0 &&
        (choice.all_bonds || in_water(a) ||
         (choice.hydrogen && (is_hydrogen(topology, a) || is_hydrogen(topology, b))) ||
         choice.bond_types.contains(term.type) ||
         choice.species.contains(link_of(system.atoms[a].species, system.atoms[b].species))))
      chooser.constrain_bond(term);
  }
  for (const BondedTerm& term : topology.terms) {
    if (term.family == Family::angle && term.count() == 3 &&
        (in_water(term.ids[1]) || choice.angle_types.contains(term.type)))
      chooser.constrain_angle(term);
  }
  std::erase_if(topology.terms, [&](const BondedTerm& term) { return chooser.is_constant(term); });
  // Amber's water has a bond between its hydrogens, which is no chemical one.
  std::erase_if(topology.bonds, [&](const Link& bond) {
    return is_hydrogen(topology, bond[0]) && is_hydrogen(topology, bond[1]) &&
           partners[bond[0]].size() > 1;
  });
}

void repartition_masses(System& system, const Topology& topology, double hydrogen_mass) {
  const Partners partners(topology.bonds, system.atoms.size());
  for (u32 id = 0; id < partners.size(); ++id) {
    if (is_hydrogen(topology, id) || is_water(topology, partners, id)) continue;
    double mass = system.atoms[id].mass;
    for (const u32 other : partners[id]) {
      if (!is_hydrogen(topology, other) || system.atoms[other].mass == 0) continue;
      mass -= hydrogen_mass - system.atoms[other].mass;
      system.atoms[other].mass = static_cast<float>(hydrogen_mass);
      if (mass < hydrogen_weight)
        throw InputError(
            fmt::format("hydrogens of this mass would leave atom {} with {:.3g}", id + 1, mass));
    }
    system.atoms[id].mass = static_cast<float>(mass);
  }
}

}  // namespace lockstep
