#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace lockstep {

struct Deck {
  Model model;
  std::string as_run;  ///< YAML, with defaults and overrides filled in and with absolute paths.
  std::vector<std::string> warnings;
  /// The keys that scale the system, with their values: a lattice's cells and tilt, or a file's
  /// copies.
  std::map<std::string, std::array<u32, 3>> size_keys;
};

/// Reads and checks a deck and the files that it names. Each override is a `--set`. Throws one
/// InputError with every fault that it found.
Deck read_deck(const std::filesystem::path& path, const std::vector<std::string>& overrides = {});

/// The same for a deck's text. `path` names it in messages, and its files are relative to that.
Deck parse_deck(const std::string& text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides = {});

}  // namespace lockstep
