// GRO and PDB files, whose columns are fixed, and GROMACS's index files.
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/portable_math.hpp"
#include "io/molecules/files.hpp"
#include "io/text.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

class ColumnReader {
 public:
  explicit ColumnReader(const fs::path& path) : name_(path.string()), reader_(path) {}

  bool next() {
    std::optional<std::string> read = reader_.next();
    line = read.value_or("");
    return read.has_value();
  }
  bool next_filled() {
    while (next()) {
      if (!trimmed(line).empty()) return true;
    }
    return false;
  }

  LocatedError fault(const std::string& what, std::size_t column = 0) const {
    return {{name_, reader_.line_number(), static_cast<long>(column) + 1}, what};
  }

  std::string text(std::size_t first, std::size_t width) const {
    return std::string(trimmed(std::string_view(line).substr(std::min(first, line.size()), width)));
  }

  double number(std::size_t first, std::size_t width) const {
    const std::optional<double> value = parse_number(text(first, width));
    if (value && first + width <= line.size()) return *value;
    throw fault(fmt::format("columns {} to {} must be filled by a number, and have '{}'. This "
                            "format's columns are fixed",
                            first + 1, first + width, text(first, width)),
                first);
  }

  Vec3 vector(std::size_t first, std::size_t width) const {
    return {number(first, width), number(first + width, width), number(first + 2 * width, width)};
  }

  /// Programs write letters or stars where a residue's number has no room.
  i32 residue_number(std::size_t first, std::size_t width) const {
    return static_cast<i32>(std::clamp(parse_number(text(first, width)).value_or(0), -1e9, 1e9));
  }

  std::string line;

 private:
  std::string name_;
  LineReader reader_;
};

std::optional<Mat3> read_gro_box(ColumnReader& file) {
  std::array<double, 9> v{};
  const std::vector<std::string_view> words =
      file.next_filled() ? split(file.line) : std::vector<std::string_view>();
  for (std::size_t n = 0; n < words.size() && n < v.size(); ++n)
    v[n] = 10 * parse_number(words[n]).value_or(NAN);
  if ((words.size() != 3 && words.size() != 9) ||
      std::ranges::any_of(v, [](double x) { return std::isnan(x); }))
    throw file.fault(
        "the box must follow the atoms, as 3 or 9 numbers. Is the count of atoms right?");
  if (v == std::array<double, 9>{}) return std::nullopt;
  return Mat3{Vec3{v[0], v[3], v[4]}, Vec3{v[5], v[1], v[6]}, Vec3{v[7], v[8], v[2]}};
}

Coordinates read_gro_frame(ColumnReader& file) {
  const double count = parse_number(trimmed(file.line)).value_or(0);
  if (count < 1 || count != std::floor(count) || count > static_cast<double>(most_atoms))
    throw file.fault("the line after the title must be the number of atoms");
  Coordinates frame;
  std::size_t width = 0;
  bool moving = false;
  while (static_cast<double>(frame.positions.size()) < count) {
    if (!file.next_filled())
      throw file.fault(
          fmt::format("the file ends after {} of {:.0f} atoms", frame.positions.size(), count));
    if (frame.positions.empty()) {
      const std::size_t point = file.line.find('.', 20);
      const std::size_t second =
          point == std::string::npos ? point : file.line.find('.', point + 1);
      width = second == std::string::npos ? 8 : second - point;
      moving = !file.text(20 + 3 * width, std::string::npos).empty();
    }
    frame.positions.push_back(10 * file.vector(20, width));
    if (moving) frame.velocities.push_back(10 * file.vector(20 + 3 * width, width));
    frame.labels.push_back({file.text(10, 5), file.text(5, 5), file.residue_number(0, 5)});
    frame.species.push_back(frame.labels.back().name);
  }
  frame.box = read_gro_box(file);
  return frame;
}

Coordinates chosen_frame(Coordinates last, u64 count, std::optional<u64> frame,
                         const fs::path& path) {
  if (count == 0) throw LocatedError({path.string()}, "this file has no atoms");
  if (frame && *frame >= count)
    throw LocatedError({path.string()},
                       fmt::format("there is no frame {}. They count from 0, and the last is {}",
                                   *frame, count - 1));
  return last;
}

