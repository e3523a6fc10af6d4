#pragma once

#include "app/run_parts.hpp"

namespace lockstep {

struct Effort {
  double atom_steps = 0;
  double seconds = 0;  ///< Of the stepping, with its output.
};

/// Takes some runs that can share launches as far as the job allows. One that blows up is left
/// behind. `show` is told which part of the steps is done.
Effort run_together(const Job& job, const Sweep& sweep, std::span<const std::size_t> runs,
                    Device& device, const std::function<void(double)>& show);

}  // namespace lockstep
