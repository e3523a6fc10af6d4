#include <fmt/format.h>

#include <algorithm>

#include "core/portable_math.hpp"
#include "formats/molecule_files.hpp"
#include "formats/structure/file_text.hpp"
#include "formats/topology/prmtop_checks.hpp"

namespace lockstep {
namespace {

/// Amber's charges are times the root of its Coulomb constant.
constexpr double amber_charge = 18.2223;
/// Those of a CHAMBER file are times the root of this one, which is CHARMM's.
constexpr double charmm_coulomb_constant = 332.0716;

class PrmtopReader {
 public:
  PrmtopReader(const std::filesystem::path& path, std::size_t atoms, const UnitSystem& units,
               Problems& problems)
      : file_(path, 4'000'000 + 500 * atoms, problems),
        energy_(units.convert(1, "kcal/mol", Dimension::energy)) {}

  TopologyFile read() {
    using namespace prmtop_pointer;
    refuse_unknown_sections(file_);
    const std::vector<i64> pointers =
        file_.integers("POINTERS", std::max<std::size_t>(file_.size("POINTERS"), 30));
    if (pointers[0] < 1 || pointers[1] < 1 || pointers[1] > static_cast<i64>(most_species))
      throw file_.fault("POINTERS", "gives no atoms, or no types or too many");
    atoms_ = static_cast<std::size_t>(pointers[0]);
    check_pointers(file_, pointers);
    read_atoms();
    read_lennard_jones(static_cast<std::size_t>(pointers[1]));
    read_exclusions();
    read_springs("BOND", 2, {pointers[2], pointers[12]});
    read_springs("ANGLE", 3, {pointers[4], pointers[13]});
    read_dihedrals({pointers[6], pointers[14]});
    if (chamber_) read_charmm_terms();
    read_maps("CMAP_");
    read_maps("CHARMM_CMAP_");
    find_extra_points();
    for (const char* name : {"IPOL", "HBOND_ACOEF", "HBOND_BCOEF"}) {
      if (std::ranges::any_of(file_.numbers(name, file_.size(name)),
                              [](double value) { return value != 0; }))
        throw file_.fault(name, "asks for polarisation or 10-12 terms, which are not implemented");
    }
    if (pointers.size() > numextra && pointers[numextra] > std::ssize(topology_.sites))
      file_.object("POINTERS", "counts extra points that have a mass, which are not implemented");
    using Cell = TopologyFile::Cell;
    result_.cell = pointers[ifbox] == 0   ? Cell::unknown
                   : pointers[ifbox] == 2 ? Cell::octahedron
                                          : Cell::periodic;
    result_.converted = file_.has("RADII");
    topology_.tidy();
    result_.provenance = {Provenance::Program::amber, chamber_};
    return std::move(result_);
  }

 private:
  using Kind = BondedTerm::Kind;

  /// From 0, for a number from 1.
  u32 index_in(const std::string& section, i64 number, std::size_t count) const {
    if (number < 1 || number > static_cast<i64>(count))
      throw file_.fault(section, fmt::format("refers to the item {} of {}", number, count));
    return static_cast<u32>(number - 1);
  }

  void read_atoms() {
    const std::span<const std::string> names = file_.texts("ATOM_NAME", atoms_);
    result_.masses = file_.numbers("MASS", atoms_);
    topology_.charges = file_.numbers("CHARGE", atoms_);
    for (double& charge : topology_.charges)
      charge /= chamber_ ? std::sqrt(charmm_coulomb_constant) : amber_charge;
    const std::size_t residues = std::max<std::size_t>(file_.size("RESIDUE_POINTER"), 1);
    const std::vector<i64> starts = file_.integers("RESIDUE_POINTER", residues);
    const std::span<const std::string> residue_names = file_.texts("RESIDUE_LABEL", residues);
    const std::vector<i64> elements =
        file_.integers("ATOMIC_NUMBER", file_.has("ATOMIC_NUMBER") ? atoms_ : 0);
    for (std::size_t id = 0, residue = 0; id < atoms_; ++id) {
      while (residue + 1 < residues && starts[residue + 1] <= static_cast<i64>(id) + 1) ++residue;
      topology_.labels.push_back(
          {names[id], residue_names[residue], static_cast<i32>(residue) + 1,
           elements.empty() ? 0 : static_cast<u32>(std::clamp<i64>(elements[id], 0, 118))});
    }
  }

