#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "lockstep/external.hpp"
#include "model/build/room.hpp"
#include "model/model.hpp"

namespace lockstep {

struct Node;

struct Deck {
  Model model;
  std::string as_run;  ///< YAML, with defaults and overrides filled in and with absolute paths.
  std::vector<std::string> warnings;
  /// The keys that scale the system, with their values: a lattice's cells and tilt, or a file's
  /// copies.
  std::map<std::string, std::array<u32, 3>> size_keys;
  std::vector<std::filesystem::path> files;  ///< That it names.
  /// All that it says of its forces and their kernels. Decks that agree in it have one force field.
  std::string forces;
  bool charmm = false;  ///< True if its topology is of one of CHARMM's force fields.
  SystemSize size;      ///< As the context was told it.
  u64 files_hash = 0;   ///< Of the files of its potentials.
};

/// The deck of a run that is to be resumed.
struct EarlierDeck {
  std::string text;
  std::string source;  ///< Names it in messages.
  /// How far the run got. With none, no stage may get shorter.
  std::optional<u64> step;
  /// If it got past step 0: its state and its mixed seed, which stand in for the deck's system.
  const System* system = nullptr;
  u64 seed = 0;
  /// Whether a last stage that ends before `step` is made to reach it.
  bool lengthens = false;
};

/// What a run of a sweep with `exchange` knows of the others.
struct Ladder {
  ReplicaIndex replica_index;
  std::size_t rungs;
  const Node* section;
  std::vector<std::string> stages;  ///< The indices of those whose temperatures differ.
  bool hamiltonian = false;         ///< True if their windows or their biases differ instead.
};

struct DeckContext {
  /// The deck must have its physics, and takes over its default periods.
  std::optional<EarlierDeck> earlier;
  /// Is told how many atoms there will be, and how many lie within the cutoff of each, before they
  /// take any memory. It may throw.
  std::function<void(const SystemSize&)> admit;
  std::optional<Ladder> ladder;
  /// Its place among the replicas that share their hills of metadynamics.
  std::optional<ReplicaIndex> walker;
  /// A deck with alchemy is read as this window alone, unless it names one.
  std::optional<u32> window;
  /// Lets the box be too small for the cutoff. Such a model is only to be looked at.
  bool any_box = false;
  /// True for a run of a sweep that release 0.1.0 began, even if this run has yet to begin.
  bool first_release_sweep = false;
  std::map<std::string, Calculator> calculators;  ///< That the calling program has, by name.
};

/// Whether a text begins as `as_run` does.
bool is_as_run(std::string_view text);

/// Has `as_run` say that the deck alone does not repeat its run. A resume keeps that.
void mark_edited(Deck& deck);

/// Throws InputError for a file that is not text, or is too large.
std::string read_deck_text(const std::filesystem::path& path);

/// The YAML of a deck, with each override applied as a `--set`. Throws InputError.
Node parse_deck_text(const std::string& text, const std::string& source,
                     const std::vector<std::string>& overrides);

/// Reads and checks a deck and the files that it names. Each override is a `--set`. Throws one
/// InputError with every fault that it found. Of a sweep, it gives the first run and a warning.
Deck read_deck(const std::filesystem::path& path, const std::vector<std::string>& overrides = {},
               const DeckContext& context = {});

/// The same for a deck's text. `path` names it in messages, and its files are relative to that.
/// With no path, they are relative to the current folder, and messages have no lines.
Deck parse_deck(const std::string& text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides = {}, const DeckContext& context = {});

/// The same for one run's YAML.
Deck build_deck(Node deck, const std::filesystem::path& path, const DeckContext& context);

}  // namespace lockstep
