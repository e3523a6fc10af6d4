#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>

#include "app/commands.hpp"
#include "app/option_values.hpp"
#include "core/errors.hpp"
#include "core/version.hpp"

namespace lockstep {
namespace {

using Command = void (*)(const Options&, Json&);

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag(
        "--version", fmt::format("lockstep {} (arithmetic {})", version(), arithmetic_version));
    app_.require_subcommand(0, 1);

    CLI::App* run =
        add("run", run_command, "Run a deck", "lockstep run melt.yaml --set run.0.steps=500");
    add_deck(run);
    add_device(run, {"auto", "cuda", "opencl", "cpu"});
    run->add_option("-o,--output", options.output,
                    "The run's folder. Default: the deck's name plus .out")
        ->type_name("DIR");
    CLI::Option* overwrite = run->add_flag("--overwrite", options.overwrite,
                                           "Replace the files of an earlier run in that folder");
    run->add_flag("--resume", options.resume,
                  "Go on from that folder's checkpoint, or begin if it has none")
        ->excludes(overwrite);
    add_stop_at(run, "Stop at this step, with a checkpoint");
    run->add_option_function<std::string>(
           "--max-time",
           [this](const std::string& text) { options.max_seconds = parse_duration(text); },
           "Stop after this long, with a checkpoint: 90s, 45min, 23h, 2d or 23:50:00")
        ->type_name("TIME");

    run->add_flag("--profile", options.profile, "Split the time by kernel");

    CLI::App* bench = add("bench", bench_command, "Time the same work on every device",
                          "lockstep bench lj-32k --backend cuda,opencl --profile");

    bench
        ->add_option("case", options.deck,
                     "A deck, or lj-864, lj-4k, lj-32k (the default), lj-1m, lj-long-32k or ka-1m")
        ->type_name("CASE");
    add_overrides(bench);
    add_device_list(bench);
    bench->add_option("--sizes", options.sizes, "Repeat for about so many atoms")
        ->delimiter(',')
        ->expected(0, 64)
        ->default_str("4e3,32e3,256e3,1e6")
        ->check(CLI::Range(1.0, 1e9));
    bench
        ->add_option("--replicas", options.replicas,
                     "Run so many copies, with successive seeds, in the same launches")
        ->check(CLI::Range(1, 65535));
    bench
        ->add_option("--seconds", options.seconds,
                     "The length of each of the three timings. Default: 1")
        ->check(CLI::Range(0.001, 3600.0));
    bench->add_flag("--profile", options.profile, "Split the time by kernel");

    CLI::App* verify = add("verify", verify_command, "Check that every device gives the same bits",
                           "lockstep verify melt.yaml --stop-at 1000");
    verify
        ->add_option("deck", options.deck, "A YAML deck. Default: built-in cases with known hashes")
        ->type_name("DECK");
    add_overrides(verify);
    add_device_list(verify);
    add_stop_at(verify, "Compare only up to this step");
    add("doctor", doctor_command, "Say what each back end has and lacks, and how to mend it",
        "lockstep doctor");

    CLI::App* energy = add("energy", energy_command, "Evaluate a deck's starting structure",
                           "lockstep energy melt.yaml --backend reference");
    add_deck(energy);
    add_device(energy, {"auto", "cuda", "opencl", "cpu", "reference"});
    energy->add_option("--forces", options.forces, "Write fx fy fz, a line for each atom")
        ->type_name("FILE");

    add_deck(add("check", check_command, "Validate a deck and the files that it names",
                 "lockstep check melt.yaml"));
    add("devices", devices_command, "List the devices, and say why a back end is missing",
        "lockstep devices")
        ->add_option("--backend", options.backend, "List only this one")
        ->check(CLI::IsMember({"auto", "cuda", "opencl", "cpu"}));
  }

