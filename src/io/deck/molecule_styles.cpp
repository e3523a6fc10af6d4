// LAMMPS's styles of bonded terms, and its weights for pairs within three bonds.
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/portable_math.hpp"
#include "io/deck/molecule_parts.hpp"
#include "io/text.hpp"

namespace lockstep {
namespace {

/// The coefficients of each, in the order of a data file.
const std::map<std::string, std::vector<std::string>> style_coefficients = {
    {"bond harmonic", {"k", "r0"}},
    {"bond fene", {"k", "r0", "epsilon", "sigma"}},
    {"bond morse", {"d", "alpha", "r0"}},
    {"angle harmonic", {"k", "theta0"}},
    {"angle cosine", {"k"}},
    {"angle cosine/squared", {"k", "theta0"}},
    {"angle charmm", {"k", "theta0", "k_ub", "r_ub"}},
    {"dihedral harmonic", {"k", "d", "n"}},
    {"dihedral charmm", {"k", "n", "d", "weight"}},
    {"dihedral charmmfsw", {"k", "n", "d", "weight"}},
    {"dihedral opls", {"k1", "k2", "k3", "k4"}},
    {"dihedral multi/harmonic", {"a1", "a2", "a3", "a4", "a5"}},
    {"dihedral fourier", {"k", "n", "d"}},
    {"improper harmonic", {"k", "chi0"}},
    {"improper cvff", {"k", "d", "n"}}};

class StyleReader {
 public:
  StyleReader(Topology& topology, const TypedCoefficients& file, const Node& entry,
              const System& system)
      : topology_(topology), file_(file), entry_(entry), system_(system) {}

  void read_family(Family family, const std::vector<BondedTerm>& typed) {
    const std::string stem(family_names[static_cast<u32>(family)]);
    const Node* chosen = own("styles", stem);
    const std::string style = chosen != nullptr               ? chosen->text
                              : file_.sections.contains(stem) ? file_.sections.at(stem).style
                                                              : "";
    if (family == Family::angle && file_.optional_angles && style.empty()) return;
    const bool none = style == "none" || style == "zero";
    const std::map<u32, std::vector<double>> by_type =
        none ? std::map<u32, std::vector<double>>() : coefficients_of(stem, style);
    for (BondedTerm term : typed) {
      if (term.family != family) continue;
      if (none) term.values[0] = 0;
      if (by_type.contains(term.type)) {
        add_term(term, style, by_type.at(term.type));
      } else {
        topology_.terms.push_back(term);
      }
    }
  }

  void add_special_pairs() {
    const std::vector<std::vector<Link>> pairs =
        pairs_by_bonds(topology_.bonds, system_.atoms.size(), 3);
    if (pairs[0].empty()) return;
    const Node* lj = own("special", "lj");
    const Node* coulomb = topology_.charged() ? own("special", "coulomb") : lj;
    if (lj == nullptr || coulomb == nullptr) {
      throw LocatedError(
          entry_.where,
          "this entry needs the weights of pairs that are one, two and three bonds apart, which a "
          "data "
          "file does not say. LAMMPS's default is special: {lj: [0, 0, 0], coulomb: [0, 0, 0]}");
    }
    for (std::size_t n = 0; n < pairs.size(); ++n) {
      const double weight = lj->children[n].number;
      if (weight == 1 && coulomb->children[n].number == 1) continue;
      if (weight > 0 && !pairs[n].empty() && topology_.lennard_jones.empty())
        throw LocatedError(lj->where,
                           "pairs can be weighted only with styles: {pair: lj}. Other entries "
                           "leave them out or take them whole");
      for (const Link& pair : pairs[n]) {
        topology_.exclusions.push_back(pair);
        if (weight > 0) add_lennard_jones(pair, pair_of(pair), weight, true);
        add_coulomb(pair, coulomb->children[n].number);
      }
    }
  }

 private:
  using Kind = BondedTerm::Kind;

  const Node* own(const char* key, const std::string& name) const {
    return entry_.find(key) != nullptr ? entry_[key].find(name) : nullptr;
  }

  std::map<u32, std::vector<double>> coefficients_of(const std::string& stem,
                                                     const std::string& style) const {
    std::map<u32, std::vector<double>> by_type;
    const Node* given = own("coefficients", stem);
    if (given == nullptr && !file_.sections.contains(stem)) return by_type;
    const auto known = style_coefficients.find(stem + ' ' + style);
    if (known == style_coefficients.end()) {
      throw LocatedError(
          entry_.where,
          style.empty()
              ? fmt::format("the {0} coefficients need their style: add styles: {{{0}: ...}}", stem)
              : fmt::format("the file's {} style '{:.40}' is not implemented", stem, style));
    }
    const std::vector<std::string>& names = known->second;
    const auto fault = [&](const Location& where) {
      return LocatedError(where, fmt::format("the {} style {} has the coefficients {}", stem, style,
                                             fmt::join(names, ", ")));
    };
    if (file_.sections.contains(stem)) {
      for (const auto& row : file_.sections.at(stem).rows) {
        std::vector<double> v = row.second.values;
        // Fourier's terms follow their number.
        const double terms = style == "fourier" && !v.empty() ? v[0] : 1;
        if (style == "fourier" && !v.empty()) v.erase(v.begin());
        if (static_cast<double>(v.size()) != terms * static_cast<double>(names.size()) ||
            v.size() % names.size() != 0 ||
            std::ranges::any_of(v, [](double x) { return std::isnan(x); }))
          throw fault(row.second.where);
        by_type[row.first[0]] = std::move(v);
      }
    }
    for (const Node& type :
         given != nullptr ? std::span(given->children) : std::span<const Node>()) {
      const double number = parse_number(type.key).value_or(0);
      if (number < 1 || number > 1e7 || number != std::floor(number))
        throw LocatedError(type.key_where,
                           fmt::format("'{}' must be the number of a type", type.key));
      std::vector<double>& values = by_type[static_cast<u32>(number)] = {};
      for (const std::string& name : names) {
        if (type.find(name) == nullptr || type.children.size() != names.size())
          throw fault(type.where);
        values.push_back(type[name].number);
      }
    }
    return by_type;
  }

