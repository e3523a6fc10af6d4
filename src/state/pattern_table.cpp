#include "state/pattern_table.hpp"

#include <map>

namespace lockstep {

std::vector<u32> pattern_table(u32 atoms, const PatternOf& pattern_of) {
  std::vector<u32> table(atoms), pattern;
  std::map<std::vector<u32>, u32> known;
  for (u32 id = 0; id < atoms; ++id) {
    pattern = {0};
    const u32 items = pattern_of(id, pattern);
    pattern[0] = items;
    const auto [place, is_new] = known.try_emplace(pattern, static_cast<u32>(table.size()));
    if (is_new) table.insert(table.end(), pattern.begin(), pattern.end());
    table[id] = place->second;
  }
  return table;
}

}  // namespace lockstep
