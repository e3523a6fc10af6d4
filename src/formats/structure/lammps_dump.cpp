// The text files of LAMMPS's dump atom and dump custom.
#include <algorithm>
#include <map>

#include "formats/structure/column_reader.hpp"
#include "formats/structure/text_structure.hpp"
#include "formats/structure/word_reader.hpp"

namespace lockstep {
namespace {

constexpr const char* fewer_atoms = "the frame before this line has fewer atoms than it says";

/// The items of a frame that come before its atoms.
struct DumpHeader {
  std::optional<i64> step, atoms;
  std::optional<double> time;
  std::string units;
  std::optional<Mat3> vectors;
  Vec3 origin;
  std::array<bool, 3> open{};
  Location box_where;
  std::vector<std::string> columns;
};

void require_dump_line(WordReader& reader) {
  if (!reader.next_filled())
    throw FrameCutShort(reader.where(), "the file ends before the last frame does");
}

/// The bounds of a tilted box are those of the orthogonal box that holds it.
void read_dump_box(WordReader& reader, DumpHeader& header) {
  header.box_where = reader.where();
  const bool general = std::ranges::count(reader.words, "abc") > 0;
  const bool tilted = std::ranges::count(reader.words, "xy") > 0;
  std::size_t flags = 0;
  for (const std::string_view word : reader.words) {
    if (word.size() == 2 && word.find_first_not_of("pfsm") == std::string_view::npos && flags < 3)
      header.open[flags++] = word != "pp";
  }
  Mat3 rows;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    require_dump_line(reader);
    if (const std::size_t count = general ? 4 : tilted ? 3 : 2; reader.words.size() != count)
      throw LocatedError(reader.where(),
                         fmt::format("each line of this box has {} numbers", count));
    rows[axis] = general || tilted ? reader.vector(0) : Vec3{reader.number(0), reader.number(1), 0};
    if (general) header.origin[axis] = reader.number(3);
  }
  header.vectors = rows;
  if (general) return;
  const auto [xy, xz, yz] = Vec3{rows[0].z, rows[1].z, rows[2].z};
  header.origin = {rows[0].x - std::min({0.0, xy, xz, xy + xz}), rows[1].x - std::min(0.0, yz),
                   rows[2].x};
  Vec3 edges =
      Vec3{rows[0].y - std::max({0.0, xy, xz, xy + xz}), rows[1].y - std::max(0.0, yz), rows[2].y} -
      header.origin;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (edges[axis] < 0)
      throw LocatedError(header.box_where, "a lower bound is above the upper one");
    // A box that is shrunk around one layer of atoms has next to no thickness.
    if (header.open[axis]) edges[axis] = std::max(edges[axis], 0.1);
  }
  header.vectors = {Vec3{edges.x, 0, 0}, Vec3{xy, edges.y, 0}, Vec3{xz, yz, edges.z}};
}

/// Begins at the frame's first line, and ends at the line that names the columns.
DumpHeader read_dump_header(WordReader& reader) {
  DumpHeader header;
  for (;; require_dump_line(reader)) {
    const auto is = [&](std::initializer_list<std::string_view> name) {
      return reader.words.size() > name.size() && reader.words[0] == "ITEM:" &&
             std::equal(name.begin(), name.end(), reader.words.begin() + 1);
    };
    if (is({"ATOMS"})) break;
    if (is({"BOX", "BOUNDS"})) {
      read_dump_box(reader, header);
    } else if (is({"TIMESTEP"})) {
      require_dump_line(reader);
      header.step = reader.whole(0, 0, 0x1p62, "the step");
    } else if (is({"TIME"})) {
      require_dump_line(reader);
      header.time = reader.number(0);
    } else if (is({"UNITS"})) {
      require_dump_line(reader);
      header.units = reader.words[0];
    } else if (is({"NUMBER", "OF", "ATOMS"})) {
      require_dump_line(reader);
      header.atoms = reader.whole(0, 0, most_atoms, "the number of atoms");
    } else {
      throw LocatedError(
          reader.where(),
          reader.words[0] == "ITEM:"
              ? fmt::format("'{:.40}' is not an item of dump atom or dump custom", reader.line())
              : fmt::format("an item such as 'ITEM: TIMESTEP' belongs here, not '{:.40}'. Does the "
                            "frame before it have more atoms than it says?",
                            reader.line()));
    }
  }
  if (!header.atoms || !header.vectors)
    throw LocatedError(reader.where(), "NUMBER OF ATOMS and BOX BOUNDS must come before the atoms");
  header.columns.assign(reader.words.begin() + 2, reader.words.end());
  return header;
}

