#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace lockstep {

/// A variable that is empty counts as not set, as job scripts often leave them.
inline std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace lockstep
