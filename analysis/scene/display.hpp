// The X display that VTK draws on.
#pragma once

#include "cli/child.hpp"

namespace lockstep {

/// Throws ResourceError unless DISPLAY names one that has OpenGL.
void require_display();

/// Makes DISPLAY name one that can render, for as long as this lives. That is the user's if it is
/// on this machine. Otherwise it is an Xvfb that only this process may use. Throws ResourceError.
class RenderingDisplay {
 public:
  RenderingDisplay();

 private:
  std::optional<Child> server_;
};

}  // namespace lockstep
