#pragma once

#include <filesystem>
#include <functional>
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
  /// The files that it names, and hashes of what was read from them, by key.
  std::map<std::string, std::filesystem::path> files;
  std::map<std::string, u64> file_hashes;
};

/// The deck of a run that is to be resumed.
struct EarlierDeck {
  std::string text;
  std::string source;  ///< Names it in messages.
  /// How far the run got. With none, no stage may get shorter.
  std::optional<u64> step;
  std::map<std::string, u64> file_hashes;  ///< Those that are known.
};

struct DeckContext {
  /// The deck must have its physics, and takes over its default periods.
  std::optional<EarlierDeck> earlier;
  /// Is told how many atoms there will be, and how many lie within the cutoff of each, before they
  /// take any memory. It may throw.
  std::function<void(double atoms, double neighbors)> admit;
};

/// Throws InputError for a file that is not text, or is too large.
std::string read_deck_text(const std::filesystem::path& path);

/// Reads and checks a deck and the files that it names. Each override is a `--set`. Throws one
/// InputError with every fault that it found.
Deck read_deck(const std::filesystem::path& path, const std::vector<std::string>& overrides = {},
               const DeckContext& context = {});

/// The same for a deck's text. `path` names it in messages, and its files are relative to that.
Deck parse_deck(const std::string& text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides = {}, const DeckContext& context = {});

}  // namespace lockstep
