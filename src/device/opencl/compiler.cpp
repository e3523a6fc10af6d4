#include "device/opencl/compiler.hpp"

#include <fmt/format.h>

#include "core/signals.hpp"
#include "device/kernel_cache.hpp"
#include "device/program_source.hpp"
#include "lockstep/errors.hpp"

namespace lockstep::opencl {
namespace {

std::string binary_of(cl_program program) {
  std::string binary(value_of<std::size_t>(loader().program_info, program, CL_PROGRAM_BINARY_SIZES),
                     '\0');
  char* target = binary.data();
  check(loader().program_info(program, CL_PROGRAM_BINARIES, sizeof(target), &target, nullptr),
        "saving kernels");
  return binary;
}

}  // namespace

u32 nvidia_generation(cl_device_id device) {
  constexpr cl_device_info compute_capability_major = 0x4000;
  if (text_of(loader().device_info, device, CL_DEVICE_EXTENSIONS).find("cl_nv_compiler_options") ==
      std::string::npos)
    return 0;
  return value_of<cl_uint>(loader().device_info, device, compute_capability_major);
}

Compiler::Compiler(cl_context context, cl_device_id device, const DeviceInfo& info,
                   OpenClFeatures features)
    : context_(context), device_(device), identity_(info.name + ' ' + info.driver) {
  options_ += ' ' + extra_options(Backend::opencl);
  if (features == OpenClFeatures::baseline) return;
  const std::string extensions = text_of(loader().device_info, device, CL_DEVICE_EXTENSIONS);
  const auto floats =
      value_of<cl_device_fp_config>(loader().device_info, device, CL_DEVICE_SINGLE_FP_CONFIG);
  if (const u32 major = features == OpenClFeatures::all ? nvidia_generation(device) : 0;
      major > 0) {
    gives_ptx_ = true;
    options_ += " -DPTX";
    if (major >= 6) options_ += " -DHALF_ARITHMETIC";
    if (major >= 7) options_ += " -DBYTE_ARITHMETIC";
    if (major >= 8) options_ += " -DWARP_SUMS";
  } else if ((floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0) {
    options_ += " -DROUNDED_DIVISION -cl-fp32-correctly-rounded-divide-sqrt";
  }
  if (extensions.find("cl_khr_int64_base_atomics") != std::string::npos)
    options_ += " -DLONG_ATOMICS";
}

Owned<cl_program> Compiler::build(const Program& program) const {
  const SignalShield shield;
  const std::string source = program_source(Backend::opencl, program);
  std::string options = options_;
  if (const auto threads = program.defines.find("REGISTER_THREADS");
      gives_ptx_ && threads != program.defines.end())
    options +=
        fmt::format(" -cl-nv-maxrregcount={}", (1 << 16) / std::stoi(threads->second) / 8 * 8);
  const KernelCacheEntry entry(fmt::format("{} {}\n{}", identity_, options, source));
  if (const std::optional<std::string> binary = entry.read()) {
    if (Owned<cl_program> built = from_binary(*binary, options)) return built;
  }
  Owned<cl_program> built = from_source(source, program.file, options);
  entry.write(binary_of(built.get()));
  return built;
}

// NVIDIA's binaries are PTX, which names a parameter in brackets wherever it reads one.
std::vector<cl_uint> Compiler::unread_buffers(cl_program program, const std::string& kernel) const {
  std::vector<cl_uint> unread;
  if (!gives_ptx_) return unread;
  const std::string ptx = binary_of(program);
  for (cl_uint n = 0; n < most_arguments; ++n) {
    const std::string name = fmt::format("{}_param_{}", kernel, n);
    const std::size_t declared = std::min(ptx.find(' ' + name + ','), ptx.find(' ' + name + '\n'));
    if (declared == std::string::npos || ptx.find(name + ']') != std::string::npos) continue;
    if (ptx.find(".ptr .global", ptx.rfind('\n', declared)) < declared) unread.push_back(n);
  }
  return unread;
}

// Null if the driver no longer takes the binary.
Owned<cl_program> Compiler::from_binary(const std::string& binary,
                                        const std::string& options) const {
  const std::size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  Owned<cl_program> built(
      loader().program_from_binary(context_, 1, &device_, &size, &bytes, nullptr, nullptr),
      loader().release_program);
  if (built &&
      loader().build(built.get(), 1, &device_, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    built.reset();
  return built;
}

Owned<cl_program> Compiler::from_source(const std::string& source, const std::string& file,
                                        const std::string& options) const {
  cl_int status = CL_SUCCESS;
  const char* text = source.c_str();
  Owned<cl_program> built(loader().program_from_source(context_, 1, &text, nullptr, &status),
                          loader().release_program);
  check(status, "reading kernels");
  status = loader().build(built.get(), 1, &device_, options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    throw ResourceError(
        fmt::format("OpenCL could not compile {} ({}):\n{}", file, status_text(status),
                    text_of(loader().build_info, built.get(), device_, CL_PROGRAM_BUILD_LOG)));
  }
  return built;
}

}  // namespace lockstep::opencl
