// The CIF of a crystal, which lists the sites of an asymmetric unit and the symmetry that fills the
// cell with them.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/structure/cif_file.hpp"
#include "formats/structure/column_reader.hpp"
#include "formats/structure/file_text.hpp"
#include "formats/structure/space_group.hpp"
#include "formats/structure/text_structure.hpp"
#include "model/build/unit_cell.hpp"
#include "model/elements.hpp"
#include "model/selection/point_grid.hpp"

namespace lockstep {
namespace {

constexpr const char* fractional_tag = "_atom_site_fract_x";
// In angstroms. Points that are nearer than the first are one atom, whose digits were rounded. No
// two atoms are nearer than the second.
constexpr double same_site = 0.1;
constexpr double nearest_atoms = 0.5;

struct CifSite {
  std::string label, element;
  Vec3 fractions;
  double multiplicity = 0;  ///< This is zero if the file does not say.
};

/// The atoms of a whole cell.
struct FilledCell {
  std::vector<Vec3> fractions;
  std::vector<u32> site_of;
};

Vec3 applied(const SymmetryOperation& operation, Vec3 point) {
  Vec3 image;
  for (std::size_t row = 0; row < 3; ++row) {
    const auto [x, y, z] = operation.rotation[row];
    image[row] = dot({x, y, z}, point) + operation.translation[row];
  }
  return image;
}

Vec3 nearest_offset(Vec3 apart) {
  return apart - Vec3{std::round(apart.x), std::round(apart.y), std::round(apart.z)};
}

/// Returns all images of a site in the cell. A site that misses a special position only by its
/// rounding, such as 0.3333, is first put exactly there.
std::vector<Vec3> orbit_of(Vec3 site, const SpaceGroup& group, const Mat3& cell) {
  Vec3 sum;
  double count = 0;
  for (const SymmetryOperation& operation : group) {
    const Vec3 offset = nearest_offset(applied(operation, site) - site);
    if (norm(offset * cell) > same_site) continue;
    sum += offset;
    ++count;
  }
  site += sum / std::max(count, 1.0);
  std::vector<Vec3> orbit;
  const auto add = [&](Vec3 image) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      image[axis] = std::max(image[axis] - std::floor(image[axis] + 1e-12), 0.0);
    if (std::ranges::none_of(
            orbit, [&](Vec3 other) { return norm(nearest_offset(image - other) * cell) < 1e-6; }))
      orbit.push_back(image);
  };
  add(site);
  for (const SymmetryOperation& operation : group) add(applied(operation, site));
  return orbit;
}

/// True if every operation keeps the cell's lengths and angles.
bool suits_cell(const SpaceGroup& group, const Mat3& cell) {
  return std::ranges::all_of(group, [&](const SymmetryOperation& operation) {
    const auto image = [&](std::size_t axis) {
      const auto& [x, y, z] = operation.rotation;
      return Vec3{x[axis], y[axis], z[axis]} * cell;
    };
    for (std::size_t a = 0; a < 3; ++a) {
      for (std::size_t b = a; b < 3; ++b) {
        if (std::abs(dot(image(a), image(b)) - dot(cell[a], cell[b])) >
            0.01 * norm(cell[a]) * norm(cell[b]))
          return false;
      }
    }
    return true;
  });
}

class CrystalCifReader {
 public:
  CrystalCifReader(const std::filesystem::path& path, const CifBlock& block)
      : name_(path), block_(block) {}

  TextStructure read() {
    TextStructure structure{{read_box()}};
    structure.named_units = "metal";
    System& system = structure.system;
    read_formula();
    read_sites();
    const FilledCell cell = fill_by_symmetry(system.box, structure.warnings);
    for (std::size_t id = 0; id < cell.fractions.size(); ++id) {
      system.atoms.push_back(
          {.position = position_at(cell.fractions[id]),
           .species = species_number(system.species, sites_[cell.site_of[id]].element)});
    }
    return structure;
  }

