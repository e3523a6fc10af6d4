#include "measure/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/csv.hpp"

namespace lockstep {

const Column& Result::column(std::string_view name) const {
  return *std::ranges::find(table, name, &Column::name);
}

Result free_energy(const std::vector<RecordedRun>& runs, const Settings& settings) {
  const RecordedRun& run = runs.front();
  if (run.deck.find("alchemy") != nullptr) return alchemical_free_energy(runs, settings);
  if (run.has_stage_with("frenkel_ladd") || run.has_stage_with("reversible_scaling"))
    return solid_free_energy(runs, settings);
  throw InputError(
      run.deck.find("variables") != nullptr
          ? "this run has variables and no alchemy. Use 'lockstep analyze pmf'"
          : "this run has no alchemy, and no stage with frenkel_ladd or reversible_scaling");
}

std::string csv_text(const std::vector<Column>& table) {
  std::string text;
  for (const Column& column : table) text += csv_field(column.name) + ',';
  text.back() = '\n';
  for (std::size_t row = 0; row < std::max(table[0].numbers.size(), table[0].texts.size()); ++row) {
    for (const Column& column : table) {
      if (column.numbers.empty()) {
        const std::string& field = column.texts[row];
        text += (parse_number(field) ? field : csv_field(field)) + ',';
        continue;
      }
      // Steps keep all their digits. Adding zero turns -0 into 0.
      const double value = column.numbers[row];
      text += std::isnan(value)
                  ? "nan,"
                  : fmt::format("{:.{}g},", value + 0.0, value == std::floor(value) ? 16 : 10);
    }
    text.back() = '\n';
  }
  return text;
}

}  // namespace lockstep
