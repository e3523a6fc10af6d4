#pragma once

#include <optional>

#include "forces/force.hpp"
#include "neighbor/triples/triples.hpp"

namespace lockstep {

/// `entry_kinds` are those of the list.
Program triple_program(kernel::PairForm form, u32 group_size, u32 entry_kinds,
                       kernel::host::TripleTally tally, const kernel::Screening& screening);

/// The pairs of charges and their Lennard-Jones terms, over a list of triples.
class TripleLoop {
 public:
  /// True if the system has molecules, and the run needs nothing that only other lists give.
  static bool suits(const DeviceState& state);

  /// `rows` begins with a row for each pair of species.
  TripleLoop(const ForceContext& context, const std::vector<kernel::PairRow>& rows);

  Triples& triples() { return triples_; }

  /// Takes up other rows, if the same species have a Lennard-Jones term in them.
  bool adopt(const std::vector<kernel::PairRow>& rows);

  /// The table has the rows, and must outlive the launch. An earlier one must store the forces.
  Launch bind(const TripleList& list, const kernel::ForcePass& own,
              const Buffer<kernel::PairRow>& table, const kernel::Screening& screening);

 private:
  DeviceState& state_;
  const Buffer<i64>& stripes_;
  std::vector<bool> has_lennard_jones_;  ///< By species.
  Triples triples_;
  kernel::PairRow common_{};
  Buffer<kernel::host::LennardJonesPair> pairs_{state_.device, 0};
  Buffer<i64> shares_{state_.device, 2 * state_.references.size()};
};

}  // namespace lockstep