class DumpAtomReader {
 public:
  DumpAtomReader(const WordReader& reader, const DumpHeader& header, const FrameRequest& request)
      : reader_(reader),
        header_(header),
        request_(request),
        structure_{{located(header.box_where, [&] { return Box(header.vectors.value()); })}} {
    // Of several kinds of coordinates, the last of these counts.
    for (const char* kind : {"xs", "x", "xsu", "xu"}) {
      const std::string suffix = kind + 1;
      const Triple found = triple("", suffix);
      if (!found[0] || !found[1] || (position_[2] && !found[2])) continue;
      position_ = found;
      scaled_ = suffix.starts_with('s');
      unwrapped_ = suffix.ends_with('u');
    }
    if (!position_[0])
      throw LocatedError(reader.where(),
                         "the columns have no positions: x y z, xs ys zs, xu yu zu or xsu ysu zsu");
    System& system = structure_.system;
    system.boundary.open = request.open.value_or(header.open);
    system.boundary.flat = !position_[2];
    system.boundary.open[2] |= request.flat || system.boundary.flat;
    system.origin.corner = reciprocal_of(system.box.vectors()) * header.origin;
    if (!(norm(system.origin.corner) < 0x1p30))
      throw LocatedError(header.box_where, "the box is too far from zero");
    structure_.has_masses = mass_.has_value();
    structure_.has_velocities = is_whole(velocity_);
    structure_.has_images = unwrapped_ || is_whole(image_);
    if (!structure_.has_velocities && velocity_ != Triple{})
      structure_.warnings.emplace_back(
          "the dump has only some of vx, vy and vz, so they are left out");
  }

  void read() {
    if (reader_.words.size() != header_.columns.size())
      throw LocatedError(reader_.where(),
                         fmt::format("an atom has {} columns, but this line has {}",
                                     header_.columns.size(), reader_.words.size()));
    System& system = structure_.system;
    Atom atom{.position = located(reader_.where(), [&] { return system.box.locate(place()); }),
              .species = kind()};
    if (structure_.has_velocities) system.set_velocity(atom, vector(velocity_));
    if (mass_) {
      const double mass = reader_.number(*mass_);
      if (mass < lightest_mass || mass > heaviest_mass)
        throw LocatedError(reader_.where(*mass_), "a mass must be positive, from 1e-12 to 1e12");
      atom.mass = static_cast<float>(mass);
    }
    system.atoms.push_back(atom);
    if (id_) system.origin.ids.push_back(reader_.whole(*id_, 1, 0x1p53, "an id"));
    if (charge_) structure_.charges.push_back(reader_.number(*charge_));
    if (request_.for_analysis && is_whole(force_)) structure_.forces.push_back(vector(force_));
    if (request_.for_analysis && energy_) structure_.energies.push_back(reader_.number(*energy_));
  }

  TextStructure finish() && {
    System& system = structure_.system;
    name_species();
    if (const std::optional<i64> id = structure_.sort_by_id())
      throw LocatedError(reader_.where(),
                         fmt::format("in the frame that ends here, two atoms have the id {}", *id));
    if (id_ && system.origin.ids.back() == std::ssize(system.atoms)) system.origin.ids.clear();
    // A run in two dimensions has all atoms at z = 0, in the middle of a thin box.
    if (!request_.open && !off_plane_ && system.box.widths().z <= 1 && system.origin.corner.z < 0)
      system.boundary.flat = system.boundary.open[2] = true;
    structure_.named_units = header_.units;
    structure_.step = header_.step;
    structure_.time = header_.time;
    if (!id_ && request_.for_analysis)
      structure_.warnings.emplace_back(
          "the dump has no column id, so its lines are taken to be in one order in all frames");
    if (reader_.unended())
      structure_.warnings.push_back(fmt::format(
          "line {} of the file has no end. If the file was cut short, its last number is wrong",
          reader_.where().line));
    return std::move(structure_);
  }

 private:
  using Column = std::optional<std::size_t>;
  using Triple = std::array<Column, 3>;

  Column column(const std::string& name) const {
    const auto found = std::ranges::find(header_.columns, name);
    return found != header_.columns.end() ? Column(found - header_.columns.begin()) : std::nullopt;
  }
  Triple triple(const std::string& before, const std::string& after) const {
    return {column(before + 'x' + after), column(before + 'y' + after),
            column(before + 'z' + after)};
  }
  bool is_whole(const Triple& columns) const {
    return columns[0] && columns[1] && (columns[2] || !position_[2]);
  }
  Vec3 vector(const Triple& columns) const {
    const auto along = [&](Column at) { return at ? reader_.number(*at) : 0; };
    return {along(columns[0]), along(columns[1]), along(columns[2])};
  }