 private:
  Location where(const std::string& tag) const {
    return {name_, block_.at(block_.contains(tag) ? tag : fractional_tag).line, 1};
  }
  /// Is empty if the file has no such value.
  std::string text(const std::string& tag, std::size_t row = 0) const {
    const auto found = block_.find(tag);
    return found != block_.end() && row < found->second.values.size()
               ? std::string(trimmed(found->second.values[row]))
               : "";
  }
  /// Returns the first of these tags that has a value, or else nothing.
  std::string first_of(std::initializer_list<const char*> tags) const {
    const auto* found =
        std::ranges::find_if(tags, [&](const char* tag) { return !text(tag).empty(); });
    return found != tags.end() ? *found : "";
  }
  double number(const std::string& tag, std::optional<double> otherwise = {}) const {
    if (!text(tag).empty()) return located(where(tag), [&] { return cif_number(text(tag)); });
    if (otherwise) return *otherwise;
    throw LocatedError(where(tag), fmt::format("the file has no value for {}", tag));
  }

  Box read_box() const {
    const auto length = [&](const std::string& axis) { return number("_cell_length_" + axis); };
    const auto angle = [&](const std::string& name) { return number("_cell_angle_" + name, 90); };
    return located(where("_cell_length_a"), [&] {
      const Vec3 angles = {angle("alpha"), angle("beta"), angle("gamma")};
      if (std::min({angles.x, angles.y, angles.z}) <= 0 ||
          std::max({angles.x, angles.y, angles.z}) >= 180)
        throw InputError("the cell's angles must be between 0 and 180 degrees");
      const Box box(cell_from({length("a"), length("b"), length("c")}, angles));
      if (box.smallest_width() < nearest_atoms)
        throw InputError("the cell is narrower than an atom");
      return box;
    });
  }

  /// The formula has words such as "Al2 Mg O4".
  void read_formula() {
    const std::string formula = text("_chemical_formula_sum");
    for (const std::string_view word : split(formula)) {
      const std::size_t digits = std::min(word.find_first_of("0123456789."), word.size());
      formula_[std::string(word.substr(0, digits))] +=
          parse_number(word.substr(digits)).value_or(1);
    }
  }

  /// A type is an element with perhaps a charge, as in Fe3+. A label only begins with its element,
  /// so CA1 may be calcium or carbon.
  std::string element_in(const std::string& word, bool is_label) const {
    const std::string letters(word.begin(), std::ranges::find_if(word, [](unsigned char c) {
                                return std::isalpha(c) == 0;
                              }));
    std::vector<std::string> fits;
    for (const std::size_t length : {2, 1}) {
      const std::string symbol = element_spelling(letters.substr(0, length));
      if (symbol.size() == length && (atomic_number(symbol) || symbol == "D"))
        fits.push_back(symbol);
    }
    const bool spelt =
        fits.size() == 2 && (letters == fits[0] || (!is_label && letters.size() == 2));
    if (spelt) fits.pop_back();
    if (fits.size() == 2 || (letters.size() > 2 && !formula_.empty()))
      std::erase_if(fits, [&](const std::string& symbol) { return !formula_.contains(symbol); });
    if (fits.size() == 1 && (letters.size() <= 2 || !formula_.empty())) return fits[0];
    throw InputError(fmt::format(
        "'{:.40}' does not tell its element. Give that as _atom_site_type_symbol", word));
  }

  void add_site(std::size_t row) {
    const auto column = [&](const std::string& name) { return text("_atom_site_" + name, row); };
    const double occupancy = column("occupancy").empty() ? 1 : cif_number(column("occupancy"));
    if (occupancy == 0 || lowercase(column("calc_flag")) == "dum") return;
    const std::string type = column("type_symbol");
    CifSite site = {
        column("label").empty() ? type : column("label"),
        element_in(type.empty() ? column("label") : type, type.empty()),
        {cif_number(column("fract_x")), cif_number(column("fract_y")),
         cif_number(column("fract_z"))},
        parse_number(column("symmetry_multiplicity") + column("site_symmetry_multiplicity"))
            .value_or(0)};
    if (!(norm(site.fractions) < 1e3)) throw InputError("the site is far outside the cell");
    if (std::abs(occupancy - 1) > 0.005)
      throw InputError(fmt::format(
          "the site {:.40} has the partial occupancy {:g}, and a run needs whole atoms. Choose the "
          "atoms of an ordered cell, or build a random alloy with the 'species' of a lattice",
          site.label, occupancy));
    sites_.push_back(std::move(site));
  }

