#pragma once

#include <string>

#include "device/device.hpp"

namespace lockstep {

/// One text for a run-time compiler: the program's macros, the back end's prelude and the program's
/// file, with every `#include "..."` replaced by the embedded file.
std::string program_source(Backend backend, const Program& program);

}  // namespace lockstep
