#pragma once

#include "plot/color.hpp"

namespace lockstep {

/// One of the classes into which an analysis sorts atoms.
struct Category {
  const char* name;   ///< Options and columns use the name.
  const char* label;  ///< Legends use the label.
  Color color;
};

}  // namespace lockstep
