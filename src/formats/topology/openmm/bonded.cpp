#include "formats/topology/openmm/bonded.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/topology/openmm/nonbonded.hpp"

namespace lockstep {
namespace {

class OpenmmTermReader {
 public:
  using Element = OpenmmXml::Element;

  OpenmmTermReader(const OpenmmXml& file, Element force, const GlobalParameters& globals,
                   double energy, Topology& topology)
      : file_(file), force_(force), globals_(globals), energy_(energy), topology_(topology) {}

  void harmonic_bonds() {
    for (const Element bond : file_.items(force_, "Bonds"))
      add(spring(file_.number(bond, "k") / 2, file_.number(bond, "d")), bond);
  }

  void harmonic_angles() {
    for (const Element angle : file_.items(force_, "Angles"))
      add(bend(file_.number(angle, "k") / 2, file_.number(angle, "a")), angle);
  }

  void periodic_torsions() {
    for (const Element torsion : file_.items(force_, "Torsions")) {
      const double k = energy_ * file_.number(torsion, "k");
      const double periodicity = file_.index(torsion, "periodicity", 65);
      if (k != 0)
        add({Kind::periodic,
             Family::dihedral,
             {},
             {k, periodicity, file_.number(torsion, "phase")}},
            torsion);
    }
  }

  /// Their angle is 0 for trans, which changes the sign of its cosine.
  void ryckaert_bellemans_torsions() {
    for (const Element torsion : file_.items(force_, "Torsions")) {
      BondedTerm term = {Kind::cosine_series, Family::dihedral};
      for (std::size_t n = 0; n < 6; ++n)
        term.values[n] =
            (n % 2 == 0 ? energy_ : -energy_) * file_.number(torsion, fmt::format("c{}", n));
      add(term, torsion);
    }
  }

  void correction_maps() {
    const std::vector<Element> maps = file_.items(force_, "Maps");
    std::map<u32, std::size_t> numbers;
    for (const Element torsion : file_.items(force_, "Torsions")) {
      const auto atom = [&](char angle, std::size_t n) {
        return file_.index(torsion, fmt::format("{}{}", angle, n), topology_.charges.size());
      };
      if (atom('a', 2) != atom('b', 1) || atom('a', 3) != atom('b', 2) ||
          atom('a', 4) != atom('b', 3))
        throw file_.fault(
            torsion, "a CMAP term is implemented only for two dihedrals that follow each other");
      const auto [place, is_new] =
          numbers.emplace(file_.index(torsion, "map", maps.size()), topology_.maps.size());
      if (is_new) topology_.maps.push_back(map_in(maps[place->first]));
      topology_.terms.push_back(
          {Kind::cmap,
           Family::cmap,
           {atom('a', 1), atom('a', 2), atom('a', 3), atom('a', 4), atom('b', 4)},
           {static_cast<double>(place->second)}});
    }
  }

  void custom_bonds() {
    custom_terms("Bond", "r", "a harmonic or a Lennard-Jones term",
                 [&](const EnergyCurve& curve) -> std::optional<BondedTerm> {
                   if (const auto powers = as_inverse_powers(curve); powers && (*powers)[2] == 0) {
                     const std::vector<double> v = lennard_jones_of_powers(*powers, energy_).values;
                     return BondedTerm{Kind::lennard_jones, Family::lj14, {}, {v[0], v[1]}};
                   }
                   const auto fit = as_parabola(curve, 100);
                   return fit ? std::optional(spring((*fit)[0], (*fit)[1])) : std::nullopt;
                 });
  }

  void custom_angles() {
    custom_terms("Angle", "theta", "a harmonic term", [&](const EnergyCurve& curve) {
      const auto fit = as_parabola(curve, std::numbers::pi);
      return fit ? std::optional(bend((*fit)[0], (*fit)[1])) : std::nullopt;
    });
  }

  void custom_torsions() {
    custom_terms(
        "Torsion", "theta", "a harmonic term that does not jump near its minimum",
        [&](const EnergyCurve& curve) -> std::optional<BondedTerm> {
          const auto fit = as_harmonic_torsion(curve);
          if (!fit) return std::nullopt;
          return BondedTerm{
              Kind::harmonic_improper, Family::improper, {}, {energy_ * (*fit)[0], (*fit)[1]}};
        });
  }

 private:
  using Kind = BondedTerm::Kind;

  BondedTerm spring(double k, double length) const {
    return {Kind::harmonic_bond,
            Family::bond,
            {},
            {energy_ * k / (nanometre * nanometre), nanometre * length}};
  }

  BondedTerm bend(double k, double angle) const {
    return {Kind::harmonic_angle, Family::angle, {}, {energy_ * k, angle}};
  }

  void add(BondedTerm term, Element item) {
    for (std::size_t n = 0; n < term.count(); ++n) {
      term.ids[n] = file_.index(item, fmt::format("p{}", n + 1), topology_.charges.size());
      if (std::ranges::count(std::span(term.ids).first(n), term.ids[n]) > 0)
        throw file_.fault(item, "this term has one particle twice");
    }
    topology_.terms.push_back(term);
  }

