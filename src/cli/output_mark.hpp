// How Lockstep knows its own exports, tables and pictures, which it may replace. Each mark lies
// where readers of the format pass over it, and where another program that saves the file again
// would not leave it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lockstep {

namespace marks {
constexpr std::string_view pdb = "REMARK   1 Exported by Lockstep";      ///< Begins the file.
constexpr std::string_view lammps = "LAMMPS data file from Lockstep, ";  ///< Begins the file.
constexpr std::string_view xvg = "# Exported by Lockstep";               ///< Begins the file.
constexpr std::string_view dcd = "REMARKS Lockstep, ";                   ///< Begins the title.
constexpr std::string_view dcd_names = ", for a DCD";    ///< Ends the first line of its PDB file.
constexpr std::string_view xyz = " Creator=Lockstep\n";  ///< Ends the second line.
/// The third line of a LAMMPS dump, which has no comments, ends in these blanks.
constexpr std::string_view dump = "\nITEM: NUMBER OF ATOMS \t \n";
}  // namespace marks

/// Adds the mark to the bytes of a PNG, a PDF, or an XML or HTML file.
std::string marked(std::string bytes);

/// Adds the mark to a finished MP4 or GIF file. Throws ResourceError.
void mark_movie(const std::filesystem::path& path, bool gif);

/// True if the file has a mark. A CSV file has no room for one, and is known by its columns.
bool is_earlier_output(const std::filesystem::path& path);

}  // namespace lockstep