  /// Returns the position, which is unwrapped along periodic axes if the file tells how.
  Vec3 place() {
    const System& system = structure_.system;
    Vec3 point = vector(position_);
    if (scaled_) point = header_.origin + point * system.box.vectors();
    if (!position_[2]) point.z = 0;
    off_plane_ = off_plane_ || std::abs(point.z) > 1e-9;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (const Column flag = image_[axis]; flag && !unwrapped_ && !system.boundary.open[axis])
        point += static_cast<double>(reader_.whole(*flag, -1e9, 1e9, "an image flag")) *
                 system.box.vectors()[axis];
    }
    return point;
  }

  /// Returns the index of this atom's pair of a type and a name.
  u32 kind() {
    const bool numbered = type_ && (name_ || parse_number(reader_.words[*type_]));
    const Column named = name_ ? name_ : numbered ? std::nullopt : type_;
    const std::pair<i64, std::string> key(numbered && parse_number(reader_.words[*type_])
                                              ? reader_.whole(*type_, 1, 1e9, "a type")
                                              : 0,
                                          named ? reader_.words[*named] : "");
    if (key.second == "default")
      throw LocatedError(reader_.where(), "'default' cannot name a species");
    const u32 index = kinds_.try_emplace(key, kinds_.size()).first->second;
    if (kinds_.size() > most_species)
      throw LocatedError(reader_.where(), fmt::format("the limit is {} species", most_species));
    return index;
  }

  // Unless dump_modify names the elements, LAMMPS calls every type C.
  void name_species() {
    const bool unnamed = kinds_.size() > 1 && std::ranges::all_of(kinds_, [](const auto& kind) {
                           return kind.first.second == "C";
                         });
    std::vector<u32> species(kinds_.size());
    for (const auto& [key, index] : kinds_) {
      const auto& [type, name] = key;
      const bool by_number = name.empty() || (type > 0 && (unnamed || request_.by_type));
      species[index] = species_number(structure_.system.species,
                                      by_number ? std::to_string(std::max<i64>(type, 1)) : name);
    }
    for (Atom& atom : structure_.system.atoms) atom.species = species[atom.species];
  }

  const WordReader& reader_;
  const DumpHeader& header_;
  const FrameRequest& request_;
  TextStructure structure_;
  Column id_ = column("id"), type_ = column("type"), mass_ = column("mass"), charge_ = column("q");
  Column name_ = column("element") ? column("element") : column("typelabel");
  Column energy_ = column("c_pe");
  Triple position_, image_ = triple("i", ""), velocity_ = triple("v", ""), force_ = triple("f", "");
  bool scaled_ = false, unwrapped_ = false, off_plane_ = false;
  std::map<std::pair<i64, std::string>, u32> kinds_;
};

/// Passes over an atom without splitting its line. Returns false at the end of the file.
bool skip_dump_line(LineReader& lines) {
  while (const std::optional<std::string> line = lines.next()) {
    const std::string_view content = trimmed(*line);
    if (content.starts_with("ITEM:"))
      throw LocatedError({lines.name(), lines.line_number(), 1}, fewer_atoms);
    if (!content.empty() && content[0] != '#') return true;
  }
  return false;
}

TextStructure read_dump_frame(LineReader& lines, WordReader& reader, const FrameRequest& request) {
  const DumpHeader header = read_dump_header(reader);
  const i64 count = header.atoms.value();
  if (count == 0) throw LocatedError(reader.where(), "this frame has no atoms");
  DumpAtomReader atoms(reader, header, request);
  for (i64 atom = 0; atom < count; ++atom) {
    if (request.first_atom_only && atom > 0 && atom + 1 < count) {
      if (skip_dump_line(lines)) continue;
    }
    require_dump_line(reader);
    if (reader.words[0] == "ITEM:") throw LocatedError(reader.where(), fewer_atoms);
    if (!request.first_atom_only || atom == 0 || reader.words.size() != header.columns.size())
      atoms.read();
    // Not at once, since the count may be a slip.
    if (atom == 1 << 20) require_room_for_atoms(static_cast<double>(count));
  }
  return std::move(atoms).finish();
}

}  // namespace

std::optional<TextStructure> next_dump_frame(LineReader& reader, const FrameRequest& request) {
  WordReader words(reader, "#");
  if (!words.next_filled()) return std::nullopt;
  try {
    return read_dump_frame(reader, words, request);
  } catch (const LocatedError&) {
    if (!reader.unended()) throw;
    throw FrameCutShort(words.where(),
                        "the file ends within this line, before the last frame does");
  }
}

TextStructure read_lammps_dump(const std::filesystem::path& path, const FrameRequest& request) {
  LineReader reader(path);
  FrameRequest skim = request;
  skim.first_atom_only = true;
  std::string units;  // Only the first frame has them.
  LineReader::Bookmark chosen;
  u64 count = 0;
  while (!request.frame || count <= *request.frame) {
    const LineReader::Bookmark start = reader.bookmark();
    const std::optional<TextStructure> frame = next_dump_frame(reader, skim);
    if (!frame) break;
    if (!frame->named_units.empty()) units = frame->named_units;
    chosen = start;
    ++count;
  }
  require_frame(path, count, request.frame);
  reader.return_to(chosen);
  TextStructure structure = next_dump_frame(reader, request).value();
  structure.named_units = units;
  return structure;
}

}  // namespace lockstep
