// What the readers of PDBx and of a crystal's CIF share.
#pragma once

#include <filesystem>

#include "formats/structure/cif_syntax.hpp"

namespace lockstep {

/// Throws LocatedError.
std::vector<CifBlock> read_cif_blocks(const std::filesystem::path& path);

/// A number can have its uncertainty after it, in brackets. Throws InputError.
double cif_number(const std::string& value);

}  // namespace lockstep
