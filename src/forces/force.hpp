#pragma once

#include <span>
#include <vector>

#include "forces/launch.hpp"
#include "neighbor/lists.hpp"
#include "state/tally.hpp"

namespace lockstep {

class ExtraCharges;

/// What a force is made with.
struct ForceContext {
  DeviceState& state;
  const Buffer<i64>& stripes;  ///< Kernels add to their totals here.
  const Potential& potential;
  kernel::ForcePass pass;  ///< It has the entry's index and the places of its totals.
  /// This entry of each replica. They may differ only in values that the force takes by replica.
  std::vector<std::shared_ptr<const Potential>> by_replica;

  template <class Kind>
  const Kind& of_replica(u32 replica) const {
    return dynamic_cast<const Kind&>(*by_replica[replica]);
  }

  /// Declares an array that the force's kernels change, with `count` items for each replica.
  template <class Item>
  const Buffer<Item>& memory(const std::string& name, std::size_t count,
                             u32 traits = state_trait::hashed) const {
    return state.arrays.declare(
        StateKey<Item>{"force" + std::to_string(pass.entry) + '_' + name, traits}, count);
  }
};

/// One entry of the force field on a device. It lives as long as the run, while lists come and go.
/// Its constructor declares its memory and its faults.
class Force {
 public:
  explicit Force(const ForceContext& context) : context_(context), state_(context.state) {}
  virtual ~Force() = default;

  const ForceContext& context() const { return context_; }

  virtual ListNeed needs() const { return ListNeed::none; }
  /// Its atoms in threes, if its kernels can take a list of those in the place of one of pairs.
  virtual Triples* triples() { return nullptr; }
  /// The charges that it needs on the mesh of another force, if it has any.
  virtual ExtraCharges* extra_charges() const { return nullptr; }

  /// Is offered the other forces of a stage, and returns those whose work its own kernels will do.
  virtual std::vector<const Force*> absorb(std::span<const Force* const> /*others*/) { return {}; }
  /// Returns its launches for these lists, in order. They serve until the next call, and the lists
  /// live as long.
  virtual std::vector<Launch> bind(const Lists& lists) = 0;

  /// Before a batch that begins at `step`, sends what changes in the next `steps`. Returns how many
  /// of those it had room for, which is at least one if any.
  virtual u32 prepare(const Stage& /*stage*/, u64 /*step*/, u32 steps) { return steps; }
  /// Queues what must follow each build of the lists.
  virtual void follow_search(u32 /*elapsed*/) {}
  /// Makes room, if the flags say that its kernels lacked any.
  virtual void grow(const kernel::Flags& /*flags*/) {}

 protected:
  ForceContext context_;
  DeviceState& state_;
};

}  // namespace lockstep
