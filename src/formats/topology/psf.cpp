// Gives the atoms and terms of a psf the values of CHARMM's parameter files.
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/portable_math.hpp"
#include "formats/molecule_files.hpp"
#include "formats/text.hpp"
#include "formats/topology/charmm_parameters.hpp"
#include "formats/topology/local_frame_site.hpp"
#include "formats/topology/psf_sections.hpp"

namespace lockstep {
namespace {

class PsfReader {
 public:
  PsfReader(const std::filesystem::path& path, const std::vector<std::filesystem::path>& parameters,
            std::size_t atoms, const UnitSystem& units, Problems& problems)
      : source_(path.string()),
        psf_(read_psf_sections(path, atoms)),
        energy_(units.convert(1, "kcal/mol", Dimension::energy)),
        problems_(problems) {
    for (const std::filesystem::path& file : parameters) parameters_.read(file);
    // Amber's force fields also come in these formats, with their 1-4 charges scaled.
    result_.provenance = {Provenance::Program::charmm, parameters_.coulomb_14.value_or(1) == 1,
                          parameters};
  }

  TopologyFile read() {
    read_atoms();
    read_lone_pairs();
    read_bonds();
    read_angles();
    read_torsions(psf_.dihedrals, Family::dihedral);
    read_torsions(psf_.impropers, Family::improper);
    read_cross_terms();
    const auto species = static_cast<u32>(result_.species.size());
    for (u32 index = 0; index < species * species; ++index)
      topology_.lennard_jones.push_back(pair_of(index / species, index % species, false));
    read_close_pairs();
    check_water();
    topology_.tidy();
    return std::move(result_);
  }

 private:
  using Kind = BondedTerm::Kind;
  using Types = CharmmParameters::Types;
  using Row = CharmmParameters::Row;
  using Entry = PsfSections::Entry;

  static constexpr std::size_t most_bonds = 16, most_lone_pairs = 4;

  LocatedError fault(long line, const std::string& what) const {
    return {{source_, line, 1}, what};
  }

  std::string name_of_type(const PsfSections::AtomRow& atom) const {
    const bool numbered =
        atom.type.size() < 10 && atom.type.find_first_not_of("0123456789") == std::string::npos;
    if (!numbered || parameters_.nonbonded.contains({atom.type})) return atom.type;
    const auto found = parameters_.names_by_number.find(std::stol(atom.type));
    if (found == parameters_.names_by_number.end())
      throw fault(atom.line,
                  fmt::format("no MASS line has the type number {}. Add the rtf file that the psf "
                              "was made with to system.parameters",
                              atom.type));
    const auto& [name, mass] = *found->second.begin();
    if (found->second.size() > 1)
      throw fault(
          atom.line,
          fmt::format(
              "MASS lines give the type number {} to both {} and {}. List only the files that "
              "the psf was made with, or write it with names, as XPLOR",
              atom.type, name, found->second.rbegin()->first));
    // Each release of the force field numbers its types in another way.
    if (!repartitioned_ && std::abs(mass - atom.mass) > 0.2)
      throw fault(
          atom.line,
          fmt::format(
              "the type number {} is {} in the MASS lines, with the mass {:g} and not {:g}. "
              "The psf was made with other files than system.parameters has",
              atom.type, name, mass, atom.mass));
    return name;
  }

  void read_atoms() {
    for (PsfSections::AtomRow& atom : psf_.atoms) {
      const std::string type = name_of_type(atom);
      if (!parameters_.nonbonded.contains({type}))
        throw fault(atom.line, fmt::format("no file of system.parameters has a NONBONDED line for "
                                           "the type {:.40}",
                                           type));
      result_.species_of.push_back(
          located({source_, atom.line, 1}, [&] { return species_number(result_.species, type); }));
      result_.masses.push_back(atom.mass);
      topology_.charges.push_back(atom.charge);
      topology_.labels.push_back(std::move(atom.label));
    }
  }

