// Runs that release 0.1.0 began, which go on with the defaults that they had.
#pragma once

#include <filesystem>
#include <string>

#include "schema/node.hpp"

namespace lockstep {

/// A comment for a deck or a sweep as it is run, which says whose defaults it has.
std::string release_comment(bool first_release_run);

/// True if the text of such a deck or sweep comes from a run that release 0.1.0 began.
bool is_first_release_run(const std::string& text);

/// True if an input was written after the run's record. The hashes that such a run has of its
/// inputs cannot tell a changed file from one that is now read otherwise.
bool changed_since(const std::vector<std::filesystem::path>& inputs,
                   const std::filesystem::path& record);

/// Writes into a deck those defaults of 0.1.0 that have changed since.
void add_first_release_defaults(Node& deck);

}  // namespace lockstep
