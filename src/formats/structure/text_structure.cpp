#include "formats/structure/text_structure.hpp"

#include <algorithm>
#include <numeric>

namespace lockstep {

std::optional<i64> TextStructure::sort_by_id() {
  std::vector<i64>& ids = system.origin.ids;
  if (std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end()) return std::nullopt;
  std::vector<u32> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  const auto id_of = [&](u32 index) { return ids[index]; };
  std::ranges::sort(order, {}, id_of);
  if (const auto twice = std::ranges::adjacent_find(order, {}, id_of); twice != order.end())
    return ids[*twice];
  const auto reorder = [&](auto&... lists) {
    const auto one = [&](auto& list) {
      const auto before = list;
      for (std::size_t n = 0; n < before.size(); ++n) list[n] = before[order[n]];
    };
    (one(lists), ...);
  };
  reorder(system.atoms, ids, momenta, charges, labels, forces, energies);
  return std::nullopt;
}

}  // namespace lockstep
