#pragma once

#include "state/device_state.hpp"

namespace lockstep {
namespace kernel::host {
#include "parallel/held_terms.h"
}  // namespace kernel::host

inline Program held_terms_program() { return {"parallel/held_terms.h", {}}; }

/// Finds the terms of one rank's atoms, from the patterns of kernels/parallel/held_terms.h.
class TermPatterns {
 public:
  /// Only the first rank's `words` and `starts` count. They are as HeldTerms::assign takes them.
  TermPatterns(const DeviceState& state, kernel::host::TermForm form, std::span<const u32> words,
               const std::vector<u32>& starts);

  /// Grows `records` and fills it in the order of the ids. Returns where each kind begins, and then
  /// where they end. It waits for the device.
  std::vector<u32> list(RawBuffer& records);

 private:
  const DeviceState& state_;
  kernel::host::TermForm form_;
  u32 items_ = divide_up(state_.system_atoms, 32 * HELD_WORDS);
  u32 kinds_;
  Buffer<u32> patterns_;
  Buffer<u32> places_{state_.device, u64{items_} * kinds_};
  Buffer<u32> owned_{state_.device, u64{items_} * HELD_WORDS};
  Kernel<decltype(kernel::host::mark_owned_atoms)> mark_{state_.device, held_terms_program(),
                                                         "mark_owned_atoms"};
  Kernel<decltype(kernel::host::list_held_terms)> list_{state_.device, held_terms_program(),
                                                        "list_held_terms"};
};

/// The records of bonded terms, constraints or virtual sites on a device. One rank holds them all.
/// Each of several holds those of its own atoms.
template <class Record>
class HeldTerms {
 public:
  /// A record begins with so many `ids`. A rank holds it if it owns one of the first `deciding`.
  HeldTerms(const DeviceState& state, u32 ids, u32 deciding)
      : state_(state), form_{sizeof(Record) / sizeof(u32), ids, deciding} {}

  /// The records are sorted into kinds, which begin at `starts`. The last start is their end. All
  /// ranks call this together, and only what the first one gives counts.
  void assign(const std::vector<Record>& records, const std::vector<u32>& starts) {
    if (state_.domain.split()) {
      const std::span words(reinterpret_cast<const u32*>(records.data()),
                            records.size() * form_.words);
      patterns_.emplace(state_, form_, words, starts);
    } else {
      records_.assign(records);
      starts_ = starts;
    }
  }

  /// Must follow each build of the lists.
  void follow_search() {
    if (patterns_) starts_ = patterns_->list(records_);
  }

  const Buffer<Record>& records() const { return records_; }
  /// Where each kind begins among those, and then where they end.
  const std::vector<u32>& starts() const { return starts_; }
  u32 count() const { return starts_.back(); }

 private:
  const DeviceState& state_;
  kernel::host::TermForm form_;
  std::optional<TermPatterns> patterns_;
  Buffer<Record> records_{state_.device, 0};
  std::vector<u32> starts_ = {0};
};

/// Sorts records by `kind_of`, which is below `kinds`. Returns their starts.
template <class Record, class KindOf>
std::vector<u32> sort_into_kinds(std::vector<Record>& records, u32 kinds, KindOf kind_of) {
  std::ranges::stable_sort(records, {}, kind_of);
  std::vector<u32> starts;
  for (u32 kind = 0; kind <= kinds; ++kind)
    starts.push_back(
        static_cast<u32>(std::ranges::lower_bound(records, kind, {}, kind_of) - records.begin()));
  return starts;
}

}  // namespace lockstep