  void read_sites() {
    for (const auto& [tag, column] : block_) {
      if (tag.starts_with("_cell_wave_vector") || tag.starts_with("_space_group_symop_ssg") ||
          tag.starts_with("_space_group_symop_magn"))
        throw LocatedError(where(tag), "modulated and magnetic structures are not implemented");
    }
    for (std::size_t row = 0; row < block_.at(fractional_tag).values.size(); ++row) {
      try {
        add_site(row);
      } catch (const InputError& error) {
        throw LocatedError(where(fractional_tag),
                           fmt::format("in row {} of this table, {}", row + 1, error.what()));
      }
    }
    if (sites_.empty()) throw LocatedError(where(fractional_tag), "this table has no atoms");
  }

  /// Returns the group that the tag gives, or two if its origin is open.
  std::vector<SpaceGroup> groups_at(const std::string& tag) const {
    if (tag.empty()) return {group_of_operations({"x,y,z"})};
    if (tag.ends_with("xyz")) return {group_of_operations(block_.at(tag).values)};
    if (tag.ends_with("hall")) return {group_of_hall_symbol(text(tag))};
    const std::string code = text("_space_group_it_coordinate_system_code");
    std::vector<SpaceGroup> groups =
        groups_named(text(tag), number("_cell_angle_alpha", 90), number("_cell_angle_gamma", 90));
    if (groups.size() == 2 && (code == "1" || code == "2")) return {groups[code == "1" ? 0 : 1]};
    if (groups.empty())
      throw InputError(fmt::format(
          "'{:.40}' is not known. List its operations under _space_group_symop_operation_xyz",
          text(tag)));
    return groups;
  }

  /// Sites that the file lists again, or that are images of earlier ones, count once.
  FilledCell fill_cell(const SpaceGroup& group, const Box& box) const {
    FilledCell all;
    std::vector<Vec3> places;
    for (u32 site = 0; site < sites_.size(); ++site) {
      for (const Vec3& image : orbit_of(sites_[site].fractions, group, box.vectors())) {
        all.fractions.push_back(image);
        all.site_of.push_back(site);
        places.push_back(image * box.vectors());
      }
      if (site % 4096 == 4095) require_room_for_atoms(static_cast<double>(places.size()));
    }
    const PointGrid grid(places, box.vectors(), {true, true, true}, nearest_atoms);
    FilledCell cell;
    for (u32 atom = 0; atom < places.size(); ++atom) {
      const CifSite& own = sites_[all.site_of[atom]];
      const auto is_repeated = [&](u32 earlier, Vec3 apart) {
        if (earlier >= atom) return false;
        const CifSite& other = sites_[all.site_of[earlier]];
        if (&other != &own && other.element == own.element && norm(apart) < same_site) return true;
        throw LocatedError(where(fractional_tag),
                           fmt::format("the sites {:.40} and {:.40} give atoms that are {:.2f} "
                                       "angstrom apart. The structure is "
                                       "disordered, or its space group is not the right one",
                                       other.label, own.label, norm(apart)));
      };
      if (grid.find(places[atom], is_repeated)) continue;
      cell.fractions.push_back(all.fractions[atom]);
      cell.site_of.push_back(all.site_of[atom]);
    }
    return cell;
  }

  // These are false if the file states other numbers of atoms than the cell has.
  bool has_formula(const FilledCell& cell) const {
    std::map<std::string, double> counts;
    for (const u32 site : cell.site_of) ++counts[sites_[site].element];
    const double units = parse_number(text("_cell_formula_units_z")).value_or(0);
    return units <= 0 || std::ranges::all_of(formula_, [&](const auto& element) {
             return !atomic_number(element.first) ||
                    std::abs(units * element.second - counts[element.first]) < 0.5;
           });
  }
  bool has_multiplicities(const FilledCell& cell) const {
    std::vector<double> counts(sites_.size());
    for (const u32 site : cell.site_of) ++counts[site];
    return std::ranges::equal(sites_, counts, [](const CifSite& site, double count) {
      return site.multiplicity <= 1 || site.multiplicity == count;
    });
  }

