// GROMACS's index files.
#include "formats/topology/index_file.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "formats/structure/column_reader.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_index_groups = 100'000;

std::string_view index_text(const ColumnReader& file) {
  return trimmed(std::string_view(file.line).substr(0, file.line.find(';')));
}

/// Goes to the first heading with this name, and adds the names before it to `others`.
bool seek_index_group(ColumnReader& file, const std::string& name, bool any_case,
                      std::vector<std::string>& others) {
  while (file.next_filled()) {
    const std::string_view line = index_text(file);
    if (!line.starts_with('[')) continue;
    const std::string_view own = trimmed(line.substr(1, line.find(']') - 1));
    if (any_case ? lowercase(own) == lowercase(name) : own == name) return true;
    if (others.size() == most_index_groups)
      throw file.fault(fmt::format("the limit is {} groups", most_index_groups));
    others.emplace_back(own.substr(0, 60));
  }
  return false;
}

std::vector<bool> read_index_members(ColumnReader& file, std::size_t atoms) {
  std::vector<bool> members(atoms);
  double last = 0;
  std::size_t rising = 0;  // So many ids in a row have each been above the one before.
  std::string_view line = index_text(file);
  line.remove_prefix(std::min(line.size() - 1, line.find(']')) + 1);
  for (; !line.starts_with('['); line = index_text(file)) {
    for (const std::string_view word : split(line)) {
      const double id = parse_number(word).value_or(0);
      if (id < 1 || id != std::floor(id) || id > static_cast<double>(atoms))
        throw file.fault(
            fmt::format("'{:.40}' is not the id of an atom, from 1 to {}", word, atoms));
      const bool ends_file =
          file.unended() && word.data() + word.size() == file.line.data() + file.line.size();
      if (ends_file && rising > 4 && 5 * id < last)
        throw file.fault(
            "the file is cut short within its last id. If that is whole, end its line");
      rising = id > last ? rising + 1 : 0;
      last = id;
      members[static_cast<std::size_t>(id) - 1] = true;
    }
    if (!file.next_filled()) break;
  }
  return members;
}

}  // namespace

std::optional<std::vector<bool>> find_index_group(const std::filesystem::path& path,
                                                  const std::string& name, std::size_t atoms,
                                                  std::vector<std::string>& others) {
  for (const bool any_case : {false, true}) {
    ColumnReader file(path);
    others.clear();
    if (seek_index_group(file, name, any_case, others)) return read_index_members(file, atoms);
  }
  return std::nullopt;
}

std::vector<bool> read_index_group(const std::filesystem::path& path, const std::string& name,
                                   std::size_t atoms) {
  std::vector<std::string> names;
  if (auto members = find_index_group(path, name, atoms, names)) return std::move(*members);
  throw LocatedError({path.string()}, fmt::format("there is no group '{}'. It has: {:.2000}", name,
                                                  fmt::to_string(fmt::join(names, ", "))));
}

}  // namespace lockstep
