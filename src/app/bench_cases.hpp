#pragma once

#include <map>
#include <string>

namespace lockstep {

/// The decks that `lockstep bench` knows by name.
const std::map<std::string, std::string>& bench_cases();

}  // namespace lockstep
