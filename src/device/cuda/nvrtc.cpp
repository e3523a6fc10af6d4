#include "device/cuda/nvrtc.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <mutex>
#include <set>
#include <sstream>
#include <vector>

#include "core/environment.hpp"
#include "core/signals.hpp"
#include "device/cuda/driver.hpp"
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
  // Toolkits that are installed side by side have names such as cuda-12.4.
  std::set<std::string, std::greater<>> toolkits;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator("/usr/local", absent)) {
    if (entry.path().filename().string().starts_with("cuda-"))
      toolkits.insert(entry.path() / "lib64/");
  }
  folders.insert(folders.end(), toolkits.begin(), toolkits.end());
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"})
      paths.push_back(folder + name);
  }
  return paths;
}

using SizeQuery = int (*)(void* program, std::size_t* size);
using TextQuery = int (*)(void* program, char* text);

constexpr const char* nvrtc_missing =
    "NVRTC (libnvrtc.so) was not found. Install the CUDA Toolkit, or set LOCKSTEP_NVRTC to the "
    "library's path";

struct Nvrtc {
  SharedLibrary library;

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

void check(const Nvrtc& api, int status) {
  if (status != 0) throw ResourceError(fmt::format("NVRTC failed: {}", api.error_text(status)));
}

int version_of(const Nvrtc& api) {
  int major = 0;
  int minor = 0;
  check(api, api.version(&major, &minor));
  return 1000 * major + 10 * minor;
}

/// Gives the capabilities that it compiles for, up to this one.
std::vector<int> capabilities_of(const Nvrtc& api, int capability) {
  int count = 0;
  check(api, api.architecture_count(&count));
  std::vector<int> known(static_cast<std::size_t>(count));
  check(api, api.architectures(known.data()));
  std::erase_if(known, [capability](int other) { return other > capability; });
  return known;
}

/// The compilers that are installed. Each is opened only if those before it do not suit.
class Compilers {
 public:
  const Nvrtc& choose(Target target) {
    const std::scoped_lock lock(mutex_);
    const Nvrtc* runnable = nullptr;
    for (std::size_t i = 0; i < opened_.size() || open_next(); ++i) {
      const Nvrtc& api = opened_[i];
      if (!driver_runs(target.driver_version, version_of(api))) continue;
      if (!capabilities_of(api, target.capability).empty()) return api;
      if (runnable == nullptr) runnable = &api;
    }
    if (opened_.empty()) throw ResourceError(why_none_);
    return runnable != nullptr ? *runnable : opened_.front();
  }

 private:
  bool open_next() {
    while (tried_ < paths_.size()) {
      try {
        opened_.push_back({SharedLibrary({paths_[tried_++]}, nvrtc_missing)});
        return true;
      } catch (const ResourceError& error) {
        if (why_none_ == nvrtc_missing) why_none_ = error.what();
      }
    }
    return false;
  }

  std::mutex mutex_;
  std::vector<std::string> paths_ = candidates();
  std::size_t tried_ = 0;
  std::deque<Nvrtc> opened_;
  std::string why_none_ = nvrtc_missing;
};

const Nvrtc& nvrtc(Target target) {
  static Compilers compilers;
  return compilers.choose(target);
}

std::string result_of(const Nvrtc& api, void* program, SizeQuery size_query, TextQuery text_query) {
  std::size_t size = 0;
  check(api, size_query(program, &size));
  std::string text(size, '\0');
  check(api, text_query(program, text.data()));
  return text;
}

std::vector<std::string> options_for(const Nvrtc& api, int capability) {
  const std::vector<int> known = capabilities_of(api, capability);
  if (known.empty()) {
    throw ResourceError(
        fmt::format("NVRTC {} no longer compiles for compute capability {}.{}. Use an older CUDA "
                    "Toolkit, or --backend opencl",
                    version_of(api) / 1000, capability / 10, capability % 10));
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
  if (version_of(api) >= 12010) options.emplace_back("--split-compile=0");  // On all cores.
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

int nvrtc_version(Target target) { return version_of(nvrtc(target)); }

bool nvrtc_supports(Target target) {
  return !capabilities_of(nvrtc(target), target.capability).empty();
}

std::string compile(const Program& program, Target target) {
  const SignalShield shield;
  const Nvrtc& api = nvrtc(target);
  const std::vector<std::string> options = options_for(api, target.capability);
  std::vector<const char*> pointers(options.size());
  std::ranges::transform(options, pointers.begin(), &std::string::c_str);

  void* handle = nullptr;
  check(api, api.create(&handle, program_source(Backend::cuda, program).c_str(), "program.cu", 0,
                        nullptr, nullptr));
  const Handle owner(handle, [&api](void* done) { api.destroy(&done); });
  if (api.compile(handle, static_cast<int>(pointers.size()), pointers.data()) != 0) {
    throw ResourceError(fmt::format("NVRTC could not compile {}:\n{}", program.file,
                                    result_of(api, handle, api.log_size, api.log).c_str()));
  }
  const bool native = std::ranges::any_of(
      options, [](const std::string& option) { return option.find("=sm_") != std::string::npos; });
  return native ? result_of(api, handle, api.cubin_size, api.cubin)
                : result_of(api, handle, api.ptx_size, api.ptx);
}

std::string cached_compile(const Program& program, Target target) {
  const KernelCacheEntry entry(
      fmt::format("{} {}\n{}", nvrtc_version(target),
                  fmt::join(options_for(nvrtc(target), target.capability), " "),
                  program_source(Backend::cuda, program)));
  if (std::optional<std::string> binary = entry.read()) return *std::move(binary);
  std::string binary = compile(program, target);
  entry.write(binary);
  return binary;
}

}  // namespace lockstep::cuda
