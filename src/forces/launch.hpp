#pragma once

#include <functional>
#include <optional>

#include "cpu/language.hpp"
#include "device/buffer.hpp"

namespace lockstep {

/// One piece of work towards the forces of a step. A force says here what the work reads and
/// leaves, and the ForcePlan sees to its place, the halo exchange and the fusion with the
/// integrator.
struct Launch {
  enum class Output {
    /// It leaves the atoms' forces alone.
    none,
    /// It ends with apply_force for every atom. That stores the force or adds to it, checks the
    /// age of the list, and can move the atom.
    finalizes,
    /// It adds to the stored forces of some atoms.
    adds,
    /// The same by atomic additions, and with no tally it does nothing else. It then gets
    /// BESIDE_LAST if it follows one like it.
    adds_atomically,
    /// It moves the finished forces between atoms.
    redistributes
  };

  enum class Input {
    ghosts,
    /// It reads ghosts only with BORDER_TILES among its actions, and none with INNER_TILES.
    ghosts_at_borders,
    own_atoms
  };

  enum class Queue {
    main,
    aside,       ///< It may run beside the launches that follow.
    after_aside  ///< It needs the results of such work, and may follow any other launch.
  };

  /// Queues the kernels. The plan has given `pass` its actions and its time.
  std::function<void(const kernel::ForcePass& pass)> queue;
  kernel::ForcePass pass{};
  Output output = Output::none;
  Input input = Input::ghosts;
  Queue order = Queue::main;

  /// Some launches that can move the atoms can take several steps at once.
  struct Steps {
    /// True if they can with the list as it is now.
    std::function<bool()> possible;
    /// The pass is that of the first step. The positions change their array at each.
    std::function<void(const kernel::ForcePass& pass, u32 steps)> queue;
  };
  std::optional<Steps> steps;

  /// A many-body force has this. It queues a pass that adds to the heat flux what the atoms' own
  /// virials leave out.
  std::function<void(const kernel::ForcePass& pass)> sum_heat_flux;

  // The rest matters only where ranks share the box.
  /// Afterwards, each ghost gets its owner's element of this array by slot.
  const RawBuffer* forwards = nullptr;
  /// Afterwards, each ghost's element of this array by slot is added to its owner's.
  const RawBuffer* sums_back = nullptr;
  /// Afterwards, this array of integers is added up over all ranks.
  const RawBuffer* sums = nullptr;
};

}  // namespace lockstep
