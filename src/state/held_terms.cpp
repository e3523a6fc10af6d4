#include "state/held_terms.hpp"

#include <numeric>

#include "state/pattern_table.hpp"

namespace lockstep {
namespace {

std::vector<u32> term_patterns(u32 atoms, kernel::host::TermForm form, std::span<const u32> words,
                               const std::vector<u32>& starts) {
  const auto record = [&](u32 number) {
    return words.subspan(u64{number} * form.words, form.words);
  };
  std::vector<std::array<u32, 2>> mentions;  // An id and a record.
  for (u32 number = 0; number < starts.back(); ++number) {
    const std::span ids = record(number).first(form.deciding);
    for (auto id = ids.begin(); id != ids.end(); ++id) {
      if (std::find(ids.begin(), id, *id) == id) mentions.push_back({*id, number});
    }
  }
  std::ranges::sort(mentions);
  auto next = mentions.begin();
  return pattern_table(atoms, [&](u32 id, std::vector<u32>& pattern) {
    u32 terms = 0;
    for (; next != mentions.end() && (*next)[0] == id; ++next, ++terms) {
      const u32 number = (*next)[1];
      pattern.push_back(
          static_cast<u32>(std::ranges::upper_bound(starts, number) - starts.begin() - 1));
      for (u32 word = 0; word < form.words; ++word)
        pattern.push_back(record(number)[word] - (word < form.ids ? id : 0));
    }
    return terms;
  });
}

}  // namespace

TermPatterns::TermPatterns(const DeviceState& state, kernel::host::TermForm form,
                           std::span<const u32> words, const std::vector<u32>& starts)
    : state_(state),
      form_(form),
      kinds_(state.domain.from_first([&] { return static_cast<u32>(starts.size() - 1); })),
      patterns_(uploaded(state.device, state.domain.from_first([&] {
        return term_patterns(state.system_atoms, form, words, starts);
      }))) {}

std::vector<u32> TermPatterns::list(RawBuffer& records) {
  const auto launch = [&](bool writing) {
    list_(items_, 1, items_, owned_, patterns_, form_, places_, writing, AsWords{records});
  };
  owned_.clear();
  mark_(state_.atoms, 1, state_.replicas, state_.references, state_.now.fine_positions, owned_);
  places_.clear();
  launch(false);
  std::vector<u32> places = places_.download();
  const u32 count = std::reduce(places.begin(), places.end());
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0u);
  places_.upload(places);
  if (records.size() < count) records.reallocate(count + count / 8);
  launch(true);
  std::vector<u32> starts(kinds_ + 1, count);
  for (u32 kind = 0; kind < kinds_; ++kind) starts[kind] = places[u64{kind} * items_];
  return starts;
}

}  // namespace lockstep
