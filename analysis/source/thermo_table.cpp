#include "source/thermo_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/output_path.hpp"
#include "cli/terminal.hpp"
#include "deck/deck.hpp"
#include "deck/free_energy/variables_section.hpp"
#include "deck/recorded.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/csv.hpp"
#include "formats/problems.hpp"
#include "formats/run_files.hpp"
#include "series/correlation.hpp"
#include "source/h5md_element.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

void add_stage(Timeline& timeline, const std::string& name) {
  const auto known = std::ranges::find(timeline.stages, name, &Stage::name);
  timeline.stage_of.push_back(static_cast<u32>(known - timeline.stages.begin()));
  if (known == timeline.stages.end()) timeline.stages.push_back({.name = name});
}

/// Returns the line that names the columns, in lower case. A spreadsheet may have put titles above
/// it.
std::vector<std::string> read_header(LineReader& reader, const fs::path& path,
                                     std::string& separators) {
  constexpr long most_titles = 20;
  while (reader.line_number() <= most_titles) {
    separators = ",;\t";
    std::optional<std::vector<std::string>> header = next_csv_record(reader, separators);
    if (!header) break;
    std::ranges::transform(*header, header->begin(), lowercase);
    if (std::ranges::count(*header, "step") == 1 && std::ranges::count(*header, "time") == 1 &&
        std::ranges::count(*header, "stage") <= 1)
      return *header;
  }
  throw LocatedError({path, 1, 1},
                     "the first line must name the columns, with 'step' and 'time' among them");
}

/// A structure file can make a system flat or open, and only the checkpoint tells of that.
void read_boundary(const fs::path& checkpoint, ThermoTable& table) {
  try {
    const Boundary boundary = read_checkpoint(checkpoint).system.boundary;
    table.dimension = boundary.dimension();
    table.open = boundary.open[0] || boundary.open[1] || (boundary.open[2] && !boundary.flat);
  } catch (const InputError&) {
    return;  // The rows can be read without the checkpoint.
  }
}

void read_csv(const fs::path& path, ThermoTable& table) {
  LineReader reader(path);
  const auto fault = [&](const std::string& what) {
    return LocatedError({path, reader.line_number(), 1}, what);
  };
  std::string separators;
  const std::vector<std::string> header = read_header(reader, path, separators);

  // A column with no number in it holds somebody's remarks.
  std::vector<std::vector<double>> values(header.size());
  std::vector<std::optional<LocatedError>> faults(header.size());
  while (const std::optional<std::vector<std::string>> row = next_csv_record(reader, separators)) {
    // A run that is going on, or was killed, may have written a part of a row.
    if (reader.unended() && (row->size() < header.size() || row->back().empty())) break;
    if (row->size() != header.size())
      throw fault(fmt::format("this row has {} fields, and the first line has {}", row->size(),
                              header.size()));
    for (std::size_t column = 0; column < header.size(); ++column) {
      const std::string& field = (*row)[column];
      const std::optional<double> number = parse_number(field);
      if (header[column] == "stage") {
        add_stage(table.timeline, field);
      } else if (number && (header[column] != "step" || std::abs(*number) < 0x1p62)) {
        values[column].push_back(*number);
      } else if (!faults[column]) {
        faults[column] =
            fault(fmt::format("'{}' in the column '{}' is not a number", field, header[column]));
      }
    }
  }
  for (std::size_t column = 0; column < header.size(); ++column) {
    const bool needed = header[column] == "step" || header[column] == "time";
    if (faults[column] && (needed || !values[column].empty())) throw LocatedError(*faults[column]);
    if (header[column] == "step") {
      table.timeline.steps.assign(values[column].begin(), values[column].end());
    } else if (header[column] == "time") {
      table.timeline.times = std::move(values[column]);
    } else if (!values[column].empty()) {
      table.columns.emplace_back(header[column], std::move(values[column]));
    }
  }
}

void find_scalars(const hdf5::Reader& file, const std::string& group, int depth,
                  std::vector<H5mdElement>& found) {
  for (const std::string& name : file.members(group)) {
    const std::optional<H5mdElement> element = H5mdElement::find(file, group + name);
    if (!element && depth > 0) find_scalars(file, group + name + "/", depth - 1, found);
    if (element && element->varies() && element->shape().empty()) found.push_back(*element);
  }
}

