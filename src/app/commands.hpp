#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/program.hpp"
#include "deck/deck.hpp"
#include "device/registry.hpp"

namespace lockstep {

/// The options of the command line. Each command uses some of them.
struct Options {
  std::string deck;
  std::vector<std::string> inputs;  ///< These are another program's files.
  std::vector<std::string> overrides;
  std::string backend = "auto";
  std::optional<int> device;
  int threads = 0;
  bool json = false;
  std::string output;
  bool overwrite = false;
  bool resume = false;
  u64 stop_at = most_steps;
  std::optional<double> max_seconds;
  std::string forces;
  std::optional<u32> window;
  bool profile = false;
  bool portable = false;
  std::vector<std::string> backends;
  std::vector<double> sizes;
  std::string files;  ///< This folder holds the files that a benchmark's case names.
  u32 replicas = 1;
  double seconds = 1;
  std::string plot;
  bool markdown = false;

  DeviceRequest device_request() const;
  /// Returns a request for each of `backends`, or one for "auto" if none is listed.
  std::vector<DeviceRequest> device_requests() const;
  /// Returns the best device of each of `backends`, or else every device.
  std::vector<DeviceRequest> listed_devices() const;
  /// Reads the deck, and prints its warnings.
  Deck read_deck(const DeckContext& context = {}) const;
};

// Each command prints for people unless `json` is set, and fills in the document that --json
// prints. A command that fails throws, and leaves in the document what it knew by then.
void run_command(const Options& options, Json& document);
void energy_command(const Options& options, Json& document);
void check_command(const Options& options, Json& document);
void bench_command(const Options& options, Json& document);
void verify_command(const Options& options, Json& document);
void doctor_command(const Options& options, Json& document);
void devices_command(const Options& options, Json& document);
void import_command(const Options& options, Json& document);
void init_command(const Options& options, Json& document);
void schema_command(const Options& options, Json& document);
void completion_command(const Options& options, Json& document);

}  // namespace lockstep
