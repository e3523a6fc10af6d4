// CHARMM's card format for coordinates.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/structure/column_reader.hpp"
#include "formats/topology/psf_sections.hpp"

namespace lockstep {
namespace {

/// Moves to the line after the title, which has the count of atoms.
bool skip_crd_title(ColumnReader& file) {
  while (file.next_filled()) {
    if (!trimmed(file.line).starts_with('*')) return true;
  }
  return false;
}

/// An atom has two numbers, the names of its residue and itself, its position, its segment, the
/// residue's own number and a weight. Only fields that touch or are blank need their columns.
void add_crd_atom(const ColumnReader& file, bool extended, Coordinates& atoms) {
  const std::vector<std::string_view> words = split(file.line);
  const auto is_number = [](std::string_view word) { return parse_number(word).has_value(); };
  AtomLabel label;
  std::string number;
  Vec3 position;
  if (words.size() == 10 && std::ranges::all_of(std::span(words).subspan(4, 3), is_number)) {
    label = {.name = std::string(words[3]),
             .residue = std::string(words[2]),
             .segment = std::string(words[7])};
    number = words[8];
    for (std::size_t axis = 0; axis < 3; ++axis)
      position[axis] = parse_number(words[4 + axis]).value_or(0);
  } else {
    const std::size_t width = extended ? 10 : 5;
    label = {.name = file.text(3 * width, width),
             .residue = file.text(2 * width, width),
             .segment = file.text(10 * width, width)};
    number = file.text(11 * width, width);
    if (number.empty()) number = file.text(width, width);
    position = file.vector(4 * width, 2 * width);
  }
  if (!set_charmm_residue(label, number))
    throw file.fault(fmt::format("'{:.40}' is not the number of a residue", number));
  if (position == Vec3{9999, 9999, 9999})
    throw file.fault("CHARMM writes 9999 for an atom that has no position yet. Build it first");
  atoms.positions.push_back(position);
  atoms.species.push_back(label.name);
  atoms.labels.push_back(std::move(label));
}

/// Amber's restarts can have the same extension, and have only numbers after their title.
bool is_charmm_crd(const std::filesystem::path& path) {
  ColumnReader file(path);
  if (!skip_crd_title(file)) return false;
  const std::vector<std::string_view> words = split(file.line);
  return parse_number(words[0]) && file.next_filled() &&
         split(file.line, " \t0123456789.+-").size() > 1 &&
         file.line.find_first_not_of(" \t0123456789.+-eE*") != std::string::npos;
}

}  // namespace

Coordinates read_crd(const std::filesystem::path& path, std::optional<u64> /*frame*/,
                     Problems& problems) {
  if (read_bytes(path, 64).find('\0') != std::string::npos || !is_charmm_crd(path))
    return read_amber_restart(path, problems);
  ColumnReader file(path);
  skip_crd_title(file);
  const double count = parse_number(split(file.line)[0]).value_or(0);
  if (count < 1 || count != std::floor(count))
    throw file.fault("the line after the title must begin with the number of atoms");
  require_room_in(path, file.where(), count);
  const bool extended = lowercase(file.line).find("ext") != std::string::npos;
  Coordinates atoms;
  while (static_cast<double>(atoms.positions.size()) < count) {
    if (!file.next_filled())
      throw file.fault(
          fmt::format("the file ends after {} of {:.0f} atoms", atoms.positions.size(), count));
    add_crd_atom(file, extended, atoms);
  }
  if (file.next_filled() && parse_number(split(file.line)[0]))
    throw file.fault(fmt::format("the file has more than the {:.0f} atoms that it counts", count));
  return atoms;
}

}  // namespace lockstep
