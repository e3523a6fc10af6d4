#include <fmt/ranges.h>

#include <vector>

#include "app/bench_cases.hpp"
#include "app/commands.hpp"
#include "app/companion.hpp"
#include "app/option_values.hpp"
#include "app/stop_signals.hpp"
#include "cli/command_line.hpp"
#include "core/signals.hpp"
#include "core/version.hpp"
#include "formats/text.hpp"
#include "run/ranks.hpp"

namespace lockstep {
namespace {

void run_with_signals(const Options& options, Json& document) {
  // Until the run has begun, any signal takes back an --overwrite.
  watch_stop_signals(!options.overwrite);
  run_command(options, document);
}

/// CLI11's own range lets "nan" through.
CLI::Validator number_between(double least, double most) {
  const CLI::Validator finite(
      [](const std::string& text) { return parse_number(text) ? "" : text + " is not a number"; },
      "");
  return CLI::Range(least, most) & finite;
}

class EngineCommands : public CommandLine<Options> {
 public:
  EngineCommands()
      : CommandLine("Molecular dynamics with the same bits on CUDA, OpenCL and the CPU.") {
    app_.set_version_flag(
        "--version", fmt::format("lockstep {} (arithmetic {})", version(), arithmetic_version));

    app_.footer("Example: lockstep init lj-melt && lockstep run lj-melt.yaml");
    add_init();
    add_import();
    add_run();
    add_bench();
    add_checks();
    add_helpers();
    // These are only listed: `main` hands them on unread.
    for (const auto& [name, description] : companion_commands)
      app_.add_subcommand(name, description);
  }

 private:
  void add_init() {
    CLI::App* init =
        add("init", init_command, "Write an example deck with its files", "lockstep init lj-melt");
    init->add_option("name", options_.deck, "An example. Without it, they are listed")
        ->type_name("NAME");
    init->add_option("-o,--output", options_.output, "The folder. Default: the current one")
        ->type_name("DIR");
    init->add_flag("--overwrite", options_.overwrite, "Replace files that differ");
  }

  void add_import() {
    CLI::App* command =
        add("import", import_command, "Write a deck from GROMACS's or Amber's files",
            "lockstep import conf.gro topol.top index.ndx em.mdp nvt.mdp md.mdp");
    command
        ->add_option("files", options_.inputs,
                     "A structure, a topology, and a file of settings for each stage, in order")
        ->required()
        ->type_name("FILE");
    command->add_option("-o,--output", options_.output, "The deck. Default: deck.yaml")
        ->type_name("DECK");
    command->add_flag("--overwrite", options_.overwrite, "Replace that file if it is there");
  }

  void add_run() {
    CLI::App* run =
        add("run", run_with_signals, "Run a deck", "lockstep run melt.yaml --set run.0.steps=500");
    add_deck(run);
    add_device_list(run,
                    "Default: auto, the fastest kind of device present. MPI ranks take those of a "
                    "list in turn");
    run->add_option("-o,--output", options_.output,
                    "The run's folder. Default: the deck's name plus .out")
        ->type_name("DIR");
    CLI::Option* overwrite = run->add_flag("--overwrite", options_.overwrite,
                                           "Replace the files of an earlier run in that folder");
    run->add_flag("--resume", options_.resume,
                  "Go on from that folder's checkpoint, or begin if it has none")
        ->excludes(overwrite);
    add_stop_at(run, "Stop at this step, with a checkpoint");
    run->add_option_function<std::string>(
           "--max-time",
           [this](const std::string& text) { options_.max_seconds = parse_duration(text); },
           "Stop after this long, with a checkpoint: 90s, 45min, 23h, 2d or 23:50:00")
        ->type_name("TIME");

    run->add_flag("--profile", options_.profile, "Split the time by kernel");
  }

