// The formats that system.file can have. The choice of reader, the values of system.format and the
// messages all follow from one table.
#pragma once

#include <variant>

#include "deck/sections.hpp"
#include "formats/molecule_files.hpp"
#include "formats/structure/text_structure.hpp"

namespace lockstep {

struct StructureFormat {
  /// Such a reader knows nothing of decks. It gives the coordinates of a frame, or of the last one.
  using CoordinateReader = Coordinates (*)(const std::filesystem::path& path,
                                           std::optional<u64> frame, Problems& problems);
  /// Such a reader knows nothing of decks either, and gives atoms with their species and their box.
  using TextReader = TextStructure (*)(const std::filesystem::path& path,
                                       const FrameRequest& request);
  /// Such a reader builds the whole system from the file and the deck's `system`.
  using SystemReader = StartingSystem (*)(Node& section, const std::filesystem::path& path,
                                          const SystemContext& context, Problems& problems);

  std::string name;   ///< This is the value of system.format.
  std::string title;  ///< The reference of the deck's keys lists the format under this title.
  std::vector<std::string> extensions;
  std::variant<CoordinateReader, TextReader, SystemReader> reader;
  std::vector<std::string> aliases;
  /// A file whose name begins so has this format, unless its extension tells.
  std::vector<std::string> prefixes;
  std::string noun = "a " + title + " file";  ///< Messages call a file of this format so.
  std::string topology_noun = "topology";     ///< Messages call its topology file so.

  bool takes_frame = true;
  bool takes_box = true;
  /// True for LAMMPS data, which takes `atom_style`, has bonds and can be system.topology too.
  bool lammps_data = false;
  /// True for a trajectory or a checkpoint, whose state a run continues.
  bool earlier_run = false;
  /// True if the box is only padding along an open axis, so that copies cannot be made along it.
  bool pads_open_axes = true;
};

const std::vector<StructureFormat>& structure_formats();

/// Lists the formats in a sentence, with those of earlier runs last, each as `describe` gives it.
std::string list_structure_formats(
    const std::function<std::string(const StructureFormat&)>& describe);

/// Returns the values that system.format can have.
std::vector<std::string> structure_format_names();

/// Returns the format of system.file: the one that system.format names, or else the one that the
/// file's name indicates, or else null.
const StructureFormat* structure_format_of(const Node& section);

/// Crystals and PDBx share the name CIF. This returns the format that such a file's contents have.
const StructureFormat& format_by_contents(const StructureFormat& named,
                                          const std::filesystem::path& path);

/// Makes a system of what such a reader gives.
StartingSystem read_text_structure(StructureFormat::TextReader reader, const Node& section,
                                   const std::filesystem::path& path, const SystemContext& context,
                                   Problems& problems);

/// True if the name of a file indicates LAMMPS data.
bool is_named_as_lammps_data(const std::filesystem::path& path);

}  // namespace lockstep
