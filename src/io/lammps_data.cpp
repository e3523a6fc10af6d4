#include "io/lammps_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "io/lammps_sections.hpp"

namespace lockstep {
namespace {

constexpr double largest_id = 0x1p53;

/// The columns of a line of the Atoms section. The id is first, and three image flags may follow x,
/// y and z.
struct AtomStyle {
  const char* name;
  std::size_t type, charge, x;  ///< A charge of 0 is none.
};

constexpr std::array<AtomStyle, 6> styles = {{{"atomic", 1, 0, 2},
                                              {"charge", 1, 2, 3},
                                              {"molecular", 2, 0, 3},
                                              {"full", 2, 3, 4},
                                              {"bond", 2, 0, 3},
                                              {"angle", 2, 0, 3}}};
constexpr std::size_t distinct_styles = 4;

/// The atoms as one style reads them.
struct Reading {
  AtomStyle style;
  std::vector<Atom> atoms;
  bool charged = false;
  u64 dropped_flags = 0;
};

class DataReader {
 public:
  DataReader(const std::filesystem::path& path, std::string atom_style, std::array<bool, 3> open)
      : lines_(path), atom_style_(std::move(atom_style)), open_(open) {
    for (u32 type = 1; type <= header_.types; ++type)
      result_.system.species.push_back(std::to_string(type));
  }

  LammpsStructure read(const UnitSystem& units) {
    // LAMMPS ends its title so.
    constexpr std::string_view marker = "units = ";
    if (const std::size_t at = lines_.title().rfind(marker); at != std::string::npos) {
      const std::string_view own =
          trimmed(std::string_view(lines_.title()).substr(at + marker.size()));
      if (own != units.name)
        result_.warnings.push_back(fmt::format(
            "its title says that it is in {:.20} units, and it is read as {}", own, units.name));
    }
    while (!lines_.words().empty()) read_section();
    if (ids_.empty()) throw fault("the file has no Atoms section");
    for (Atom& atom : result_.system.atoms)
      atom.mass = result_.has_masses ? masses_[atom.species] : 1;
    result_.corner = reciprocal_of(header_.vectors) * header_.corner;
    result_.ids = std::move(ids_);
    return std::move(result_);
  }

 private:
  LocatedError fault(const std::string& what) const { return {lines_.where(), what}; }

  /// Also for what the box and the system refuse.
  template <class Work>
  std::invoke_result_t<Work> located(Work work) const {
    try {
      return work();
    } catch (const LocatedError&) {
      throw;
    } catch (const InputError& error) {
      throw fault(error.what());
    }
  }

  template <class Visit>
  void each_line(const std::string& section, u64 count, Visit visit) {
    lines_.advance();
    for (u64 line = 0; line < count; ++line, lines_.advance()) {
      if (lines_.words().empty() || is_heading())
        throw fault(fmt::format("the {} section ends after {} lines, and the header calls for {}",
                                section, line, count));
      located(visit);
    }
    if (!lines_.words().empty() && !is_heading())
      throw fault(fmt::format("the {} section has more than the {} lines that the header calls for",
                              section, count));
  }

  /// A line that begins with a type's label has numbers too.
  bool is_heading() const {
    return std::ranges::none_of(
        lines_.words(), [](std::string_view word) { return parse_number(word).has_value(); });
  }

  void require_words(std::size_t count, const char* names) const {
    if (lines_.words().size() != count)
      throw fault(fmt::format("this line must have {} values: {}", count, names));
  }

  u32 type_at(std::size_t word) const {
    const std::vector<std::string>& labels = result_.system.species;
    const auto label = std::ranges::find(labels, lines_.words()[word]);
    return static_cast<u32>(label != labels.end() ? label - labels.begin()
                                                  : lines_.integer(word, 1, header_.types) - 1);
  }

  void read_section() {
    const std::string section = lines_.heading();
    const std::string name = lowercase(section);
    if (!seen_.insert(name).second)
      throw fault(fmt::format("there is a second {} section", section));
    if (name == "atoms") return read_atoms();
    if (name == "velocities") return read_velocities();
    if (name == "masses") return read_masses();
    if (name == "atom type labels") return read_labels();
    if (!name.ends_with(" coeffs") && !name.ends_with(" type labels") && name != "bonds" &&
        name != "angles" && name != "dihedrals" && name != "impropers")
      throw fault(fmt::format("'{:.60}' is not a section that this version reads", section));
    const bool must_be_empty = name.find(' ') == std::string::npos;
    if (name.starts_with("pair"))
      result_.warnings.push_back(
          fmt::format("its {} are not used: the deck's forces are", section));
    for (lines_.advance(); !lines_.words().empty() && !is_heading(); lines_.advance()) {
      if (must_be_empty) throw fault(fmt::format("{} are not available in this version", name));
    }
  }

  void read_labels() {
    each_line("Atom Type Labels", header_.types, [&] {
      require_words(2, "a type and its label");
      const std::string label(lines_.words()[1]);
      if (parse_number(label) || label == "default" ||
          std::ranges::count(result_.system.species, label) > 0)
        throw fault(fmt::format("'{:.40}' cannot be this type's label", label));
      result_.system.species[static_cast<std::size_t>(lines_.integer(0, 1, header_.types) - 1)] =
          label;
    });
  }

  void read_masses() {
    masses_.resize(header_.types);
    each_line("Masses", header_.types, [&] {
      require_words(2, "a type and its mass");
      const double mass = lines_.number(1);
      if (mass < lightest_mass || mass > heaviest_mass)
        throw fault(fmt::format("the mass {:g} is out of range", mass));
      if (std::exchange(masses_[type_at(0)], static_cast<float>(mass)) != 0)
        throw fault("this type has a mass already");
    });
    result_.has_masses = true;
  }