  /// CHARMM's manual calls them colinear with two hosts, and relative with three. A negative
  /// distance makes the latter a bisector.
  std::optional<VirtualSite> site_of(const PsfSections::LonePair& pair) const {
    const std::vector<u32>& hosts = pair.hosts;
    if (pair.weighted || std::abs(pair.angle) > 360 || std::abs(pair.dihedral) > 360)
      return std::nullopt;
    if (hosts.size() == 2 && pair.angle == 0)
      return VirtualSite{pair.atom, hosts, {-pair.distance}, VirtualSite::Kind::on_line};
    if (hosts.size() != 3 || pair.distance == 0) return std::nullopt;
    const double sine = portable::sin(degree * pair.angle);
    const double turn = degree * pair.dihedral;
    const Vec3 direction = {portable::cos(degree * pair.angle), sine * portable::cos(turn),
                            sine * portable::sin(turn)};
    return as_virtual_site(
        {pair.atom,
         hosts,
         {1, 0, 0},
         pair.distance > 0 ? std::vector{-1.0, 1.0, 0.0} : std::vector{-1.0, 0.5, 0.5},
         {0, -1, 1},
         std::abs(pair.distance) * direction});
  }

  void read_lone_pairs() {
    is_site_.resize(psf_.atoms.size());
    for (const PsfSections::LonePair& pair : psf_.lone_pairs) {
      const std::optional<VirtualSite> site = site_of(pair);
      if (!site)
        throw fault(pair.line,
                    "this kind of lone pair is not implemented. It can be colinear with no scale, "
                    "relative in the plane of its hosts, or on their bisector");
      topology_.sites.push_back(*site);
      is_site_[pair.atom] = true;
      result_.masses[pair.atom] = 0;
      std::vector<u32>& own = lone_pairs_of_[pair.hosts[0]];
      own.push_back(pair.atom);
      if (own.size() > most_lone_pairs)
        throw fault(pair.line, "the limit is four lone pairs on one atom");
    }
    for (std::size_t id = 0; id < is_site_.size(); ++id) {
      if (result_.masses[id] == 0 && !is_site_[id])
        throw fault(psf_.atoms[id].line,
                    "this atom has no mass, and the section NUMLP does not list it as a lone pair");
    }
  }

  Types types_of(const Entry& entry, std::size_t count) const {
    Types types;
    for (const u32 id : std::span(entry.ids).first(count))
      types.push_back(result_.species[result_.species_of[id]]);
    return types;
  }

  LocatedError missing(const Entry& entry, std::size_t count, std::string_view term) const {
    std::vector<u32> numbers;
    for (const u32 id : std::span(entry.ids).first(count)) numbers.push_back(id + 1);
    return fault(entry.line,
                 fmt::format("no file of system.parameters has the {} {}, for the atoms {}", term,
                             fmt::join(types_of(entry, count), " "), fmt::join(numbers, " ")));
  }

  const Row& spring_of(const std::map<Types, Row>& rows, const Entry& entry,
                       std::size_t count) const {
    const auto found = rows.find(either_way(types_of(entry, count)));
    if (found == rows.end()) throw missing(entry, count, count == 2 ? "bond" : "angle");
    const Row& row = found->second;
    if (row.values[0] < 0 || row.values[1] < 0)
      throw LocatedError(row.where,
                         "a negative value asks CHARMM for another formula, which is not "
                         "implemented");
    return row;
  }

  bool has_site(const Entry& entry, std::size_t count) const {
    return std::ranges::any_of(std::span(entry.ids).first(count),
                               [&](u32 id) { return is_site_[id]; });
  }

  void read_bonds() {
    std::vector<std::size_t> counts(psf_.atoms.size());
    for (const Entry& entry : psf_.bonds) {
      if (has_site(entry, 2)) continue;
      const u32 a = entry.ids[0];
      const u32 b = entry.ids[1];
      if (a == b || std::max(++counts[a], ++counts[b]) > most_bonds)
        throw fault(entry.line, "a bond joins two different atoms, and an atom has at most 16");
      const std::vector<double>& v = spring_of(parameters_.bonds, entry, 2).values;
      topology_.terms.push_back(
          {Kind::harmonic_bond, Family::bond, {a, b}, {energy_ * v[0], v[1]}});
      topology_.bonds.push_back(link_of(a, b));
    }
  }

  void read_angles() {
    for (const Entry& entry : psf_.angles) {
      // Some programs list the angles and dihedrals that the bond to a lone pair seems to make.
      if (has_site(entry, 3) && !parameters_.angles.contains(either_way(types_of(entry, 3))))
        continue;
      const std::vector<double>& v = spring_of(parameters_.angles, entry, 3).values;
      const std::array<u32, 8>& ids = entry.ids;
      topology_.terms.push_back({Kind::harmonic_angle,
                                 Family::angle,
                                 {ids[0], ids[1], ids[2]},
                                 {energy_ * v[0], degree * v[1]}});
      if (v.size() == 4 && v[2] != 0)
        topology_.terms.push_back(
            {Kind::harmonic_bond, Family::angle, {ids[0], ids[2]}, {energy_ * v[2], v[3]}});
    }
  }

