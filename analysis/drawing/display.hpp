// The X display that VTK draws on.
#pragma once

#include "cli/child.hpp"

namespace lockstep {

/// Throws ResourceError unless DISPLAY names a display that has OpenGL.
void require_display();

/// Makes DISPLAY name a display that can render, for as long as this object lives. That is the
/// user's display if it is on this machine, and otherwise an Xvfb that only this process may use.
/// Throws ResourceError.
class RenderingDisplay {
 public:
  RenderingDisplay();

 private:
  std::optional<Child> server_;
};

}  // namespace lockstep