void add_pdb_atom(Coordinates& frame, const ColumnReader& file) {
  std::string symbol = lowercase(file.text(76, 2));
  if (!symbol.empty())
    symbol[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(symbol[0])));
  frame.positions.push_back(file.vector(30, 8));
  frame.labels.push_back({file.text(12, 4), file.text(17, 4), file.residue_number(22, 4),
                          static_cast<u32>(atomic_number(symbol).value_or(0))});
  frame.species.push_back(symbol.empty() ? frame.labels.back().name : symbol);
}

}  // namespace

Mat3 cell_from(Vec3 lengths, Vec3 angles) {
  const auto cosine = [](double degrees) {
    return degrees == 90 ? 0 : portable::cos(degrees * std::numbers::pi / 180);
  };
  const double sine = std::sqrt(1 - cosine(angles.z) * cosine(angles.z));
  const double x = cosine(angles.y);
  const double y = (cosine(angles.x) - x * cosine(angles.z)) / sine;
  if (!(x * x + y * y < 1 && std::min({lengths.x, lengths.y, lengths.z}) > 0))
    throw InputError("the box's lengths and angles do not make a cell");
  return {Vec3{lengths.x, 0, 0}, lengths.y * Vec3{cosine(angles.z), sine, 0},
          lengths.z * Vec3{x, y, std::sqrt(1 - x * x - y * y)}};
}

u32 species_number(std::vector<std::string>& species, std::string_view name) {
  const auto index = static_cast<u32>(std::ranges::find(species, name) - species.begin());
  if (index == most_species) throw InputError(fmt::format("the limit is {} species", most_species));
  if (index == species.size()) species.emplace_back(name);
  return index;
}

Coordinates read_gro(const fs::path& path, std::optional<u64> frame) {
  ColumnReader file(path);
  Coordinates last;
  u64 count = 0;
  for (; count <= frame.value_or(~u64{0}) && file.next() && file.next_filled(); ++count)
    last = read_gro_frame(file);
  return chosen_frame(std::move(last), count, frame, path);
}

Coordinates read_pdb(const fs::path& path, std::optional<u64> frame) {
  ColumnReader file(path);
  Coordinates last;
  std::optional<Mat3> box;
  u64 count = 0;
  bool ended = true;
  std::string conformer;
  while (!(ended && frame && count > *frame) && file.next()) {
    const std::string record = file.text(0, 6);
    if (record == "CRYST1") {
      const Vec3 lengths = file.vector(6, 9);
      // A structure with no cell has a unit cube there.
      box = norm(lengths) < 1.8 ? std::nullopt
                                : std::optional(cell_from(lengths, file.vector(33, 7)));
    } else if (record == "ENDMDL" || record == "END") {
      ended = true;
    } else if (record.starts_with("ATOM") || record == "HETATM") {
      if (std::exchange(ended, false)) {
        last = {.box = box};
        ++count;
      }
      if (conformer.empty()) conformer = file.text(16, 1);
      if (file.text(16, 1).empty() || file.text(16, 1) == conformer) add_pdb_atom(last, file);
    }
  }
  return chosen_frame(std::move(last), count, frame, path);
}

std::vector<u32> read_index_group(const fs::path& path, const std::string& name,
                                  std::size_t atoms) {
  ColumnReader file(path);
  std::vector<std::string> names;
  std::vector<u32> ids;
  bool inside = false;
  while (file.next_filled()) {
    const std::string_view line =
        trimmed(std::string_view(file.line).substr(0, file.line.find(';')));
    if (line.starts_with('[')) {
      if (inside) return ids;
      inside = names.emplace_back(trimmed(line.substr(1, line.find(']') - 1))) == name;
      continue;
    }
    for (const std::string_view word : inside ? split(line) : std::vector<std::string_view>()) {
      const double id = parse_number(word).value_or(0);
      if (id < 1 || id != std::floor(id) || id > static_cast<double>(atoms))
        throw file.fault(
            fmt::format("'{:.40}' is not the id of an atom, from 1 to {}", word, atoms));
      ids.push_back(static_cast<u32>(id) - 1);
    }
  }
  if (inside) return ids;
  throw LocatedError({path.string()}, fmt::format("there is no group '{}'. It has: {}", name,
                                                  fmt::join(names, ", ")));
}

}  // namespace lockstep