  /// Null if all that was asked for is help. Throws InputError.
  Command parse(int count, char** words) {
    // It holds even if the line is wrong.
    options.json = std::find(words, words + count, std::string_view("--json")) != words + count;
    try {
      app_.parse(count, words);
    } catch (const CLI::Success& done) {
      app_.exit(done);
      return nullptr;
    } catch (const CLI::ParseError& error) {
      throw InputError(fmt::format("{}\nRun with --help for more information.", error.what()));
    }
    if (command_ == nullptr) throw InputError(app_.help() + "Give a command.");
    return command_;
  }

  Options options;

 private:
  CLI::App* add(const std::string& name, Command command, const std::string& description,
                const std::string& example) {
    CLI::App* subcommand = app_.add_subcommand(name, description)->footer("Example: " + example);
    subcommand->add_flag("--json", options.json,
                         "Print one JSON document, and nothing else, on standard output");
    return subcommand->callback([this, command] { command_ = command; });
  }

  void add_deck(CLI::App* command) {
    command->add_option("deck", options.deck, "A YAML deck")->required()->type_name("DECK");
    add_overrides(command);
  }

  void add_overrides(CLI::App* command) {
    command->add_option("--set", options.overrides, "Change a key of the deck. Repeatable")
        ->type_name("PATH=VALUE")
        ->allow_extra_args(false);
  }

  void add_device(CLI::App* command, const std::vector<std::string>& backends) {
    command
        ->add_option("--backend", options.backend,
                     "Default: auto, the fastest kind of device present")
        ->check(CLI::IsMember(backends));
    add_device_details(command);
  }

  void add_device_list(CLI::App* command) {
    command
        ->add_option("--backend", options.backends,
                     "The best device of each of these. Default: all devices")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember({"auto", "cuda", "opencl", "cpu"}));
    add_device_details(command);
  }

  void add_stop_at(CLI::App* command, const std::string& description) {
    command
        ->add_option_function<std::string>(
            "--stop-at", [this](const std::string& text) { options.stop_at = parse_step(text); },
            description)
        ->type_name("STEP");
  }

  void add_device_details(CLI::App* command) {
    command
        ->add_option("--device", options.device, "An index within the back end. Default: its best")
        ->check(CLI::Range(0, 1023));
    command->add_option("--threads", options.threads, "For the CPU back end. Default: all")
        ->check(CLI::Range(1, 4096));
  }

  CLI::App app_{"Molecular dynamics with the same bits on CUDA, OpenCL and the CPU.", "lockstep"};
  Command command_ = nullptr;
};

int run_command_line(int count, char** words) {
  CommandLine line;
  Json document = Json::object();
  int status = 0;
  const auto fail = [&](int code, std::string_view message) {
    std::fflush(stdout);
    fmt::print(stderr, "{}\n", message);
    document.update({{"status", "failed"}, {"error", message}});
    status = code;
  };
  std::signal(SIGXFSZ, SIG_IGN);  // The write then fails as on a full disk.
  try {
    const Command command = line.parse(count, words);
    if (command == nullptr) return 0;
    command(line.options, document);
  } catch (const InputError& error) {
    fail(exit_bad_input, error.what());
  } catch (const InstabilityError& error) {
    fail(exit_unstable, error.what());
  } catch (const MismatchError& error) {
    fail(exit_mismatch, error.what());
  } catch (const std::bad_alloc&) {
    fail(exit_resource, "this machine ran out of memory");
  } catch (const std::exception& error) {
    fail(exit_resource, error.what());
  }
  if (line.options.json) std::fputs(json_text(document).c_str(), stdout);
  if (std::fflush(stdout) != 0 && status == 0 && errno != EPIPE)
    fail(exit_resource, "cannot write to standard output");
  return status;
}

}  // namespace
}  // namespace lockstep

// NOLINTNEXTLINE(bugprone-exception-escape): only if the error cannot be printed
int main(int count, char** words) { return lockstep::run_command_line(count, words); }
