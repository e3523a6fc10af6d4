#include "io/thermo_csv.hpp"

#include <fmt/core.h>

#include "io/csv.hpp"

namespace lockstep {

std::string thermo_header(const ThermoOutput& output) {
  std::string line = "step,time";
  for (const ThermoColumn& column : standard_columns()) line += fmt::format(",{}", column.name);
  line += ",stage";
  for (const std::string& name : output.columns) line += ',' + name;
  return line + '\n';
}

std::string thermo_line(const ThermoOutput& output, const Thermo& row) {
  // Adding zero turns -0 into 0.
  const auto field = [&row](const ThermoColumn& column) {
    return fmt::format(",{:.12g}", column.value(row) + 0.0);
  };
  std::string line = fmt::format("{},{:.14g}", row.step, row.time);
  for (const ThermoColumn& column : standard_columns()) line += field(column);
  line += ',' + csv_field(row.stage);
  for (const std::string& name : output.columns) line += field(further_column(name));
  return line + '\n';
}

}  // namespace lockstep