  /// A species is a type's name with one row of the table. An edited file may give a name two.
  void read_lennard_jones(std::size_t types) {
    const std::span<const std::string> names = file_.texts("AMBER_ATOM_TYPE", atoms_);
    const std::vector<i64> numbers = file_.integers("ATOM_TYPE_INDEX", atoms_);
    std::vector<u32> rows;
    for (std::size_t id = 0; id < atoms_; ++id) {
      const u32 row = index_in("ATOM_TYPE_INDEX", numbers[id], types);
      u32 species = species_number(result_.species, names[id].empty() ? "X" : names[id]);
      if (species < rows.size() && rows[species] != row)
        species = species_number(result_.species, fmt::format("{}_{}", names[id], row + 1));
      if (species == rows.size()) rows.push_back(row);
      result_.species_of.push_back(species);
    }
    topology_.lennard_jones = pair_matrix("LENNARD_JONES_", rows, types);
    one_four_ = chamber_ ? pair_matrix("LENNARD_JONES_14_", rows, types) : topology_.lennard_jones;
  }

  /// `rows` has each species' row of the table. A pair with an r^-4 term gets it as a third value.
  std::vector<PairParameters> pair_matrix(const std::string& stem, const std::vector<u32>& rows,
                                          std::size_t types) const {
    const std::vector<i64> places = file_.integers("NONBONDED_PARM_INDEX", types * types);
    const std::vector<double> c12 = file_.numbers(stem + "ACOEF", types * (types + 1) / 2);
    const std::vector<double> c6 = file_.numbers(stem + "BCOEF", c12.size());
    const std::vector<double> c4 = numbers_or(stem + "CCOEF", c12.size(), 0);
    std::vector<PairParameters> pairs;
    for (const u32 a : rows) {
      for (const u32 b : rows) {
        // A negative place is that of a 10-12 term, and those must be zero.
        const i64 place = places[std::min(a, b) * types + std::max(a, b)];
        const u32 n = place < 0 ? 0 : index_in("NONBONDED_PARM_INDEX", place, c12.size());
        const double scale = place < 0 ? 0 : energy_;
        pairs.push_back(lennard_jones_from(scale * c12[n], scale * c6[n]));
        if (scale * c4[n] != 0) pairs.back().values.push_back(scale * c4[n]);
      }
    }
    return pairs;
  }

  std::vector<double> numbers_or(const std::string& name, std::size_t count, double usual) const {
    return file_.has(name) ? file_.numbers(name, count) : std::vector(count, usual);
  }

  void read_exclusions() {
    const std::string name = "EXCLUDED_ATOMS_LIST";
    const std::vector<i64> counts = file_.integers("NUMBER_EXCLUDED_ATOMS", atoms_);
    const std::vector<i64> list = file_.integers(name, file_.size(name));
    i64 place = 0;
    for (u32 id = 0; id < atoms_; ++id) {
      for (i64 n = 0; n < counts[id]; ++n) {
        const i64 other = list[index_in(name, ++place, list.size())];
        if (other != 0) topology_.exclusions.push_back(link_of(id, index_in(name, other, atoms_)));
      }
    }
  }

  /// Gives each term with its atoms, its raw entry, and the index of its type among so many.
  template <class Visit>
  void each_term(const std::string& stem, std::size_t atoms, std::array<i64, 2> counts,
                 std::size_t types, Visit visit) {
    for (std::size_t list = 0; list < 2; ++list) {
      const std::string name = stem + (list == 0 ? "S_INC_HYDROGEN" : "S_WITHOUT_HYDROGEN");
      const std::vector<i64> entries = file_.integers(
          name, static_cast<std::size_t>(std::max<i64>(counts[list], 0)) * (atoms + 1));
      for (std::size_t first = 0; first < entries.size(); first += atoms + 1) {
        BondedTerm term;
        for (std::size_t n = 0; n < atoms; ++n) {
          if (entries[first + n] % 3 != 0)
            throw file_.fault(name, "must give each atom as three times its index from 0");
          term.ids[n] = index_in(name, std::abs(entries[first + n]) / 3 + 1, atoms_);
        }
        visit(term, &entries[first], index_in(name, entries[first + atoms], types));
      }
    }
  }

  void read_springs(const std::string& stem, std::size_t atoms, std::array<i64, 2> counts) {
    const std::vector<double> k =
        file_.numbers(stem + "_FORCE_CONSTANT", file_.size(stem + "_FORCE_CONSTANT"));
    const std::vector<double> rest = file_.numbers(stem + "_EQUIL_VALUE", k.size());
    each_term(stem, atoms, counts, k.size(), [&](const BondedTerm& term, const i64*, u32 type) {
      topology_.terms.push_back({atoms == 2 ? Kind::harmonic_bond : Kind::harmonic_angle,
                                 atoms == 2 ? Family::bond : Family::angle,
                                 term.ids,
                                 {energy_ * k[type], rest[type]}});
      if (atoms == 2) topology_.bonds.push_back(link_of(term.ids[0], term.ids[1]));
    });
  }

