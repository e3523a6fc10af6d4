// lockstep-analysis, the program beside this one that analyses and draws.
#pragma once

#include <string>

#include "cli/program.hpp"

namespace lockstep {

/// Throws ResourceError if the companion was not built.
std::string companion_path();

/// Replaces this process with the companion, on the same command line.
[[noreturn]] void become_companion(char** words);

/// Has the companion plot the results of `bench`.
void plot_benchmark(const Json& document, const std::string& path);

}  // namespace lockstep
