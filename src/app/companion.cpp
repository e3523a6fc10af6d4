#include "app/companion.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "cli/child.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

std::string companion_path() {
  const std::filesystem::path path =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("lockstep-analysis");
  if (!std::filesystem::exists(path)) {
    throw ResourceError(
        fmt::format("this needs '{}', which is missing. It is built where Cairo is installed, as "
                    "scripts/build does. Or take the run's folder to a machine that has it",
                    path.string()));
  }
  return path;
}

void become_companion(char** words) {
  const std::string path = companion_path();
  execv(path.c_str(), words);
  throw ResourceError(fmt::format("cannot start '{}': {}", path, std::strerror(errno)));
}

void plot_benchmark(const Json& document, const std::string& path) {
  Child companion({companion_path(), "plot-bench", "--output", path},
                  "cannot start lockstep-analysis");
  const std::string text = json_text(document);
  companion.send(std::as_bytes(std::span(text)));
  companion.finish();
}

}  // namespace lockstep