  void add_bench() {
    CLI::App* bench = add("bench", bench_command, "Time the same work on every device",
                          "lockstep bench lj-32k --backend cuda,opencl --profile");

    std::vector<std::string> cases(bench_cases().size());
    std::ranges::transform(bench_cases(), cases.begin(), [](const auto& one) { return one.first; });
    bench
        ->add_option("case", options_.deck,
                     fmt::format("A deck, or one of {}. Default: lj-32k", fmt::join(cases, ", ")))
        ->type_name("CASE");
    add_overrides(bench);
    add_device_list(bench);
    bench->add_option("--files", options_.files, "The folder with a case's potential file")
        ->check(CLI::ExistingDirectory);
    bench->add_option("--sizes", options_.sizes, "Repeat for about so many atoms")
        ->delimiter(',')
        ->expected(0, 64)
        ->default_str("4e3,32e3,256e3,1e6")
        ->check(number_between(1, 1e9));
    bench
        ->add_option("--replicas", options_.replicas,
                     "Run so many copies, with successive seeds, in the same launches")
        ->check(CLI::Range(1, 65535));
    bench
        ->add_option("--seconds", options_.seconds,
                     "The length of each of the three timings. Default: 1")
        ->check(number_between(0.001, 3600));
    bench->add_flag("--profile", options_.profile, "Split the time by kernel");
    bench->add_flag("--portable", options_.portable,
                    "Run OpenCL without inline PTX, as on another vendor's GPU");
    bench->add_option("--plot", options_.plot, "Draw speed against size, as PNG, SVG or PDF")
        ->expected(0, 1)
        ->default_str("bench.png")
        ->type_name("FILE");
    bench->add_flag("--overwrite", options_.overwrite, "Let --plot replace any file");
  }

  void add_checks() {
    CLI::App* verify = add("verify", verify_command, "Check that every device gives the same bits",
                           "lockstep verify melt.yaml --stop-at 1000");
    verify
        ->add_option("deck", options_.deck,
                     "A YAML deck. Default: built-in cases with known hashes")
        ->type_name("DECK");
    add_overrides(verify);
    add_device_list(verify);
    add_stop_at(verify, "Compare only up to this step");
    add("doctor", doctor_command, "Say what each back end has and lacks, and how to mend it",
        "lockstep doctor");

    CLI::App* energy = add("energy", energy_command, "Evaluate a deck's starting structure",
                           "lockstep energy melt.yaml --backend reference");
    add_deck(energy);
    energy
        ->add_option("--backend", options_.backend,
                     "Default: auto, the fastest kind of device present")
        ->check(CLI::IsMember({"auto", "cuda", "opencl", "cpu", "reference"}));
    add_device_details(energy);
    energy->add_option("--forces", options_.forces, "Write fx fy fz, a line for each atom")
        ->type_name("FILE");
    energy->add_option("--window", options_.window, "The window of alchemy, from 0. Default: 0");
    energy->add_flag("--overwrite", options_.overwrite, "Replace that file if it is there");

    add_deck(add("check", check_command, "Validate a deck and the files that it names",
                 "lockstep check melt.yaml"));
    add("devices", devices_command, "List the devices, and say why a back end is missing",
        "lockstep devices")
        ->add_option("--backend", options_.backend, "List only this one")
        ->check(CLI::IsMember({"auto", "cuda", "opencl", "cpu"}));
  }

  void add_helpers() {
    add("schema", schema_command, "Print the deck's JSON Schema, for editors",
        "lockstep schema > lockstep.schema.json")
        ->add_flag("--markdown", options_.markdown, "Print the reference of all keys instead");
    add("completion", completion_command, "Print the completions for bash",
        "source <(lockstep completion)");
  }

  void add_deck(CLI::App* command) {
    command->add_option("deck", options_.deck, "A YAML deck")->required()->type_name("DECK");
    add_overrides(command);
  }

  void add_overrides(CLI::App* command) {
    command->add_option("--set", options_.overrides, "Change a key of the deck. Repeatable")
        ->type_name("PATH=VALUE")
        ->allow_extra_args(false);
  }

  void add_device_list(
      CLI::App* command,
      const std::string& description = "The best device of each of these. Default: all devices") {
    command->add_option("--backend", options_.backends, description)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"auto", "cuda", "opencl", "cpu"}));
    add_device_details(command);
  }

  void add_stop_at(CLI::App* command, const std::string& description) {
    command
        ->add_option_function<std::string>(
            "--stop-at", [this](const std::string& text) { options_.stop_at = parse_step(text); },
            description)
        ->type_name("STEP");
  }

  void add_device_details(CLI::App* command) {
    command
        ->add_option("--device", options_.device, "An index within the back end. Default: its best")
        ->check(CLI::Range(0, 1023));
    command
        ->add_option("--threads", options_.threads,
                     "For the CPU back end. Default: the job's cores")
        ->check(CLI::Range(1, 4096));
  }
};

}  // namespace
}  // namespace lockstep

// NOLINTNEXTLINE(bugprone-exception-escape): only if the error cannot be printed
int main(int count, char** words) {
  using namespace lockstep;
  for (const auto& command : companion_commands) {
    if (count > 1 && words[1] == std::string_view(command.first))
      return run_program(count, words, [&](Json&) -> bool { become_companion(words); });
  }
  if (count > 1 && words[1] == std::string_view("run")) {
    block_stop_signals();  // They wait for the run to take them.
    Ranks::quieten();
  }
  return EngineCommands().run(count, words);
}