  /// The deck's style, else the one in the heading's comment, else all.
  std::vector<Reading> candidates() const {
    const std::vector<std::string_view> hint = split(lines_.comment(), " \t/");
    const std::string wanted = !atom_style_.empty() ? atom_style_
                               : hint.empty()       ? ""
                                                    : std::string(hint.front());
    std::vector<Reading> readings;
    for (const AtomStyle& style : styles) {
      if (style.name == wanted) return {{style}};
      if (readings.size() < distinct_styles) readings.push_back({style});
    }
    // Some of these have as many columns as a style that we know.
    static const std::array others = {"sphere",   "dipole", "ellipsoid", "spin", "electron",
                                      "peri",     "line",   "tri",       "body", "hybrid",
                                      "template", "dpd",    "sph"};
    if (std::ranges::count(others, wanted) > 0)
      throw fault(fmt::format("the atom style '{}' is not available", wanted));
    return readings;
  }

  void add_atom(Reading& reading) const {
    const AtomStyle& style = reading.style;
    const std::size_t columns = lines_.words().size();
    if (columns != style.x + 3 && columns != style.x + 6)
      throw fault(fmt::format("this line has {} values, and the style {} has {} or {}", columns,
                              style.name, style.x + 3, style.x + 6));
    if (style.type == 2) lines_.integer(1, 0, largest_id);
    Atom atom{.position = result_.system.box.locate(
                  {lines_.number(style.x), lines_.number(style.x + 1), lines_.number(style.x + 2)}),
              .species = type_at(style.type)};
    for (std::size_t axis = 0; columns == style.x + 6 && axis < 3; ++axis) {
      const auto flag = static_cast<i32>(lines_.integer(style.x + 3 + axis, -1e9, 1e9));
      if (!open_[axis]) atom.position.image[axis] += flag;
      if (open_[axis] && flag != 0) ++reading.dropped_flags;
    }
    reading.charged = (style.charge != 0 && lines_.number(style.charge) != 0) || reading.charged;
    reading.atoms.push_back(atom);
  }

  /// Drops the styles that this line does not fit. If none is left, the likeliest one says why.
  void add_atom(std::vector<Reading>& readings) const {
    const std::size_t columns = lines_.words().size();
    const auto has_columns = [&](const Reading& reading) {
      return columns == reading.style.x + 3 || columns == reading.style.x + 6;
    };
    if (std::ranges::any_of(readings, has_columns))
      std::erase_if(readings, std::not_fn(has_columns));
    for (std::size_t index = readings.size(); index-- > 0;) {
      try {
        add_atom(readings[index]);
      } catch (const InputError&) {
        if (readings.size() == 1) throw;
        readings.erase(readings.begin() + static_cast<std::ptrdiff_t>(index));
      }
    }
  }

  void read_atoms() {
    const Location heading = lines_.where();
    require_room_for_atoms(header_.atoms);
    std::vector<Reading> readings = candidates();
    std::vector<std::pair<i64, u32>> order;
    each_line("Atoms", header_.atoms, [&] {
      order.emplace_back(lines_.integer(0, 1, largest_id), order.size());
      add_atom(readings);
    });
    if (readings.size() > 1) {
      throw LocatedError(
          heading,
          fmt::format("the columns fit the styles {} and {}. Say which with system.atom_style",
                      readings[0].style.name, readings[1].style.name));
    }
    if (readings.front().charged)
      result_.warnings.emplace_back(
          "its charges are not used: no force in this version acts on them");
    if (const u64 dropped = readings.front().dropped_flags; dropped > 0)
      result_.warnings.push_back(
          fmt::format("its image flags along directions that are not periodic are dropped: {} of "
                      "them were not zero",
                      dropped));
    std::sort(order.begin(), order.end());
    for (const auto& [id, index] : order) {
      if (!ids_.empty() && ids_.back() == id)
        throw LocatedError(heading, fmt::format("two atoms have the id {}", id));
      ids_.push_back(id);
      result_.system.atoms.push_back(readings.front().atoms[index]);
    }
  }

  void read_velocities() {
    if (ids_.empty()) throw fault("the Velocities section must come after Atoms");
    std::vector<bool> given(ids_.size());
    each_line("Velocities", header_.atoms, [&] {
      require_words(4, "an id, vx, vy and vz");
      const i64 id = lines_.integer(0, 1, largest_id);
      const auto index =
          static_cast<std::size_t>(std::ranges::lower_bound(ids_, id) - ids_.begin());
      if (index == ids_.size() || ids_[index] != id)
        throw fault(fmt::format("no atom has the id {}", id));
      if (given[index]) throw fault(fmt::format("atom {} has a velocity already", id));
      given[index] = true;
      result_.system.set_velocity(result_.system.atoms[index],
                                  {lines_.number(1), lines_.number(2), lines_.number(3)});
    });
  }

  DataLines lines_;
  std::string atom_style_;
  std::array<bool, 3> open_;
  DataHeader header_{lines_};
  LammpsStructure result_{{located([&] { return Box(header_.vectors); }), {}, {}}};
  std::set<std::string> seen_;
  std::vector<float> masses_;
  std::vector<i64> ids_;  ///< Rising.
};

}  // namespace

std::vector<std::string> lammps_atom_styles() {
  std::vector<std::string> names(styles.size());
  std::ranges::transform(styles, names.begin(), &AtomStyle::name);
  return names;
}

LammpsStructure read_lammps_data(const std::filesystem::path& path, const std::string& atom_style,
                                 const UnitSystem& units, std::array<bool, 3> open) {
  return DataReader(path, atom_style, open).read(units);
}

}  // namespace lockstep
