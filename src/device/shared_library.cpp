#include "device/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "lockstep/errors.hpp"

namespace lockstep {

SharedLibrary::SharedLibrary(const std::vector<std::string>& candidates,
                             const std::string& if_missing) {
  std::string cause;
  for (const std::string& candidate : candidates) {
    handle_ = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL);
    name_ = candidate;
    if (handle_ != nullptr) return;
    // That a candidate is absent says nothing new. That it needs what is absent does.
    if (const std::string error = dlerror(); !error.starts_with(candidate + ": cannot open"))
      cause = fmt::format(" ({})", error);
  }
  throw ResourceError(if_missing + cause);
}

SharedLibrary::Symbol SharedLibrary::operator[](const char* symbol) const {
  void* address = dlsym(handle_, symbol);
  if (address == nullptr)
    throw ResourceError(fmt::format("{} is too old: it lacks {}", name_, symbol));
  return {address};
}

}  // namespace lockstep
