#include <fmt/ranges.h>

#include <fstream>
#include <utility>

#include "cli/output_mark.hpp"
#include "cli/terminal.hpp"
#include "commands/commands.hpp"
#include "commands/page.hpp"
#include "core/hash.hpp"
#include "core/version.hpp"
#include "deck/deck.hpp"
#include "drawing/pictures.hpp"
#include "formats/checkpoint/checkpoint.hpp"
#include "formats/run_files.hpp"
#include "lockstep/errors.hpp"
#include "measure/selection.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;
using Rows = std::vector<std::vector<std::string>>;

// These limits keep the report of a large run to about a minute.
constexpr double rdf_atom_frames = 3e6;
constexpr double msd_atom_frames = 2e8;

/// A run that is going on, or was killed, has no summary.
Rows facts_of_run(const fs::path& folder) {
  const Json summary = Json::parse(std::ifstream(folder / run_files::summary), nullptr, false);
  Rows rows;
  for (const char* key :
       {"status", "error", "step", "state_hash", "backend", "device", "version", "arithmetic"}) {
    if (summary.contains(key))
      rows.push_back(
          {key, summary[key].is_string() ? summary[key].get<std::string>() : summary[key].dump()});
  }
  if (const char* key = "atom_steps_per_second"; summary.contains(key) && summary[key].is_number())
    rows.push_back({"speed", fmt::format("{:.4g} million atom-steps per second",
                                         summary[key].get<double>() / 1e6)});
  if (!rows.empty()) return rows;
  rows = {{"status", "not finished"}};
  if (!fs::exists(folder / run_files::checkpoint)) return rows;
  const Checkpoint checkpoint = read_checkpoint(folder / run_files::checkpoint);
  rows.push_back(
      {"state_hash",
       fmt::format("{} at step {}",
                   hexadecimal(state_hash(checkpoint.system, checkpoint.step, checkpoint.seed)),
                   checkpoint.step)});
  return rows;
}

Rows facts_of(const Trajectory& trajectory, const Input& input) {
  const Contents& contents = trajectory.contents();
  const Timeline& timeline = contents.timeline;
  const Symbols symbols(contents.units);
  const Selection sample(trajectory, {});
  std::vector<std::string> species_counts;
  for (std::size_t kind = 0; kind < sample.kinds.size(); ++kind)
    species_counts.push_back(fmt::format("{:.0f} {}", sample.counts[kind], sample.kinds[kind]));
  Rows rows = {
      {"atoms", fmt::format("{}", fmt::join(species_counts, ", "))},
      {"units", std::string(contents.units.name)},
      {"frames", fmt::format("{}, from time {:g} to {:g} {}", timeline.size(),
                             timeline.times.front(), timeline.times.back(), symbols.time)}};
  if (const std::optional<fs::path> folder = input.run_folder()) {
    for (std::vector<std::string>& row : facts_of_run(*folder)) rows.push_back(std::move(row));
  }
  return rows;
}

using RunSetAnalysis = Result (*)(const std::vector<RecordedRun>&, const Settings&);

struct Study {
  std::string kind, title;
  RunSetAnalysis analysis;
};

/// Returns the results that a run or a sweep is meant to give.
std::vector<Study> studies_of(const Input& input) {
  const std::optional<fs::path> folder = input.run_folder();
  const std::vector<fs::path> runs = folder ? run_folders(*folder) : std::vector<fs::path>();
  if (runs.empty() || !fs::exists(runs.front() / run_files::deck)) return {};
  const fs::path path = runs.front() / run_files::deck;
  const RecordedRun run = {.deck = parse_yaml(read_deck_text(path), path)};
  const bool alchemy = run.deck.find("alchemy") != nullptr;
  std::vector<Study> kinds;
  if ((alchemy && runs.size() > 1) || run.has_stage_with("frenkel_ladd"))
    kinds.push_back({"free-energy", "Free energy", free_energy});
  if (run.has_stage_with("bias") && !alchemy)
    kinds.push_back({"pmf", "Potential of mean force", potential_of_mean_force});
  if (run.has_stage_with("elastic") && runs.size() > 1)
    kinds.push_back({"elastic", "Elastic constants", elastic_constants});
  if (run.has_stage_with("neb") && runs.size() > 1)
    kinds.push_back({"barrier", "Barrier", barrier});
  return kinds;
}

class Report {
 public:
  explicit Report(const CompanionOptions& options) : options_(options) {}

  std::string html() {
    const std::vector<Study> studies = studies_of(options_.input);
    // A sweep has no frames of its own.
    if (studies.empty() || !fs::exists(fs::path(options_.input.path) / sweep_files::deck)) {
      trajectory_ = open_trajectory(options_.input);
      frames_ = Selection(*trajectory_, options_.settings).frames;
    }
    page_.table(
        trajectory_ ? facts_of(*trajectory_, options_.input) : facts_of_run(options_.input.path),
        false);
    for (const Study& study : studies)
      section(study.title, [&] { add_study(study.kind, study.analysis); });
    if (trajectory_) add_run();
    page_.paragraph(fmt::format("Made by Lockstep {}. Errors are standard errors.", version()));
    return page_.html();
  }