  void add_term(const BondedTerm& term, const std::string& style, const std::vector<double>& v) {
    const auto add = [&](Kind kind, std::array<double, 6> values) {
      topology_.terms.push_back({kind, term.family, term.ids, values, term.type});
    };
    if (term.family == Family::bond) {
      if (style == "fene") return add(Kind::fene, {v[0], v[1], v[2], v[3]});
      return style == "morse" ? add(Kind::morse, {v[0], v[1], v[2]})
                              : add(Kind::harmonic_bond, {v[0], v[1]});
    }
    if (style == "cosine") return add(Kind::cosine_angle, {v[0]});
    if (style == "cosine/squared")
      return add(Kind::cosine_angle, {0, v[0], portable::cos(degree * std::fmod(v[1], 360))});
    if (term.family == Family::angle) {
      add(Kind::harmonic_angle, {v[0], degree * v[1]});
      if (style == "charmm" && v[2] != 0)
        topology_.terms.push_back(
            {Kind::harmonic_bond, Family::angle, {term.ids[0], term.ids[2]}, {v[2], v[3]}});
    } else if (style == "harmonic" && term.family == Family::improper) {
      add(Kind::harmonic_improper, {v[0], degree * v[1], 1});
    } else if (style == "harmonic" || style == "cvff") {
      if (std::abs(v[1]) != 1)
        throw LocatedError(entry_.where, fmt::format("the style {} has a d of 1 or -1", style));
      add(Kind::periodic, {v[0], v[2], v[1] > 0 ? 0 : std::numbers::pi});
    } else if (style == "opls") {
      add(Kind::cosine_series, opls_series(v[0], v[1], v[2], v[3]));
    } else if (style == "multi/harmonic") {
      add(Kind::cosine_series, {v[0], v[1], v[2], v[3], v[4]});
    } else {
      for (std::size_t n = 0; n + 3 <= v.size(); n += 3)
        add(Kind::periodic, {v[n], v[n + 1], degree * v[n + 2]});
      if (style == "fourier" || v[3] == 0) return;
      const Link ends = link_of(term.ids[0], term.ids[3]);
      add_lennard_jones(ends, one_four_of(ends), v[3], style == "charmmfsw");
      add_coulomb(ends, v[3]);
    }
  }

  const PairParameters& pair_of(Link atoms) const {
    if (topology_.lennard_jones.empty())
      throw LocatedError(entry_.where, "the weights of CHARMM's dihedrals need styles: {pair: lj}");
    return topology_.lennard_jones[system_.atoms[atoms[0]].species * system_.species.size() +
                                   system_.atoms[atoms[1]].species];
  }

  /// From CHARMM's last two columns, where the file has them.
  PairParameters one_four_of(Link atoms) const {
    const Link types =
        link_of(system_.atoms[atoms[0]].species + 1, system_.atoms[atoms[1]].species + 1);
    const auto columns = [&](Link key) -> std::optional<PairParameters> {
      if (!file_.sections.contains("pair") || !file_.sections.at("pair").rows.contains(key))
        return std::nullopt;
      const std::vector<double>& v = file_.sections.at("pair").rows.at(key).values;
      return v.size() == 4 ? std::optional(PairParameters{{v[2], v[3]}}) : std::nullopt;
    };
    const std::optional<PairParameters> a = columns({types[0], types[0]});
    const std::optional<PairParameters> b = columns({types[1], types[1]});
    const PairParameters& usual = pair_of(atoms);
    if (const std::optional<PairParameters> both = columns(types)) return *both;
    return a && b ? mixed_pair(*a, *b, entry_) : usual;
  }

  /// The entry's cutoff and shift will take the place of a cutoff of -1.
  void add_lennard_jones(Link atoms, const PairParameters& pair, double weight, bool truncated) {
    topology_.terms.push_back({Kind::lennard_jones,
                               Family::lj14,
                               {atoms[0], atoms[1]},
                               {weight * pair.values[0], pair.values[1], truncated ? -1.0 : 0}});
  }

  void add_coulomb(Link atoms, double weight) {
    if (weight > 0 && topology_.charged())
      topology_.terms.push_back({Kind::coulomb, Family::coulomb14, {atoms[0], atoms[1]}, {weight}});
  }

  Topology& topology_;
  const TypedCoefficients& file_;
  const Node& entry_;
  const System& system_;
};

}  // namespace

void apply_styles(Topology& topology, const TypedCoefficients& file, const Node& entry,
                  const System& system) {
  const std::vector<BondedTerm> typed = std::exchange(topology.terms, {});
  StyleReader reader(topology, file, entry, system);
  for (const Family family : {Family::bond, Family::angle, Family::dihedral, Family::improper})
    reader.read_family(family, typed);
  reader.add_special_pairs();
}

}  // namespace lockstep
