#pragma once

#include "source/run_set.hpp"

namespace lockstep {

/// Returns the rows of a window as GROMACS's dhdl.xvg has them, in kJ/mol and ps. Throws
/// InputError.
std::string dhdl_text(const RecordedRun& run, const FrameChoice& choice);

}  // namespace lockstep
