#pragma once

#include "cli/program.hpp"
#include "exports/excerpt.hpp"
#include "measure/analysis.hpp"
#include "scene/scene_source.hpp"

namespace lockstep {

/// The options of lockstep-analysis. Each command uses some of them.
struct CompanionOptions {
  Input input;
  Settings settings;
  SceneOptions scene;
  std::string output;
  std::string plot;
  std::string format;
  ExportChoice exporting;
  std::vector<std::string> fields;  ///< An export adds these properties of the atoms.
  bool overwrite = false;
  bool json = false;

  Subject subject() const { return {input, settings.frames, settings.atoms}; }
  /// Returns the file that was named, or else the input's stem with `suffix`, after checking that
  /// it may be written.
  std::filesystem::path output_path(const std::string& suffix,
                                    const std::vector<std::string>& extensions) const;
  /// Throws InputError for an input or a run's own file, and without `overwrite` for any file that
  /// is not an earlier output.
  void require_writable(const std::filesystem::path& path,
                        const std::vector<std::string>& extensions = {}) const;
  /// Names the files for people, or in the document.
  void announce(const std::vector<std::filesystem::path>& files, Json& document) const;
};

using Analysis = std::function<Result(const Input&, const Settings&)>;

// Each command prints for people unless `json` is set, and fills in the document that --json
// prints.
void view_command(const CompanionOptions& options, Json& document);
void render_command(const CompanionOptions& options, Json& document);
void export_command(const CompanionOptions& options, Json& document);
void analyze_command(const std::string& kind, const Analysis& analysis,
                     const CompanionOptions& options, Json& document);
void report_command(const CompanionOptions& options, Json& document);
/// Reads what `bench --json` prints from standard input.
void plot_bench_command(const CompanionOptions& options, Json& document);

}  // namespace lockstep
