#pragma once

#include <string>

#include "device/device.hpp"

namespace lockstep {

/// One text for a run-time compiler: the program's macros, the back end's prelude and the program's
/// file, with every `#include "..."` replaced by the embedded file.
std::string program_source(Backend backend, const Program& program);

/// What the environment adds to the options of the back end's compiler.
std::string extra_options(Backend backend);

}  // namespace lockstep
