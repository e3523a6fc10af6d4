#include "device/opencl/loader.hpp"

#include <fmt/format.h>

#include "lockstep/errors.hpp"

namespace lockstep::opencl {

const Loader& loader() {
  static const Loader api;
  return api;
}

void check(cl_int status, std::string_view doing) {
  if (status == CL_SUCCESS) return;
  const bool memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
  throw ResourceError(fmt::format("OpenCL failed while {}: {}error {}", doing,
                                  memory ? "out of memory, " : "", status));
}

}  // namespace lockstep::opencl
