#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <array>

#include "cli/program.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

/// The commands that `lockstep` hands to its companion, with what they do.
inline constexpr std::array<std::pair<const char*, const char*>, 5> companion_commands = {{
    {"view", "Look at a trajectory in a window"},
    {"render", "Make a picture or a movie"},
    {"export", "Write frames for GROMACS, Amber, LAMMPS, VASP or a viewer"},
    {"analyze", "Compute rdf, msd, free-energy, pmf, thermo or another analysis"},
    {"report", "Sum up a run on one HTML page"},
}};

/// A program's commands, which all take one struct of options with a member `json`.
template <class Options>
class CommandLine {
 public:
  using Command = std::function<void(const Options&, Json&)>;

  explicit CommandLine(const std::string& description) : app_(description, "lockstep") {
    app_.require_subcommand(0, 1);
  }

  /// Gives the exit status.
  int run(int count, char** words) {
    return run_program(count, words, [&](Json& document) {
      try {
        app_.parse(count, words);
      } catch (const CLI::Success& done) {
        app_.exit(done);
        return false;
      } catch (const CLI::ParseError& error) {
        throw InputError(fmt::format("{}\nRun with --help for more information.", error.what()));
      }
      if (!command_) throw InputError(app_.help() + "Give a command.");
      command_(options_, document);
      return true;
    });
  }

 protected:
  CLI::App* add(const std::string& name, const Command& command, const std::string& description,
                const std::string& example, CLI::App* parent = nullptr) {
    CLI::App* subcommand = (parent != nullptr ? parent : &app_)->add_subcommand(name, description);
    subcommand->footer("Example: " + example);
    subcommand->add_flag("--json", options_.json,
                         "Print one JSON document, and nothing else, on standard output");
    return subcommand->callback([this, command] { command_ = command; });
  }

  CLI::App app_;
  Options options_;

 private:
  Command command_;
};

}  // namespace lockstep
