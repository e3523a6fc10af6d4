// The keys `sweep`, `replicas` and `exchange`, and the methods that make many runs of one deck:
// `alchemy`, `elastic` and `neb`.
#pragma once

#include "deck/deck.hpp"
#include "schema/node.hpp"

namespace lockstep {

class Sweep {
 public:
  /// Empty if the deck has none of those keys. It has had its `overrides`. Throws InputError.
  static std::optional<Sweep> of(const Node& deck, const std::filesystem::path& path,
                                 const std::vector<std::string>& overrides);

  std::size_t size() const { return runs_.size(); }
  /// That of a run's folder.
  static std::string name_of(std::size_t run);
  /// The first path of each swept key.
  const std::vector<std::string>& columns() const { return columns_; }
  /// As the deck has them, for each column. One that the run's grid lacks is empty.
  std::vector<std::string> values_of(std::size_t run) const;
  u64 seed_of(std::size_t run) const;
  const std::optional<ReplicaIndex>& replica_index_of(std::size_t run) const {
    return runs_[run].replica_index;
  }
  bool exchanges() const { return exchange_.has_value(); }
  /// The deck with its overrides.
  const std::string& text() const { return text_; }

  /// Throws InputError, which names the run.
  Deck read(std::size_t run, DeckContext context = {}) const;

 private:
  struct Run {
    std::size_t grid;
    std::vector<std::size_t> picks;  ///< Of a value for each of the grid's keys.
    u64 replica;
    std::optional<ReplicaIndex> replica_index;
  };

  Sweep(Node deck, std::filesystem::path path);
  void add_runs(std::size_t grid, u64 replicas);
  Node deck_of(std::size_t run) const;
  /// True if an earlier run differs from it only in the seed, and it is the first such.
  bool is_second_sample(std::size_t run) const;
  Ladder ladder_of(std::size_t run, const Node& deck, const Node& section) const;

  std::filesystem::path path_;
  std::string text_;
  Node common_;  ///< Without the three keys.
  std::vector<Node> grids_;
  std::optional<Node> exchange_;
  std::vector<std::string> columns_;
  std::vector<Run> runs_;
  u32 ladders_ = 0;
  bool walkers_ = false;  ///< The replicas of each combination then make up a ladder.
  bool band_ = false;     ///< The images of each combination then do.
};

}  // namespace lockstep