  /// OpenMM's map begins at 0 and not at -pi, and its first angle is the fast one.
  CorrectionMap map_in(Element element) const {
    const u32 n = file_.index(element, "size", 361);
    std::vector<double> given;
    for (const Element value : element.children("Energy"))
      given.push_back(energy_ * file_.number(value, "e"));
    if (n < 4 || n % 2 != 0 || given.size() != std::size_t{n} * n)
      throw file_.fault(element,
                        "a map must have an even size from 4 up, and its square of energies");
    CorrectionMap map = {n};
    for (u32 cell = 0; cell < n * n; ++cell)
      map.energies.push_back(given[(cell / n + n / 2) % n + n * ((cell + n / 2) % n)]);
    return map;
  }

  /// `recognise` returns the term that a curve is, with no atoms yet.
  void custom_terms(const std::string& noun, const std::string& variable, std::string_view formulas,
                    const std::function<std::optional<BondedTerm>(const EnergyCurve&)>& recognise) {
    const std::vector<Element> items = file_.items(force_, (noun + 's').c_str());
    if (items.empty()) return;
    const std::vector<std::string> names =
        parameter_names(file_, force_, ("Per" + noun + "Parameters").c_str());
    const CustomEnergy energy(file_, force_, variable, names, globals_);
    const Location where = file_.where(force_);
    std::map<std::vector<double>, std::optional<BondedTerm>> known;
    for (const Element item : items) {
      const auto [place, is_new] =
          known.try_emplace(energy.arguments(parameter_values(file_, item, names.size())));
      std::optional<BondedTerm>& term = place->second;
      if (is_new)
        term = located(
            where, [&, &arguments = place->first] { return recognise(energy.curve(arguments)); });
      if (!term) throw energy.unknown(formulas);
      if (term->values[0] != 0) add(*term, item);
    }
  }

  const OpenmmXml& file_;
  Element force_;
  const GlobalParameters& globals_;
  double energy_;
  Topology& topology_;
};

/// Returns the springs and constraints that span an angle, as Urey-Bradley terms and the third side
/// of water do. Those of a ring of three are also the sides of angles, and so stay bonds.
std::set<Link> links_across_angles(const Topology& topology, const std::map<Link, double>& lengths,
                                   const std::vector<double>& masses) {
  std::set<Link> sides, spans;
  for (const BondedTerm& term : topology.terms) {
    if (term.kind != BondedTerm::Kind::harmonic_angle) continue;
    sides.insert({link_of(term.ids[0], term.ids[1]), link_of(term.ids[1], term.ids[2])});
    spans.insert(link_of(term.ids[0], term.ids[2]));
  }
  // A constrained angle has no term. It has a hydrogen, and is the longest side of its triangle.
  const Partners partners(topology.bonds, masses.size());
  for (const auto& [link, length] : lengths) {
    const u32 light = masses[link[0]] < masses[link[1]] ? link[0] : link[1];
    const u32 other = link[0] + link[1] - light;
    if (masses[light] > 4.6 || partners[light].size() > 32) continue;
    for (const u32 middle : partners[light]) {
      const auto far_side = lengths.find(link_of(middle, other));
      if (far_side != lengths.end() && far_side->second < length &&
          lengths.at(link_of(light, middle)) < length)
        spans.insert(link);
    }
  }
  std::erase_if(spans, [&](const Link& link) { return sides.contains(link); });
  return spans;
}

const std::map<std::string_view, void (OpenmmTermReader::*)()> openmm_term_readers = {
    {"HarmonicBondForce", &OpenmmTermReader::harmonic_bonds},
    {"HarmonicAngleForce", &OpenmmTermReader::harmonic_angles},
    {"PeriodicTorsionForce", &OpenmmTermReader::periodic_torsions},
    {"RBTorsionForce", &OpenmmTermReader::ryckaert_bellemans_torsions},
    {"CMAPTorsionForce", &OpenmmTermReader::correction_maps},
    {"CustomBondForce", &OpenmmTermReader::custom_bonds},
    {"CustomAngleForce", &OpenmmTermReader::custom_angles},
    {"CustomTorsionForce", &OpenmmTermReader::custom_torsions}};

}  // namespace

bool is_openmm_bonded(std::string_view type) { return openmm_term_readers.contains(type); }

void add_openmm_terms(const OpenmmXml& file, OpenmmXml::Element force,
                      const GlobalParameters& globals, double energy, Topology& topology) {
  OpenmmTermReader reader(file, force, globals, energy, topology);
  (reader.*openmm_term_readers.at(force.attribute("type").value()))();
}

void find_chemical_bonds(Topology& topology, const std::vector<double>& masses) {
  std::map<Link, double> lengths;
  for (const Constraint& one : topology.constraints) lengths.emplace(one.atoms, one.length);
  for (const BondedTerm& term : topology.terms) {
    if (term.family == Family::bond && masses[term.ids[0]] > 0 && masses[term.ids[1]] > 0)
      lengths.emplace(link_of(term.ids[0], term.ids[1]), term.rest_length());
  }
  for (const auto& [link, length] : lengths) topology.bonds.push_back(link);
  const std::set<Link> spans = links_across_angles(topology, lengths, masses);
  std::erase_if(topology.bonds, [&](const Link& link) { return spans.contains(link); });

  for (BondedTerm& term : topology.terms) {
    const auto is_bond = [&](std::size_t n) {
      return std::ranges::binary_search(topology.bonds, link_of(term.ids[n], term.ids[n + 1]));
    };
    if (term.family == Family::bond && spans.contains(link_of(term.ids[0], term.ids[1])))
      term.family = Family::angle;
    if (term.family == Family::dihedral && !(is_bond(0) && is_bond(1) && is_bond(2)))
      term.family = Family::improper;
  }
}

}  // namespace lockstep
