#include "dynamics/constraints/network_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

using kernel::host::Span;

/// A symbolic Cholesky factorisation. Constraints have their numbers in the group.
struct Elimination {
  std::vector<std::vector<u32>> levels;
  /// For each constraint, those that it is still coupled to when its turn comes.
  std::vector<std::set<u32>> later;
};

/// Each level takes constraints that are not coupled to each other, those with the fewest couplings
/// first. A chain or a tree then needs a number of levels that grows as the logarithm of its size.
Elimination eliminate(std::vector<std::set<u32>> coupled, u32 first_id) {
  constexpr std::size_t slack = 4;  // More couplings than the fewest make fill, and save levels.
  const u64 most_products = 100000 + 2000 * u64{coupled.size()};
  Elimination result;
  std::vector<u32> left(coupled.size());
  std::iota(left.begin(), left.end(), 0);
  std::vector<std::size_t> blocked_in(coupled.size());
  for (u64 products = 0; !left.empty();) {
    std::ranges::sort(left, {}, [&](u32 k) { return std::pair(coupled[k].size(), k); });
    const std::size_t most = coupled[left[0]].size() + slack;
    std::vector<u32>& level = result.levels.emplace_back();
    std::vector<u32> rest;
    for (const u32 k : left) {
      const bool taken = blocked_in[k] < result.levels.size() && coupled[k].size() <= most;
      (taken ? level : rest).push_back(k);
      if (!taken) continue;
      products += coupled[k].size() * coupled[k].size() / 2;
      if (products > most_products)
        throw InputError(fmt::format(
            "the constraints at atom {} form too dense a mesh to solve. Make some of them bonds",
            first_id + 1));
      for (const u32 other : coupled[k]) {
        blocked_in[other] = result.levels.size();
        coupled[other].insert(coupled[k].begin(), coupled[k].end());
        coupled[other].erase(other);
        coupled[other].erase(k);
      }
    }
    left = std::move(rest);
  }
  result.later = std::move(coupled);
  return result;
}

template <class T>
u32 size_of(const std::vector<T>& table) {
  return static_cast<u32>(table.size());
}

Span appended(std::vector<u32>& lists, const std::vector<u32>& words) {
  lists.insert(lists.end(), words.begin(), words.end());
  return {size_of(lists) - size_of(words), size_of(lists)};
}

/// Says which atom the entry's two constraints share.
void find_shared_atom(kernel::host::FactorEntry& entry, const kernel::host::NetworkConstraint& one,
                      const kernel::host::NetworkConstraint& other) {
  entry.shared = one.head == other.head || one.head == other.tail   ? one.head
                 : one.tail == other.head || one.tail == other.tail ? one.tail
                                                                    : NEVER;
  entry.sign = one.head == other.head || one.tail == other.tail ? 1 : -1;
}

/// Lists each row of the last network's factor, and the products that each entry takes off.
void list_sums(NetworkTables& tables, Span own) {
  const u32 first_entry = tables.constraints[own.first].column.first;
  std::vector<std::vector<u32>> rows(own.end - own.first),
      products(tables.entries.size() - first_entry);
  for (u32 k = own.first; k < own.end; ++k) {
    const Span column = tables.constraints[k].column;
    for (u32 upper = column.first + 1; upper < column.end; ++upper) {
      const u32 j = tables.entries[upper].row;
      find_shared_atom(tables.entries[upper], tables.constraints[j], tables.constraints[k]);
      rows[j - own.first].insert(rows[j - own.first].end(), {upper, k});
      // Column j has an entry in every row below it that this column has.
      for (u32 lower = upper, target = tables.constraints[j].column.first; lower < column.end;
           ++lower) {
        while (tables.entries[target].row != tables.entries[lower].row) ++target;
        std::vector<u32>& list = products[target - first_entry];
        list.insert(list.end(), {lower, upper, column.first});
      }
    }
  }
  for (u32 k = own.first; k < own.end; ++k)
    tables.constraints[k].row = appended(tables.lists, rows[k - own.first]);
  for (u32 n = 0; n < products.size(); ++n)
    tables.entries[first_entry + n].products = appended(tables.lists, products[n]);
}

}  // namespace

void NetworkTables::add(const RigidGroup& group) {
  const u32 count = size_of(group.lengths);
  std::vector<Link> ends(count);  // By the atoms' places in the group.
  std::vector<std::vector<u32>> meeting(group.atoms.size());
  for (u32 k = 0; k < count; ++k) {
    for (std::size_t end = 0; end < 2; ++end) {
      ends[k][end] = static_cast<u32>(std::ranges::lower_bound(group.atoms, group.links[k][end]) -
                                      group.atoms.begin());
      meeting[ends[k][end]].push_back(k);
    }
  }
  std::vector<std::set<u32>> coupled(count);
  for (u32 k = 0; k < count; ++k) {
    for (const u32 atom : ends[k]) coupled[k].insert(meeting[atom].begin(), meeting[atom].end());
    coupled[k].erase(k);
  }
  const Elimination order = eliminate(std::move(coupled), group.atoms[0]);

  const kernel::host::Network network = networks.emplace_back(
      kernel::host::Network{{size_of(atoms), size_of(atoms) + size_of(group.atoms)},
                            {size_of(constraints), size_of(constraints) + count},
                            {size_of(levels), size_of(levels) + size_of(order.levels)}});
  std::vector<u32> place(count);
  u32 next = network.constraints.first;
  for (const std::vector<u32>& level : order.levels) {
    for (const u32 k : level) place[k] = next++;
  }
  for (const std::vector<u32>& level : order.levels) {
    const u32 first_entry = size_of(entries);
    for (const u32 k : level) {
      std::set<u32> rows = {place[k]};
      for (const u32 other : order.later[k]) rows.insert(place[other]);
      constraints.push_back({network.atoms.first + ends[k][0],
                             network.atoms.first + ends[k][1],
                             static_cast<float>(group.lengths[k] * group.lengths[k]),
                             {size_of(entries), size_of(entries) + static_cast<u32>(rows.size())}});
      for (const u32 row : rows) entries.push_back({row, place[k], NEVER});
    }
    levels.push_back(
        {{place[level.front()], place[level.back()] + 1}, {first_entry, size_of(entries)}});
  }
  for (u32 atom = 0; atom < meeting.size(); ++atom) {
    for (u32& k : meeting[atom]) k = 2 * place[k] + u32{ends[k][1] == atom};
    atoms.push_back({group.atoms[atom], appended(lists, meeting[atom])});
  }
  list_sums(*this, network.constraints);
}

}  // namespace lockstep
