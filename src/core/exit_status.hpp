// The exit status for each error of lockstep/errors.hpp.
#pragma once

namespace lockstep {

constexpr int exit_bad_input = 2;
constexpr int exit_unstable = 3;
constexpr int exit_resource = 4;
constexpr int exit_mismatch = 5;

}  // namespace lockstep
