// The registry of all that a run carries from step to step besides its atoms and its box.
#pragma once

#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/integers.hpp"
#include "core/wire.hpp"

namespace lockstep {

/// The bits of a StateKey's `traits`. Checkpoints store these numbers.
namespace state_trait {
/// Later steps depend on the array, so the state's hash covers it.
constexpr u32 hashed = 1;
/// The array goes with the atoms when two replicas exchange those.
constexpr u32 follows_atoms = 2;
/// The array's words are doubles.
constexpr u32 doubles = 4;
}  // namespace state_trait

/// Names an array of a module's state. Checkpoints, hashes and swaps need to know no more of it.
template <class Item>
struct StateKey {
  static_assert(std::is_trivially_copyable_v<Item> && sizeof(Item) % sizeof(u64) == 0);

  std::string name;
  u32 traits = 0;
};

struct StateArray {
  u32 traits = 0;
  std::vector<u64> words;

  bool operator==(const StateArray&) const = default;
  friend void carry(Wire& wire, StateArray& array) { wire(array.traits, array.words); }
};

/// Named arrays of 64-bit words. An array that is empty is not there.
class ExtendedState {
 public:
  using Array = StateArray;

  const std::map<std::string, Array>& arrays() const { return arrays_; }
  void set(const std::string& name, Array array);

  template <class Item>
  std::size_t count(const StateKey<Item>& key) const {
    return words_of(key.name).size() * sizeof(u64) / sizeof(Item);
  }

  template <class Item>
  std::vector<Item> get(const StateKey<Item>& key) const {
    std::vector<Item> items(count(key));
    copy_bytes(items.data(), words_of(key.name).data(), items.size() * sizeof(Item));
    return items;
  }

  template <class Item>
  std::optional<Item> first(const StateKey<Item>& key) const {
    if (count(key) == 0) return std::nullopt;
    Item item;
    copy_bytes(&item, words_of(key.name).data(), sizeof(Item));
    return item;
  }

  template <class Item>
  void set(const StateKey<Item>& key, const std::vector<Item>& items) {
    Array array{key.traits, std::vector<u64>(items.size() * sizeof(Item) / sizeof(u64))};
    copy_bytes(array.words.data(), items.data(), items.size() * sizeof(Item));
    set(key.name, std::move(array));
  }

  /// Appends the words of the hashed arrays, in the order of their names.
  void add_to_hash(std::vector<u64>& words) const;
  /// Swaps the arrays that follow the atoms.
  void swap_with_atoms(ExtendedState& other);

  bool operator==(const ExtendedState&) const = default;
  friend void carry(Wire& wire, ExtendedState& state) { wire(state.arrays_); }

 private:
  const std::vector<u64>& words_of(const std::string& name) const;
  static void copy_bytes(void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }

  std::map<std::string, Array> arrays_;
};

}  // namespace lockstep