  void read_dihedrals(std::array<i64, 2> counts) {
    const std::vector<double> k =
        file_.numbers("DIHEDRAL_FORCE_CONSTANT", file_.size("DIHEDRAL_FORCE_CONSTANT"));
    const std::vector<double> n = file_.numbers("DIHEDRAL_PERIODICITY", k.size());
    const std::vector<double> phase = file_.numbers("DIHEDRAL_PHASE", k.size());
    if (std::ranges::any_of(n, [](double periodicity) { return periodicity < 0; }))
      file_.object("DIHEDRAL_PERIODICITY",
                   "has a negative value, by which Amber adds the next type's term. That is not "
                   "implemented: list each term on its own, as tleap does");
    const std::vector<double> coulomb =
        numbers_or("SCEE_SCALE_FACTOR", k.size(), chamber_ ? 1 : 1.2);
    const std::vector<double> van_der_waals =
        numbers_or("SCNB_SCALE_FACTOR", k.size(), chamber_ ? 1 : 2);
    each_term(
        "DIHEDRAL", 4, counts, k.size(), [&](const BondedTerm& term, const i64* entry, u32 type) {
          if (k[type] != 0) {
            topology_.terms.push_back({Kind::periodic,
                                       entry[3] < 0 ? Family::improper : Family::dihedral,
                                       term.ids,
                                       {energy_ * k[type], std::abs(n[type]), phase[type]}});
          }
          if (entry[2] < 0 || entry[3] < 0) return;
          if (coulomb[type] <= 0 || van_der_waals[type] <= 0)
            throw file_.fault("SCEE_SCALE_FACTOR", "or SCNB_SCALE_FACTOR is zero for a 1-4 pair");
          const std::array<u32, 5> ends = {term.ids[0], term.ids[3]};
          const std::vector<double>& pair =
              one_four_[result_.species_of[ends[0]] * result_.species.size() +
                        result_.species_of[ends[1]]]
                  .values;
          topology_.terms.push_back(
              {Kind::lennard_jones, Family::lj14, ends, {pair[0] / van_der_waals[type], pair[1]}});
          topology_.terms.push_back({Kind::coulomb, Family::coulomb14, ends, {1 / coulomb[type]}});
          topology_.exclusions.push_back(link_of(ends[0], ends[1]));
        });
  }

  /// Unlike Amber's own lists, this one has the numbers of the atoms from 1, and then that of a
  /// type. Each term is a copy of its type's.
  void read_plain_list(const std::string& name, i64 count, const std::vector<BondedTerm>& types) {
    const std::size_t atoms = types.empty() ? 0 : types[0].count();
    const std::vector<i64> entries =
        file_.integers(name, (atoms + 1) * static_cast<std::size_t>(count));
    for (std::size_t first = 0; first < entries.size(); first += atoms + 1) {
      BondedTerm term = types[index_in(name, entries[first + atoms], types.size())];
      for (std::size_t n = 0; n < atoms; ++n)
        term.ids[n] = index_in(name, entries[first + n], atoms_);
      topology_.terms.push_back(term);
    }
  }

  std::vector<BondedTerm> harmonic_types(Kind kind, Family family, const std::string& constants,
                                         const std::string& rests, i64 count) const {
    const std::vector<double> k = file_.numbers(constants, static_cast<std::size_t>(count));
    const std::vector<double> rest = file_.numbers(rests, k.size());
    std::vector<BondedTerm> types(k.size());
    for (std::size_t n = 0; n < k.size(); ++n)
      types[n] = {kind, family, {}, {energy_ * k[n], rest[n]}};
    return types;
  }

  void read_charmm_terms() {
    const std::vector<i64> counts = file_.integers("CHARMM_UREY_BRADLEY_COUNT", 2);
    read_plain_list(
        "CHARMM_UREY_BRADLEY", counts[0],
        harmonic_types(Kind::harmonic_bond, Family::angle, "CHARMM_UREY_BRADLEY_FORCE_CONSTANT",
                       "CHARMM_UREY_BRADLEY_EQUIL_VALUE", counts[1]));
    std::vector<BondedTerm> impropers =
        harmonic_types(Kind::harmonic_improper, Family::improper, "CHARMM_IMPROPER_FORCE_CONSTANT",
                       "CHARMM_IMPROPER_PHASE", file_.integers("CHARMM_NUM_IMPR_TYPES", 1)[0]);
    // Old files have degrees and new ones radians, and the comment says degrees in some of both.
    // No force field has a phase of just a few degrees.
    const bool in_degrees = std::ranges::any_of(impropers, [](const BondedTerm& type) {
      return std::abs(type.values[1]) > 2 * std::numbers::pi + 1e-3;
    });
    for (BondedTerm& type : impropers)
      type.values[1] =
          std::remainder(type.values[1] * (in_degrees ? degree : 1), 2 * std::numbers::pi);
    read_plain_list("CHARMM_IMPROPERS", file_.integers("CHARMM_NUM_IMPROPERS", 1)[0], impropers);
  }