  FilledCell fill_by_symmetry(const Box& box, std::vector<std::string>& warnings) const {
    const std::string tag =
        first_of({"_space_group_symop_operation_xyz", "_symmetry_equiv_pos_as_xyz",
                  "_space_group_name_hall", "_symmetry_space_group_name_hall",
                  "_space_group_name_h-m_alt", "_symmetry_space_group_name_h-m",
                  "_space_group_it_number", "_symmetry_int_tables_number"});
    std::vector<SpaceGroup> groups;
    try {
      groups = groups_at(tag);
    } catch (const std::runtime_error& error) {
      throw LocatedError(where(tag), fmt::format("in the space group, {:.200}", error.what()));
    }
    if (!suits_cell(groups[0], box.vectors()))
      throw LocatedError(where(tag), "the cell's lengths and angles do not have this symmetry");
    if (groups.size() == 1) {
      FilledCell cell = fill_cell(groups[0], box);
      const bool counted = !formula_.empty() && parse_number(text("_cell_formula_units_z")) > 0;
      if (tag.empty() && !(counted && has_formula(cell)))
        throw LocatedError(where(fractional_tag),
                           "the file has no space group, so these sites may be only a part of the "
                           "cell. If they are all of it, add _space_group_name_H-M_alt 'P 1'");
      if (!has_formula(cell))
        warnings.emplace_back(
            "the cell does not have the atoms that the file's formula and Z give it");
      return cell;
    }
    std::vector<FilledCell> possible;
    for (const SpaceGroup& group : groups) {
      Problems().attempt({}, [&] {
        FilledCell cell = fill_cell(group, box);
        if (has_formula(cell) && has_multiplicities(cell)) possible.push_back(std::move(cell));
      });
    }
    if (possible.size() == 1) return possible[0];
    throw LocatedError(
        where(tag),
        fmt::format(
            "this space group has two origins, and the file does not tell which it uses. Write "
            "'{0:.40}:1', or '{0:.40}:2' if the origin is a centre of inversion",
            text(tag)));
  }

  std::string name_;
  const CifBlock& block_;
  std::map<std::string, double> formula_;
  std::vector<CifSite> sites_;
};

}  // namespace

bool is_crystal_cif(const std::filesystem::path& path) {
  if (std::error_code is_pipe; !is_regular_file(path, is_pipe)) return false;
  const std::string text = lowercase(read_unpacked(path, 20));
  const auto has = [&](const char* tag) { return text.find(tag) != std::string::npos; };
  return (has(fractional_tag) || has("_atom_site.fract_x")) && !has("_atom_site.cartn_x");
}

TextStructure read_crystal_cif(const std::filesystem::path& path, const FrameRequest& request) {
  std::vector<CifBlock> crystals;
  for (const CifBlock& block : read_cif_blocks(path)) {
    // The newer dictionaries write a dot after a tag's category.
    CifBlock plain;
    for (const auto& [tag, column] : block) {
      std::string name = tag;
      std::ranges::replace(name, '.', '_');
      plain[name] = column;
    }
    if (plain.contains(fractional_tag)) crystals.push_back(std::move(plain));
  }
  require_frame(path, crystals.size(), request.frame);
  if (crystals.size() > 1 && !request.frame)
    throw LocatedError({path.string(), crystals[1].at(fractional_tag).line, 1},
                       "an earlier data block has atoms too. Choose one with 'frame', from 0");
  TextStructure structure = located({path.string()}, [&] {
    return CrystalCifReader(path, crystals[request.frame.value_or(0)]).read();
  });
  structure.system.boundary.open = request.open.value_or(structure.system.boundary.open);
  return structure;
}

}  // namespace lockstep
