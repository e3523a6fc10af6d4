#include "device/cuda/nvrtc.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "core/environment.hpp"
#include "device/kernel_cache.hpp"
#include "device/program_source.hpp"
#include "device/shared_library.hpp"
#include "lockstep/errors.hpp"

namespace lockstep::cuda {
namespace {

std::vector<std::string> candidates() {
  if (const auto path = environment("LOCKSTEP_NVRTC")) return {*path};
  std::vector<std::string> folders = {"", "/usr/local/cuda/lib64/"};
  if (const auto home = environment("CUDA_HOME"))
    folders.insert(folders.begin(), *home + "/lib64/");
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"})
      paths.push_back(folder + name);
  }
  return paths;
}

using SizeQuery = int (*)(void* program, std::size_t* size);
using TextQuery = int (*)(void* program, char* text);

struct Nvrtc {
  SharedLibrary library{candidates(),
                        "NVRTC (libnvrtc.so) was not found. Install the CUDA Toolkit, or set "
                        "LOCKSTEP_NVRTC to the library's path"};

  int (*version)(int* major, int* minor) = library["nvrtcVersion"];
  const char* (*error_text)(int status) = library["nvrtcGetErrorString"];
  int (*architecture_count)(int* count) = library["nvrtcGetNumSupportedArchs"];
  int (*architectures)(int* capabilities) = library["nvrtcGetSupportedArchs"];
  int (*create)(void** program, const char* source, const char* name, int headers,
                const char* const* header_texts,
                const char* const* header_names) = library["nvrtcCreateProgram"];
  int (*destroy)(void** program) = library["nvrtcDestroyProgram"];
  int (*compile)(void* program, int count,
                 const char* const* options) = library["nvrtcCompileProgram"];
  SizeQuery log_size = library["nvrtcGetProgramLogSize"];
  TextQuery log = library["nvrtcGetProgramLog"];
  SizeQuery cubin_size = library["nvrtcGetCUBINSize"];
  TextQuery cubin = library["nvrtcGetCUBIN"];
  SizeQuery ptx_size = library["nvrtcGetPTXSize"];
  TextQuery ptx = library["nvrtcGetPTX"];
};

const Nvrtc& nvrtc() {
  static const Nvrtc api;
  return api;
}

void check(int status) {
  if (status != 0) throw ResourceError(fmt::format("NVRTC failed: {}", nvrtc().error_text(status)));
}

std::string result_of(void* program, SizeQuery size_query, TextQuery text_query) {
  std::size_t size = 0;
  check(size_query(program, &size));
  std::string text(size, '\0');
  check(text_query(program, text.data()));
  return text;
}

std::vector<std::string> options_for(int capability) {
  int count = 0;
  check(nvrtc().architecture_count(&count));
  std::vector<int> known(static_cast<std::size_t>(count));
  check(nvrtc().architectures(known.data()));
  std::erase_if(known, [capability](int other) { return other > capability; });
  if (known.empty()) {
    throw ResourceError(
        fmt::format("NVRTC {} no longer compiles for compute capability {}.{}. Use an older CUDA "
                    "Toolkit, or --backend opencl",
                    nvrtc_version() / 1000, capability / 10, capability % 10));
  }
  if (capability < 60)
    throw ResourceError("CUDA needs compute capability 6.0 or later. Use --backend opencl");
  const int nearest = std::ranges::max(known);
  std::vector<std::string> options = {
      fmt::format("--gpu-architecture={}_{}", nearest == capability ? "sm" : "compute", nearest),
      "--std=c++17",
      "--fmad=false",
      "--prec-div=true",
      "--prec-sqrt=true",
      "--generate-line-info"};
  // NVRTC refuses an option that is given twice.
  std::istringstream extra(extra_options(Backend::cuda));
  for (std::string option; extra >> option;) {
    std::erase_if(options, [&](const std::string& own) {
      return own.starts_with(option.substr(0, option.find('=')) + '=');
    });
    options.push_back(option);
  }
  return options;
}

}  // namespace

int nvrtc_version() {
  int major = 0;
  int minor = 0;
  check(nvrtc().version(&major, &minor));
  return 1000 * major + 10 * minor;
}

std::string compile(const Program& program, int capability) {
  const Nvrtc& api = nvrtc();
  const std::vector<std::string> options = options_for(capability);
  std::vector<const char*> pointers(options.size());
  std::ranges::transform(options, pointers.begin(), &std::string::c_str);

  void* handle = nullptr;
  check(api.create(&handle, program_source(Backend::cuda, program).c_str(), "program.cu", 0,
                   nullptr, nullptr));
  const Handle owner(handle, [&api](void* done) { api.destroy(&done); });
  if (api.compile(handle, static_cast<int>(pointers.size()), pointers.data()) != 0) {
    throw ResourceError(fmt::format("NVRTC could not compile {}:\n{}", program.file,
                                    result_of(handle, api.log_size, api.log).c_str()));
  }
  const bool native = std::ranges::any_of(
      options, [](const std::string& option) { return option.find("=sm_") != std::string::npos; });
  return native ? result_of(handle, api.cubin_size, api.cubin)
                : result_of(handle, api.ptx_size, api.ptx);
}

std::string cached_compile(const Program& program, int capability) {
  const KernelCacheEntry entry(fmt::format("{} {}\n{}", nvrtc_version(),
                                           fmt::join(options_for(capability), " "),
                                           program_source(Backend::cuda, program)));
  if (std::optional<std::string> binary = entry.read()) return *std::move(binary);
  std::string binary = compile(program, capability);
  entry.write(binary);
  return binary;
}

}  // namespace lockstep::cuda