  void read_maps(const std::string& stem) {
    if (std::ranges::none_of(file_.names(),
                             [&](const std::string& name) { return name.starts_with(stem); }))
      return;
    const std::vector<i64> counts = file_.integers(stem + "COUNT", 2);
    std::vector<BondedTerm> types;
    for (const i64 points :
         file_.integers(stem + "RESOLUTION", static_cast<std::size_t>(counts[1]))) {
      if (points < 3 || points > 360)
        throw file_.fault(stem + "RESOLUTION", "must have numbers from 3 to 360");
      CorrectionMap map = {static_cast<u32>(points),
                           file_.numbers(fmt::format("{}PARAMETER_{:02}", stem, types.size() + 1),
                                         static_cast<std::size_t>(points * points))};
      for (double& value : map.energies) value *= energy_;
      types.push_back({Kind::cmap, Family::cmap, {}, {static_cast<double>(topology_.maps.size())}});
      topology_.maps.push_back(std::move(map));
    }
    read_plain_list(stem + "INDEX", counts[0], types);
  }

  /// That of four-point water lies on the bisector, as far from the oxygen as its bond says. The
  /// two of five-point water lie behind the oxygen, at the tetrahedral angle to each other.
  void find_extra_points() {
    const auto massless = [&](u32 id) { return result_.masses[id] == 0; };
    if (std::ranges::count(result_.masses, 0.0) == 0) return;
    std::map<Link, double> lengths;
    for (const BondedTerm& term : topology_.terms) {
      if (term.kind == Kind::harmonic_bond)
        lengths[link_of(term.ids[0], term.ids[1])] = term.values[1];
    }
    // Flexible water has an angle in the place of the bond between its hydrogens.
    for (const BondedTerm& term : topology_.terms) {
      const auto side = lengths.find(link_of(term.ids[0], term.ids[1]));
      if (term.kind == Kind::harmonic_angle && side != lengths.end() &&
          std::abs(term.values[1]) < 4)
        lengths.emplace(link_of(term.ids[0], term.ids[2]),
                        2 * side->second * portable::sin(term.values[1] / 2));
    }
    const Partners partners(topology_.bonds, atoms_);
    for (u32 id = 0; id < atoms_; ++id) {
      if (!massless(id)) continue;
      const std::span<const u32> around =
          partners[id].size() == 1 ? partners[partners[id][0]] : std::span<const u32>();
      std::vector<u32> others(around.begin(), around.end());
      std::erase_if(others, massless);
      const std::size_t points = around.size() - others.size();
      if (others.size() != 2 || points > 2 || !lengths.contains({others[0], others[1]}))
        throw file_.fault(
            "MASS", fmt::format("gives atom {} no mass. Of extra points, only those of four- and "
                                "five-point water are implemented, each with a bond to its oxygen",
                                id + 1));
      const u32 oxygen = partners[id][0];
      const double side = lengths[link_of(oxygen, others[0])];
      const double base = lengths[{others[0], others[1]}];
      const double weight = lengths[link_of(oxygen, id)] / std::sqrt(4 * side * side - base * base);
      VirtualSite& site = topology_.sites.emplace_back(
          VirtualSite{id, {oxygen, others[0], others[1]}, {weight, weight}});
      if (points == 1) continue;
      // The cross product of the two sides is as long as the base times the height.
      const double behind = -weight * std::numbers::inv_sqrt3;
      const double above = 2 * weight * std::sqrt(2.0 / 3) / base;
      const bool is_first = *std::ranges::find_if(around, massless) == id;
      site.kind = VirtualSite::Kind::out_of_plane;
      site.weights = {behind, behind, is_first ? above : -above};
    }
    std::erase_if(topology_.terms, [&](const BondedTerm& term) {
      return term.family <= Family::angle && std::ranges::any_of(term.atoms(), massless);
    });
    std::erase_if(topology_.bonds,
                  [&](const Link& bond) { return std::ranges::any_of(bond, massless); });
  }

  PrmtopSections file_;
  double energy_;
  bool chamber_ = file_.has("CTITLE");
  std::vector<PairParameters> one_four_;  ///< Before the dihedrals' divisors.
  std::size_t atoms_ = 0;
  TopologyFile result_;
  Topology& topology_ = result_.topology;
};

}  // namespace

bool is_prmtop(const std::filesystem::path& path) {
  return first_filled_line(path).starts_with('%');
}

TopologyFile read_prmtop(const std::filesystem::path& path, std::size_t atoms,
                         const UnitSystem& units, Problems& problems) {
  return PrmtopReader(path, atoms, units, problems).read();
}

}  // namespace lockstep
