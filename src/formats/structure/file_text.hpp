// What the readers of structures and topologies need of a file as a whole, and of its names.
#pragma once

#include <filesystem>
#include <string>

namespace lockstep {

/// Returns all of a file. A gzipped one may expand to `ratio` times its size, and 64 MB.
std::string read_unpacked(const std::filesystem::path& path, std::size_t ratio);

/// Returns the start of the first line that is not blank, from which a format can be told.
std::string first_filled_line(const std::filesystem::path& path);

std::string uppercase(std::string_view text);
/// Returns an element's symbol with only its first letter in upper case.
std::string element_spelling(std::string_view symbol);

}  // namespace lockstep