  /// In both sections, a multiplicity of 0 stands for the harmonic formula.
  void read_torsions(const std::vector<Entry>& entries, Family family) {
    std::map<Types, const CharmmParameters::Torsion*> known;
    for (const Entry& entry : entries) {
      const auto [place, is_new] = known.try_emplace(types_of(entry, 4));
      const CharmmParameters::Torsion*& torsion = place->second;
      if (is_new)
        torsion = family == Family::dihedral ? parameters_.dihedral_of(place->first)
                                             : parameters_.improper_of(place->first);
      if (torsion == nullptr && has_site(entry, 4)) continue;
      if (torsion == nullptr) throw missing(entry, 4, family_names[static_cast<u32>(family)]);
      if (is_new && torsion->lost_terms)
        problems_.warn(torsion->terms[0].where,
                       "as in CHARMM, this replaces all the terms that an earlier file has for "
                       "these types. OpenMM would keep those of other multiplicities");
      const std::array<u32, 5> ids = {entry.ids[0], entry.ids[1], entry.ids[2], entry.ids[3]};
      for (const Row& row : torsion->terms) {
        const double k = energy_ * row.values[0];
        const double angle = degree * std::remainder(row.values[2], 360);
        if (k == 0) continue;
        topology_.terms.push_back(
            row.values[1] == 0
                ? BondedTerm{Kind::harmonic_improper, family, ids, {k, angle}}
                : BondedTerm{Kind::periodic, family, ids, {k, row.values[1], angle}});
      }
    }
  }

  void read_cross_terms() {
    std::map<Types, std::size_t> numbers;
    for (const Entry& entry : psf_.cross_terms) {
      const std::array<u32, 8>& ids = entry.ids;
      if (!std::equal(ids.begin() + 1, ids.begin() + 4, ids.begin() + 4))
        throw fault(entry.line,
                    "a cross-term is implemented only for two dihedrals that follow each other");
      const auto found = parameters_.maps.find(types_of(entry, 8));
      if (found == parameters_.maps.end()) throw missing(entry, 8, "CMAP");
      const auto [place, is_new] = numbers.emplace(found->first, topology_.maps.size());
      if (is_new) {
        const std::vector<double>& v = found->second.values;
        CorrectionMap& map = topology_.maps.emplace_back(CorrectionMap{static_cast<u32>(v[0])});
        for (const double value : std::span(v).subspan(1)) map.energies.push_back(energy_ * value);
      }
      topology_.terms.push_back({Kind::cmap,
                                 Family::cmap,
                                 {ids[0], ids[1], ids[2], ids[3], ids[7]},
                                 {static_cast<double>(place->second)}});
    }
    if (psf_.cross_terms.empty()) warn_of_lost_cross_terms();
  }

  /// Some tools drop the cross-terms when they write a psf again.
  void warn_of_lost_cross_terms() {
    std::set<Types> backbones;
    for (const auto& [types, map] : parameters_.maps)
      backbones.insert(either_way({types.begin(), types.begin() + 4}));
    if (backbones.empty()) return;
    const auto found = std::ranges::find_if(psf_.dihedrals, [&](const Entry& entry) {
      return backbones.contains(either_way(types_of(entry, 4)));
    });
    if (found != psf_.dihedrals.end())
      problems_.warn({source_, found->line, 1},
                     "the parameters have a CMAP for a dihedral of this line, but the psf has no "
                     "cross-terms, so none is applied");
  }

  /// Returns a row's depth and distance, which end it. A longer row has them again for 1-4 pairs.
  static std::array<double, 2> well_of(const Row& row, std::size_t usual, bool one_four) {
    const std::size_t end = one_four ? row.values.size() : usual;
    if (row.values[end - 2] > 0 || row.values[end - 1] < 0)
      throw LocatedError(row.where, "the well's depth must be negative or 0, and its radius not");
    return {std::abs(row.values[end - 2]), row.values[end - 1]};
  }