 private:
  void add_run() {
    section("The last frame", [&] {
      SceneSource scenes(options_.subject(), options_.scene, true);
      page_.picture(render_picture(scenes, options_.scene), "The atoms in the last frame", 0.8);
    });
    section("Thermodynamics", [&] { add_thermo(); });
    section("Radial distribution",
            [&] { add_analysis(radial_distribution, "rdf", rdf_atom_frames); });
    section("Mean square displacement",
            [&] { add_analysis(mean_square_displacement, "msd", msd_atom_frames); });
    if (!contents().deck.empty()) section("The deck", [&] { page_.listing(contents().deck); });
  }

  void add_study(const std::string& kind, RunSetAnalysis analysis) {
    const WarningLog warnings;
    add_result(analysis(read_run_set(options_.input), {}), kind, warnings);
    page_.paragraph(
        fmt::format("As by: lockstep analyze {} {}", kind, shell_word(options_.input.path)));
  }

  void add_result(const Result& result, const std::string& kind, const WarningLog& warnings) {
    add_figure(result.figure, kind);
    Rows rows;
    for (const Measurement& finding : result.findings)
      rows.push_back({finding.name, finding.estimate.text() + " " + finding.unit});
    page_.table(rows, false);
    for (const std::string& warning : warnings.messages())
      page_.paragraph("Warning: " + warning + ".");
  }

  const Contents& contents() const { return trajectory_->contents(); }

  /// If a section cannot be made, the page gives the reason and the report goes on.
  void section(const std::string& title, const std::function<void()>& fill) {
    page_.heading(title);
    try {
      fill();
    } catch (const std::runtime_error& error) {
      page_.paragraph(fmt::format("Left out: {}.", error.what()));
      warn(fmt::format("{} is left out: {}", title, error.what()));
    }
  }

  void add_figure(const Figure& figure, const std::string& description) {
    page_.picture(draw(figure, ".png"), description, figure.panels.size() > 1 ? 1 : 0.55);
  }

  void add_thermo() {
    const Timeline& timeline = contents().timeline;
    Settings settings;
    settings.frames = options_.settings.frames;
    if (!std::exchange(settings.frames.frames, "").empty())
      settings.frames.time =
          fmt::format("{}:{}", timeline.times[frames_.front()], timeline.times[frames_.back()]);
    const Result result = thermo_statistics(read_thermo_table(options_.input), settings);
    add_figure(result.figure, "Thermodynamic quantities against time");
    page_.table(thermo_summary(result), true);
    page_.paragraph("Each mean leaves out its shaded start, and its error allows for correlation.");
    for (std::size_t row = 0; row < result.column("column").texts.size(); ++row) {
      if (result.column("column").texts[row] == "potential")
        settled_time_ = result.column("equilibrated_time").numbers[row];
    }
  }

  /// Unless the user has chosen frames, the report takes the last stage from where its energy has
  /// settled.
  void add_analysis(Result (*analysis)(const Trajectory&, const Settings&), const std::string& kind,
                    double atom_frames) {
    const Timeline& timeline = contents().timeline;
    std::vector<u64> frames = frames_;
    if (options_.settings.frames.frames.empty() && options_.settings.frames.time.empty()) {
      std::erase_if(frames, [&](u64 frame) {
        return frame != frames_.back() &&
               (timeline.times[frame] < settled_time_ ||
                (!timeline.stage_of.empty() &&
                 timeline.stage_of[frame] != timeline.stage_of[frames_.back()]));
      });
    }
    frames = thinned(frames, std::max<std::size_t>(
                                 4, static_cast<std::size_t>(atom_frames / contents().atoms())));
    Settings settings;
    settings.atoms = options_.settings.atoms;
    settings.frames.frames = fmt::format("{}:{}:{}", frames.front(), frames.back() + 1,
                                         frames.size() > 1 ? frames[1] - frames[0] : 1);

    WarningLog warnings;
    add_result(analysis(*trajectory_, settings), kind, warnings);
    page_.paragraph(
        fmt::format("From time {:g} to {:g} {}, as by: lockstep analyze {} {} --frames {}{}",
                    timeline.times[frames.front()], timeline.times[frames.back()],
                    Symbols(contents().units).time, kind, shell_word(options_.input.path),
                    settings.frames.frames, settings.atoms.options()));
  }

  const CompanionOptions& options_;
  std::unique_ptr<Trajectory> trajectory_;
  std::vector<u64> frames_;
  Page page_{options_.input.stem()};
  double settled_time_ = -HUGE_VAL;
};

}  // namespace

void report_command(const CompanionOptions& options, Json& document) {
  const fs::path path = options.output_path("-report.html", {".html", ".htm"});
  write_file(path, marked(Report(options).html()));
  options.announce({path}, document);
}

}  // namespace lockstep
