#include "exports/dhdl.hpp"

#include <fmt/ranges.h>

#include "cli/output_mark.hpp"
#include "deck/free_energy/alchemy_section.hpp"
#include "source/symbols.hpp"

namespace lockstep {

// Readers find the columns by the exact words of their legends.
std::string dhdl_text(const RecordedRun& run, const FrameChoice& choice) {
  const Node* section = run.deck.find("alchemy");
  const UnitSystem& units = run.table.units;
  if (section == nullptr || !is_physical(units))
    throw InputError("an xvg file is for a run with alchemy, in real or metal units");
  const std::vector<Lambdas> windows = read_windows(*section);
  const std::size_t own = section->find("window") != nullptr ? (*section)["window"].integer : 0;
  const std::vector<u64> rows = run.rows(choice);
  std::string text =
      fmt::format(R"x({}
@    title "dH/d\xl\f{{}} and \xD\f{{}}H"
@    xaxis  label "Time (ps)"
@    yaxis  label "dH/d\xl\f{{}} and \xD\f{{}}H (kJ/mol [\xl\f{{}}]\S-1\N)"
@TYPE xy
@ subtitle "T = {:g} (K) \xl\f{{}} state {}: ({}-lambda) = ({:.4f})"
)x",
                  marks::xvg, run.temperature_in(run.stage_of(rows.back())), own,
                  fmt::join(lambda_names, "-lambda, "), fmt::join(windows[own], ", "));
  std::vector<std::vector<double>> columns;
  const auto add = [&](const std::string& name, const std::string& legend) {
    text += fmt::format("@ s{} legend \"{}\"\n", columns.size(), legend);
    columns.push_back(run.table.values(name, rows));
  };
  add("potential", "Potential Energy (kJ/mol)");
  for (std::size_t lambda = 0; lambda < lambda_names.size(); ++lambda)
    add(slope_column(lambda), fmt::format(R"(dH/d\xl\f{{}} {}-lambda = {:.4f})",
                                          lambda_names[lambda], windows[own][lambda]));
  for (std::size_t other = 0; other < windows.size(); ++other)
    add(window_column(other),
        fmt::format(R"x(\xD\f{{}}H \xl\f{{}} to ({:.4f}))x", fmt::join(windows[other], ", ")));
  const double picosecond = units.convert(1, "ps", Dimension::time),
               kilojoule = units.convert(1, "kJ/mol", Dimension::energy);
  for (std::size_t n = 0; n < rows.size(); ++n) {
    text += fmt::format("{:.4f}", run.table.timeline.times[rows[n]] / picosecond);
    for (const std::vector<double>& column : columns)
      text += fmt::format(" {:.10g}", column[n] / kilojoule);
    text += '\n';
  }
  return text;
}

}  // namespace lockstep
