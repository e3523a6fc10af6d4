// What a protein structure file of CHARMM, X-PLOR, NAMD or VMD lists. It has no parameters.
#pragma once

#include <filesystem>

#include "formats/problems.hpp"
#include "model/topology.hpp"

namespace lockstep {

struct PsfSections {
  struct AtomRow {
    AtomLabel label;
    std::string type;  ///< A name in upper case, or a number.
    double charge = 0;
    double mass = 0;
    long line = 0;
  };
  /// Its atoms count from 0.
  struct Entry {
    std::array<u32, 8> ids{};
    long line = 0;
  };
  struct LonePair {
    u32 atom = 0;
    std::vector<u32> hosts;
    bool weighted = false;  ///< True if the hosts count by their masses.
    double distance = 0, angle = 0, dihedral = 0;
    long line = 0;
  };

  std::vector<AtomRow> atoms;
  std::vector<Entry> bonds, angles, dihedrals, impropers, cross_terms;
  std::vector<Link> exclusions;  ///< Besides those that follow from the bonds.
  std::vector<LonePair> lone_pairs;
};

/// `atoms` is the count of the structure, which limits the size of the file. Throws LocatedError.
PsfSections read_psf_sections(const std::filesystem::path& path, std::size_t atoms);

/// Gives a label the residue number and the insertion code of a text such as 27B, and the chain
/// that its segment names. Returns false if the text is no such number.
bool set_charmm_residue(AtomLabel& label, std::string_view number);

}  // namespace lockstep
