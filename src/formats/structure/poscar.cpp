// VASP's POSCAR and CONTCAR.
#include <algorithm>

#include "core/portable_math.hpp"
#include "formats/molecule_files.hpp"
#include "formats/structure/text_structure.hpp"
#include "formats/structure/word_reader.hpp"
#include "model/build/unit_cell.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

class PoscarReader {
 public:
  explicit PoscarReader(const std::filesystem::path& path) : lines_(path), reader_(lines_, "#!") {}

  TextStructure read(const FrameRequest& request) {
    reader_.next();
    const std::vector<std::string> title(reader_.words.begin(), reader_.words.end());
    TextStructure structure{{read_box()}};
    structure.named_units = "metal";
    System& system = structure.system;
    system.boundary.open = request.open.value_or(system.boundary.open);
    const std::vector<std::pair<u32, i64>> blocks = read_species(system, title, request.by_type);
    require_line("its atoms");
    const bool selective = begins_with("sS");
    if (selective) require_line("its atoms");
    if (!begins_with("dDfFcCkK"))
      throw LocatedError(reader_.where(), "'Direct' or 'Cartesian' belongs here");
    const bool cartesian = begins_with("cCkK");
    for (const auto& [species, count] : blocks) {
      for (i64 n = 0; n < count; ++n) {
        require_line("all of its atoms");
        system.atoms.push_back({.position = position(system.box, cartesian), .species = species});
        if (selective && is_fixed()) ++structure.fixed_atoms;
      }
    }
    if (system.atoms.empty()) throw LocatedError(reader_.where(), "this file has no atoms");
    read_velocities(structure);
    return structure;
  }

 private:
  void require_line(std::string_view what) {
    if (!reader_.next_filled())
      throw LocatedError(reader_.where(), fmt::format("the file ends before {}", what));
  }
  bool begins_with(std::string_view letters) const {
    return letters.find(reader_.words[0][0]) != std::string_view::npos;
  }
  bool is_number(std::size_t word) const {
    return word < reader_.words.size() && parse_number(reader_.words[word]);
  }
  Vec3 scaled(Vec3 v) const { return {scale_.x * v.x, scale_.y * v.y, scale_.z * v.z}; }

  /// The scale is one factor, or one for each of x, y and z. A negative one is the cell's volume.
  Box read_box() {
    require_line("its box");
    const Location where = reader_.where();
    const double first = reader_.number(0);
    const bool three = is_number(1);
    scale_ = three ? reader_.vector(0) : Vec3{first, first, first};
    if (first == 0 || (three && std::min({scale_.x, scale_.y, scale_.z}) <= 0))
      throw LocatedError(where, "the scale is one or three positive factors, or a negative volume");
    Mat3 vectors;
    for (Vec3& vector : vectors) {
      require_line("its box");
      vector = reader_.vector(0);
    }
    return located(where, [&] {
      if (first < 0) scale_ = portable::cube_root(-first / Box(vectors).volume()) * Vec3{1, 1, 1};
      return Box({scaled(vectors[0]), scaled(vectors[1]), scaled(vectors[2])});
    });
  }

  /// Returns the species and the number of atoms of each block. VASP 4 has no line of names, but by
  /// custom has them as its title. A name may be that of a POTCAR, such as Fe_pv/1a2b.
  std::vector<std::pair<u32, i64>> read_species(System& system,
                                                const std::vector<std::string>& title,
                                                bool by_number) {
    std::vector<std::string> names;
    // VASP breaks a line after 20 species.
    for (require_line("its atoms"); !is_number(0); require_line("its atoms")) {
      for (const std::string_view word : reader_.words)
        names.emplace_back(word.substr(0, word.find_first_of("_/", 1)));
      if (names.size() > most_species || std::ranges::count(names, "default") > 0)
        throw LocatedError(reader_.where(), "the names of the species belong here");
    }
    std::vector<i64> counts;
    for (;; require_line("its atoms")) {
      for (std::size_t word = 0; is_number(word); ++word)
        counts.push_back(reader_.whole(word, 0, most_atoms, "a number of atoms"));
      if (counts.size() >= names.size() || counts.empty() || counts.size() % 20 != 0) break;
    }
    const auto is_element = [](const std::string& name) { return atomic_number(name).has_value(); };
    if (names.empty() && !by_number && title.size() == counts.size() &&
        std::ranges::all_of(title, is_element))
      names = title;
    if (!names.empty() && names.size() != counts.size())
      throw LocatedError(reader_.where(),
                         fmt::format("the file names {} species, and counts the atoms of {}",
                                     names.size(), counts.size()));
    std::vector<std::pair<u32, i64>> blocks;
    for (std::size_t n = 0; n < counts.size(); ++n) {
      if (counts[n] == 0) continue;
      const std::string name = names.empty() ? std::to_string(n + 1) : names[n];
      blocks.emplace_back(
          located(reader_.where(), [&] { return species_number(system.species, name); }),
          counts[n]);
    }
    return blocks;
  }

  FixedPosition position(const Box& box, bool cartesian) const {
    const Vec3 numbers = reader_.vector(0);
    return located(reader_.where(),
                   [&] { return cartesian ? box.locate(scaled(numbers)) : position_at(numbers); });
  }

  bool is_fixed() const {
    bool fixed = false;
    for (std::size_t word = 3; word < 6; ++word) {
      const std::string flag =
          word < reader_.words.size() ? lowercase(reader_.words[word]) + "  " : "  ";
      const char letter = flag[flag[0] == '.' ? 1 : 0];
      if (letter != 't' && letter != 'f')
        throw LocatedError(reader_.where(word),
                           "with selective dynamics, an atom has three of T or F");
      fixed = fixed || letter == 'f';
    }
    return fixed;
  }

  /// They follow a blank line or the word Cartesian, in angstroms per femtosecond, and are not
  /// scaled.
  void read_velocities(TextStructure& structure) {
    if (!reader_.next()) return;
    if (!reader_.words.empty() && begins_with("lL")) {
      // The lattice's velocities have a line for their state, and then six vectors.
      for (int line = 0; line < 7; ++line) require_line("the velocities of its lattice");
      if (!reader_.next()) return;
    }
    if (is_number(0)) throw LocatedError(reader_.where(), "the file has more atoms than it counts");
    const bool direct = !reader_.words.empty() && !begins_with("cCkK");
    if (!reader_.next_filled()) return;
    System& system = structure.system;
    for (Atom& atom : system.atoms) {
      if (&atom != system.atoms.data()) require_line("the velocities of all atoms");
      const Vec3 velocity = reader_.vector(0);
      if (direct && velocity != Vec3{})
        throw LocatedError(
            reader_.where(),
            "direct velocities depend on VASP's timestep. Give Cartesian ones, or remove them");
      system.set_velocity(atom, 1e3 * velocity);
    }
    structure.has_velocities = true;
  }

  LineReader lines_;
  WordReader reader_;
  Vec3 scale_;
};

}  // namespace

TextStructure read_poscar(const std::filesystem::path& path, const FrameRequest& request) {
  return PoscarReader(path).read(request);
}

}  // namespace lockstep
