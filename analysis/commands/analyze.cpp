#include "cli/output_mark.hpp"
#include "cli/output_path.hpp"
#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "formats/file.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

void print_table(const std::vector<std::vector<std::string>>& lines) {
  const auto letters = [](const std::string& text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
  };
  std::vector<std::size_t> widths(lines.empty() ? 0 : lines.front().size());
  for (const std::vector<std::string>& line : lines) {
    for (std::size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], letters(line[column]));
  }
  for (const std::vector<std::string>& line : lines) {
    std::string text;
    for (std::size_t column = 0; column < widths.size(); ++column)
      text += line[column] + std::string(widths[column] - letters(line[column]) + 2, ' ');
    say(stdout, "{}\n", text.substr(0, text.find_last_not_of(' ') + 1));
  }
}

Json rows_of(const Result& result) {
  Json rows = Json::array();
  for (const Column& column : result.table) {
    for (std::size_t row = 0; row < column.numbers.size(); ++row)
      rows[row][column.name] = column.numbers[row];
    for (std::size_t row = 0; row < column.texts.size(); ++row)
      rows[row][column.name] = column.texts[row];
  }
  return rows;
}

}  // namespace

void analyze_command(const std::string& kind, const Analysis& analysis,
                     const CompanionOptions& options, Json& document) {
  const std::filesystem::path table = options.output_path("-" + kind + ".csv", {});
  if (std::ranges::count(plot_extensions, extension_of(table)) > 0)
    throw InputError(
        fmt::format("--output names the CSV file. For the plot, give --plot {}", table.string()));
  const std::filesystem::path plot = options.plot.empty()
                                         ? std::filesystem::path(table).replace_extension(".png")
                                         : std::filesystem::path(options.plot);
  options.require_writable(plot, plot_extensions);
  std::vector<std::filesystem::path> files = {table, plot};
  if (!options.settings.list.empty()) {
    const std::filesystem::path& list = files.emplace_back(options.settings.list);
    options.require_writable(list, {".csv"});
    if (weakly_canonical(absolute(list)) == weakly_canonical(absolute(table)))
      throw InputError(fmt::format("{} and --output need different names",
                                   kind == "hbonds" ? "--pairs" : "--list"));
  }

  const Result result = analysis(options.input, options.settings);
  write_file(table, csv_text(result.table));
  if (!result.list.empty()) write_file(files.back(), csv_text(result.list));
  write_file(plot, marked(draw(result.figure, extension_of(plot))));

  document = {{"analysis", kind}, {"frames", result.frames.size()}};
  if (result.atoms) document["atoms"] = *result.atoms;
  std::vector<std::vector<std::string>> lines;
  for (const auto& [name, estimate, unit] : result.findings) {
    document[name] = estimate.value;
    if (!std::isnan(estimate.error)) document[name + "_error"] = estimate.error;
    if (!unit.empty()) document["units"][name] = unit;
    lines.push_back({name, estimate.text() + " " + unit});
  }
  if (kind == "thermo") {
    document["results"] = rows_of(result);
    lines = thermo_summary(result);
  }
  if (kind == "sweep" || kind == "free-energy") document["results"] = rows_of(result);
  if (!options.json) print_table(lines);
  options.announce(files, document);
}

}  // namespace lockstep
