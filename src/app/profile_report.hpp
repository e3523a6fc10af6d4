#pragma once

#include "app/commands.hpp"

namespace lockstep {

/// By kernel, the longest first: its launches, its seconds and its microseconds per step.
Json profile_json(const Profile& profile, u64 steps);

/// A table of that.
std::string profile_text(const Json& profile);

}  // namespace lockstep
