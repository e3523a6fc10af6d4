#include "device/program_source.hpp"

#include <fmt/format.h>

#include <sstream>

#include "core/environment.hpp"
#include "sources.hpp"

namespace lockstep {
namespace {

// OpenCL 1.2 can take headers only through separate compiling and linking, which drivers do badly.
void append_file(std::string& source, std::string_view path) {
  constexpr std::string_view directive = "#include \"";
  std::istringstream lines{std::string(kernel::embedded_sources().at(path))};
  source += fmt::format("#line 1 \"{}\"\n", path);
  int next_line = 2;
  for (std::string line; std::getline(lines, line); ++next_line) {
    if (line.starts_with(directive)) {
      append_file(source, line.substr(directive.size(), line.rfind('"') - directive.size()));
      source += fmt::format("#line {} \"{}\"\n", next_line, path);
    } else {
      source += line + '\n';
    }
  }
}

}  // namespace

std::string extra_options(Backend backend) {
  if (backend == Backend::cpu) return "";
  return environment(backend == Backend::cuda ? "LOCKSTEP_CUDA_OPTIONS" : "LOCKSTEP_OPENCL_OPTIONS")
      .value_or("");
}

std::string program_source(Backend backend, const Program& program) {
  std::string source;
  for (const auto& [name, value] : program.defines)
    source += fmt::format("#define {} {}\n", name, value);
  append_file(source, fmt::format("{}/prelude.h", name_of(backend)));
  append_file(source, program.file);
  return source;
}

}  // namespace lockstep