/// Takes the observables that have the same steps as the longest one.
void read_observables(const hdf5::Reader& file, ThermoTable& table) {
  const std::string group = "observables/";
  std::vector<H5mdElement> scalars;
  if (file.has("observables")) find_scalars(file, group, 2, scalars);
  if (scalars.empty()) return;
  const H5mdElement longest = std::ranges::max(
      scalars, {}, [](const H5mdElement& element) { return element.steps().size(); });
  table.timeline = {longest.steps(), longest.times()};
  for (const H5mdElement& element : scalars) {
    std::vector<double> values =
        file.values<double>(element.dataset(), file.shape(element.dataset()));
    values.resize(table.timeline.size());
    if (element.steps() == longest.steps() &&
        std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      table.columns.emplace_back(element.path().substr(group.size()), std::move(values));
    } else {
      warn(fmt::format("'{}' is left out, since it has no number at some step of '{}'",
                       element.path(), longest.path()));
    }
  }
}

}  // namespace

const std::vector<double>* ThermoTable::find(std::string_view column) const {
  const auto found =
      std::ranges::find_if(columns, [&](const auto& named) { return named.first == column; });
  return found != columns.end() ? &found->second : nullptr;
}

std::vector<double> ThermoTable::values(const std::string& column,
                                        std::span<const u64> rows) const {
  const std::vector<double>* all = column == "time" ? &timeline.times : find(column);
  if (all == nullptr) {
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), [](const auto& named) { return named.first; });
    throw InputError(
        fmt::format("'{}' has no column '{}'. It has: {}", name, column, fmt::join(names, ", ")));
  }
  std::vector<double> chosen(rows.size());
  std::ranges::transform(rows, chosen.begin(), [&](u64 row) { return (*all)[row]; });
  if (std::ranges::count(dihedrals, column) > 0) gather_angles(chosen);
  return chosen;
}

std::string ThermoTable::unit_of(std::string_view column) const {
  const Symbols symbols(units, dimension);
  const auto among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, column) > 0;
  };
  if (!symbols.speed.empty() && is_heat_flux(column)) return symbols.energy + " " + symbols.speed;
  if (!symbols.length.empty() &&
      (among({"indenter_fx", "indenter_fy", "indenter_fz"}) || column.starts_with("fx_") ||
       column.starts_with("fy_") || column.starts_with("fz_")))
    return symbols.energy + "/" + symbols.length;
  if (among({"potential", "kinetic", "total", "virial", "tail", "conserved", "heat", "work",
             "walls", "restraints", "indenter"}) ||
      among({"bias", "bias_work", "alchemy", "springs"}) || column.starts_with("du_") ||
      column.starts_with("delta_u_") || column.starts_with("heat_") ||
      column.starts_with("kinetic_"))
    return symbols.energy;
  if (among({"lx", "ly", "lz", "xy", "xz", "yz", "indenter_x", "indenter_y", "indenter_z"}))
    return symbols.length;
  if (column.starts_with("temperature_")) return symbols.temperature;
  if (among({"pressure", "pxx", "pyy", "pzz", "pxy", "pxz", "pyz"})) return symbols.pressure;
  if (column == "density")
    return is_physical(units) && dimension == 3 ? "g/cm³" : symbols.per_volume;
  if (column == "temperature") return symbols.temperature;
  if (column == "timestep") return symbols.time;
  if (column == "volume") return symbols.volume;
  return std::ranges::count(terms, column) > 0 ? symbols.energy : "";
}

ThermoTable read_thermo_table(const Input& input) {
  ThermoTable table{input.path, input.units.empty() ? unknown_units() : unit_system(input.units)};
  table.anyway = input.anyway;
  const std::optional<fs::path> folder = input.run_folder();
  const fs::path path = folder ? *folder / run_files::thermo : fs::path(input.path);
  if (folder) require_no_sweep(*folder);
  if (folder && fs::exists(*folder / run_files::deck)) {
    const fs::path deck = *folder / run_files::deck;
    RecordedProtocol protocol = recorded_protocol(read_deck_text(deck), deck);
    table.units = protocol.units;
    table.dimension = protocol.flat ? 2 : 3;
    table.open = protocol.open;
    table.dihedrals = dihedral_names(deck);
    table.terms = std::move(protocol.terms);
    if (protocol.from_file) read_boundary(*folder / run_files::checkpoint, table);
    table.timeline.stages = std::move(protocol.stages);
  }
  if (is_hdf5(path)) {
    read_observables(hdf5::Reader(path), table);
  } else if (!extension_of(path).starts_with(".y")) {
    read_csv(path, table);
  }
  if (table.columns.empty() || table.timeline.size() == 0) {
    throw InputError(fmt::format("'{}' has no thermodynamic data. Give a run's folder or its {}",
                                 path.string(), run_files::thermo));
  }
  return table;
}

}  // namespace lockstep