  PairParameters pair_of(u32 a, u32 b, bool one_four) const {
    const auto pair = [&](double depth, double distance) {
      return PairParameters{{energy_ * depth, distance / std::sqrt(portable::cube_root(2))}};
    };
    const Types types = either_way({result_.species[a], result_.species[b]});
    if (const auto fix = parameters_.nbfix.find(types); fix != parameters_.nbfix.end()) {
      const auto [depth, distance] = well_of(fix->second, 2, one_four);
      return pair(depth, distance);
    }
    const auto one = well_of(parameters_.nonbonded.at({types[0]}), 3, one_four);
    const auto other = well_of(parameters_.nonbonded.at({types[1]}), 3, one_four);
    return pair(std::sqrt(one[0] * other[0]), one[1] + other[1]);
  }

  /// A lone pair is as many bonds away from other atoms as its first host.
  std::vector<Link> with_lone_pairs(const std::vector<Link>& links) const {
    const auto family_of = [&](u32 id) {
      const auto found = lone_pairs_of_.find(id);
      std::vector<u32> ids = found != lone_pairs_of_.end() ? found->second : std::vector<u32>();
      ids.push_back(id);
      return ids;
    };
    if (lone_pairs_of_.empty()) return links;
    std::vector<Link> all;
    for (const Link& link : links) {
      for (const u32 a : family_of(link[0])) {
        for (const u32 b : family_of(link[1])) all.push_back(link_of(a, b));
      }
    }
    return all;
  }

  void read_close_pairs() {
    const auto mode = static_cast<u32>(parameters_.exclusion_mode.value_or(5));
    std::vector<Link> listed = psf_.exclusions;
    for (const auto& [host, sites] : lone_pairs_of_) listed.push_back({host, host});
    topology_.exclusions = with_lone_pairs(listed);
    const std::set<Link> excluded(topology_.exclusions.begin(), topology_.exclusions.end());
    const std::vector<std::vector<Link>> apart =
        pairs_by_bonds(topology_.bonds, psf_.atoms.size(), std::min(mode - 1, 3u));
    for (std::size_t steps = 0; steps < apart.size(); ++steps) {
      for (const Link& pair : with_lone_pairs(apart[steps])) {
        topology_.exclusions.push_back(pair);
        if (mode < 5 || steps < 2 || excluded.contains(pair)) continue;
        const std::vector<double> v =
            pair_of(result_.species_of[pair[0]], result_.species_of[pair[1]], true).values;
        topology_.terms.push_back(
            {Kind::lennard_jones, Family::lj14, {pair[0], pair[1]}, {v[0], v[1]}});
        topology_.terms.push_back({Kind::coulomb,
                                   Family::coulomb14,
                                   {pair[0], pair[1]},
                                   {parameters_.coulomb_14.value_or(1)}});
      }
    }
  }

  /// Water with no angle keeps its shape only if the bond between its hydrogens is constrained.
  void check_water() {
    const Partners partners(topology_.bonds, psf_.atoms.size());
    std::vector<bool> has_angle(partners.size());
    for (const Entry& angle : psf_.angles) has_angle[angle.ids[1]] = true;
    const auto is_hydrogen = [&](u32 id) { return result_.masses[id] < 4.1; };
    for (u32 id = 0; id < partners.size(); ++id) {
      const std::span<const u32> own = partners[id];
      if (has_angle[id] || is_hydrogen(id) || own.size() != 2 ||
          !std::ranges::all_of(own, is_hydrogen))
        continue;
      if (!std::ranges::binary_search(partners[own[0]], own[1]))
        throw fault(psf_.atoms[id].line,
                    "this water has neither an angle nor a bond between its hydrogens, so nothing "
                    "gives it a shape. Write the psf again with its angles");
      result_.settles = true;
    }
  }

  std::string source_;
  PsfSections psf_;
  CharmmParameters parameters_;
  double energy_;
  Problems& problems_;
  /// True if hydrogens have taken mass from other atoms, so that masses say nothing of types.
  bool repartitioned_ = std::ranges::any_of(psf_.atoms, [](const PsfSections::AtomRow& atom) {
    return atom.mass > 1.2 && atom.mass < 4.6;
  });
  std::vector<bool> is_site_;
  std::map<u32, std::vector<u32>> lone_pairs_of_;  ///< By their first host.
  TopologyFile result_;
  Topology& topology_ = result_.topology;
};

}  // namespace

TopologyFile read_psf(const std::filesystem::path& path,
                      const std::vector<std::filesystem::path>& parameters, std::size_t atoms,
                      const UnitSystem& units, Problems& problems) {
  return PsfReader(path, parameters, atoms, units, problems).read();
}

}  // namespace lockstep
