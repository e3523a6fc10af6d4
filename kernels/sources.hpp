// The sources that GPUs compile at run time, embedded in the binary.
#pragma once

#include <map>
#include <string_view>

namespace lockstep::kernel {

/// By path within kernels/.
const std::map<std::string_view, std::string_view>& embedded_sources();

}  // namespace lockstep::kernel
