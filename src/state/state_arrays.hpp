#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>

#include "device/buffer.hpp"
#include "model/system.hpp"

namespace lockstep {

/// The arrays of the extended state that kernels change. A module declares one, and needs no more
/// code for it: it is in each snapshot, and goes to and from the host with the atoms. There it is
/// checkpointed, hashed and swapped as its key says. Every rank holds all of each array, so all
/// ranks must change it alike.
class StateArrays {
 public:
  StateArrays(Device& device, u32 replicas) : device_(device), replicas_(replicas) {}

  /// Gives each replica `count` items, one replica after another. They are zeros in a new run.
  /// Arrays must be declared before the first upload. One name has one array.
  template <class Item>
  const Buffer<Item>& declare(const StateKey<Item>& key, std::size_t count) {
    if (const auto known = std::ranges::find(arrays_, key.name, &Array::name);
        known != arrays_.end())
      return static_cast<const Buffer<Item>&>(*known->values);
    auto values = std::make_shared<Buffer<Item>>(device_, count * replicas_);
    arrays_.push_back({key.name, key.traits, values, Buffer<Item>(device_, values->size())});
    return *values;
  }

  /// Each takes a system for every replica.
  void upload(std::span<const System> systems);
  void download(std::span<System> systems) const;

  void take_snapshot();
  void restore_snapshot();

 private:
  struct Array {
    std::string name;
    u32 traits;
    std::shared_ptr<RawBuffer> values;
    RawBuffer snapshot;
  };

  Device& device_;
  u32 replicas_;
  std::vector<Array> arrays_;
};

}  // namespace lockstep
