#include "run/sweep/sweep_table.hpp"
#include <utility>

#include <fmt/format.h>

#include "deck/free_energy/variables_section.hpp"
#include "formats/csv.hpp"
#include "formats/run_files.hpp"
#include "formats/text.hpp"
#include "formats/thermo/exchange_log.hpp"
#include "run/summary.hpp"
#include "series/correlation.hpp"

namespace lockstep {
namespace {

/// Gives a result its last stage, and the mean of each column there after its equilibration.
void add_thermo_means(const std::filesystem::path& path, Json& result) {
  if (!std::filesystem::exists(path)) return;
  LineReader reader(path);
  std::string separators = ",";
  const std::vector<std::string> names =
      next_csv_record(reader, separators).value_or(std::vector<std::string>());
  const auto stage_column =
      static_cast<std::size_t>(std::ranges::find(names, "stage") - names.begin());
  std::vector<std::vector<double>> columns(names.size());
  std::string stage;
  while (const std::optional<std::vector<std::string>> row = next_csv_record(reader, separators)) {
    if (row->size() != names.size() || stage_column == names.size()) break;
    if (std::exchange(stage, (*row)[stage_column]) != (*row)[stage_column])
      columns.assign(names.size(), {});
    for (std::size_t column = 0; column < names.size(); ++column)
      columns[column].push_back(parse_number((*row)[column]).value_or(NAN));
  }
  result["stage"] = stage;
  Json& means = result["means"];
  const std::vector<std::string> dihedrals = dihedral_names(path.parent_path() / run_files::deck);
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (std::ranges::count(dihedrals, lowercase(names[column])) > 0) gather_angles(columns[column]);
    const std::span<const double> values = columns[column];
    if (values.empty() || column == stage_column || names[column] == "step" ||
        names[column] == "time")
      continue;
    const Estimate mean = correlated_mean(values.subspan(transient_length(values))).mean;
    means[names[column]] = mean.value;
    means[names[column] + "_error"] = mean.error;
  }
}

std::string cell_of(const Json& map, const std::string& key) {
  const Json value = map.value(key, Json());
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    return parse_number(text) ? text : csv_field(text);
  }
  if (value.is_number_float())
    return std::isfinite(value.get<double>()) ? fmt::format("{:.10g}", value.get<double>()) : "";
  return value.is_null() ? "" : value.dump();
}

}  // namespace

Json result_of(const Sweep& sweep, std::size_t run, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / Sweep::name_of(run);
  Json summary = stored_summary(path);
  Json result = {{"run", Sweep::name_of(run)},
                 {"parameters", Json::object()},
                 {"seed", sweep.seed_of(run)},
                 {"status", summary["status"].is_string() ? summary["status"] : "waiting"},
                 {"step", summary["step"]},
                 {"stage", nullptr},
                 {"state_hash", summary["state_hash"]},
                 {"means", Json::object()}};
  const std::vector<std::string> values = sweep.values_of(run);
  for (std::size_t column = 0; column < values.size(); ++column) {
    if (!values[column].empty()) result["parameters"][sweep.columns()[column]] = values[column];
  }
  if (summary.contains("error")) result["error"] = summary["error"];
  if (result["status"] == "finished" || result["status"] == "stopped")
    add_thermo_means(path / run_files::thermo, result);
  if (const std::optional<ReplicaIndex>& replica_index = sweep.replica_index_of(run);
      replica_index && sweep.exchanges()) {
    const std::vector<SwapAttempt> attempts = read_exchange_log(path / run_files::exchange);
    const auto accepted =
        static_cast<double>(std::ranges::count(attempts, true, &SwapAttempt::accepted));
    result.update(
        {{"ladder", replica_index->ladder},
         {"attempts", attempts.size()},
         {"acceptance",
          attempts.empty() ? Json() : Json(accepted / static_cast<double>(attempts.size()))}});
  }
  return result;
}

std::string sweep_table(const Sweep& sweep, const Json& results) {
  // A column has the key of the map that holds it in a result (or no key), and its own key.
  std::vector<std::pair<std::string, std::string>> columns = {{"", "run"}};
  for (const std::string& path : sweep.columns()) {
    if (path != "seed") columns.emplace_back("parameters", path);
  }
  for (const char* name : {"seed", "status", "step", "stage"}) columns.emplace_back("", name);
  for (const Json& result : results) {
    for (const auto& mean : result["means"].items()) {
      const std::pair<std::string, std::string> column = {"means", mean.key()};
      if (std::ranges::count(columns, column) == 0) columns.push_back(column);
    }
  }
  if (sweep.exchanges()) {
    for (const char* name : {"ladder", "attempts", "acceptance"}) columns.emplace_back("", name);
  }
  columns.emplace_back("", "state_hash");

  std::string table;
  const auto add_line = [&](const auto& cell) {
    for (const auto& column : columns)
      table += cell(column) + (&column == &columns.back() ? '\n' : ',');
  };
  add_line([](const auto& column) { return csv_field(column.second); });
  for (const Json& result : results)
    add_line([&](const auto& column) {
      return cell_of(column.first.empty() ? result : result[column.first], column.second);
    });
  return table;
}

}  // namespace lockstep
