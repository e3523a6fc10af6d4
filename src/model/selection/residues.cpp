#include "model/selection/residues.hpp"

#include <map>
#include <set>
#include <tuple>

namespace lockstep {
namespace {

using NameSet = std::set<std::string_view>;

auto residue_key(const AtomLabel& label) {
  return std::tie(label.residue_number, label.insertion, label.chain, label.residue, label.segment);
}

}  // namespace

bool is_amino_acid(std::string_view residue) {
  // Amber puts an N or a C before these names at the ends of a chain.
  static const NameSet common = {"ALA", "ARG", "ASN", "ASP", "CYS", "GLN", "GLU", "GLY",
                                 "HIS", "ILE", "LEU", "LYS", "MET", "PHE", "PRO", "SER",
                                 "THR", "TRP", "TYR", "VAL", "ASF", "ASH", "CYM", "CYX",
                                 "DAB", "GLH", "HID", "HIE", "HIP", "HYP", "LYN", "ORN"};
  static const NameSet others = {"ACE",  "NME",  "CME",  "MSE",  "ALAD", "HSD",  "HSE",
                                 "HSP",  "ARGN", "ASN1", "ASPH", "CYS1", "CYS2", "CYSH",
                                 "GLUH", "HIS1", "HIS2", "HISA", "HISB", "HISD", "HISE",
                                 "HISH", "LYSH", "PGLU", "QLN",  "ASPP", "GLUP", "LSN"};
  return common.contains(residue) || others.contains(residue) ||
         ((residue.starts_with('N') || residue.starts_with('C')) &&
          common.contains(residue.substr(1)));
}

bool is_nucleotide(std::string_view residue) {
  static const NameSet bases = {"A",  "C",  "G",  "T",  "U",  "DA", "DC",
                                "DG", "DT", "RA", "RC", "RG", "RU"};
  static const NameSet charmm = {"ADE", "CYT", "GUA", "THY", "URA"};
  // Amber puts a 3 or a 5 after the name at the ends of a strand.
  if (residue.ends_with('3') || residue.ends_with('5'))
    return bases.contains(residue.substr(0, residue.size() - 1));
  return bases.contains(residue) || charmm.contains(residue);
}

bool is_water_residue(std::string_view residue) {
  static const NameSet waters = {"HOH",  "H2O",  "HHO",  "OH2",  "OHH",   "SOL",   "WAT",   "TIP",
                                 "TIP2", "TIP3", "TIP4", "TIP5", "TIP3P", "TIP4P", "TIP5P", "T3P",
                                 "T4P",  "T5P",  "TP3",  "SPC",  "SPCE",  "OPC",   "OPC3",  "W"};
  return waters.contains(residue);
}

bool is_in_category(const AtomLabel& label, std::string_view category) {
  static const std::map<std::string_view, NameSet> parts = {
      {"backbone", {"N", "CA", "C", "O"}},
      {"nucleicbackbone", {"P", "O5'", "C5'", "C3'", "O3'"}},
      {"nucleicsugar", {"C1'", "C2'", "C3'", "C4'", "O4'"}},
      {"nucleicbase",
       {"N1", "C2", "N2", "O2", "N3", "C4", "N4", "O4", "C5", "C5M", "C6", "N6", "O6", "N7", "C8",
        "N9"}}};
  if (category == "water") return is_water_residue(label.residue);
  const auto part = parts.find(category);
  if (part != parts.end() && !part->second.contains(label.name)) return false;
  return category.starts_with("nucleic") ? is_nucleotide(label.residue)
                                         : is_amino_acid(label.residue);
}

std::vector<u32> residue_indices(std::span<const AtomLabel> labels) {
  std::vector<u32> indices(labels.size());
  std::map<i32, u32> unnamed;
  u32 count = 0;
  for (std::size_t atom = 0; atom < labels.size(); ++atom) {
    const AtomLabel& label = labels[atom];
    if (atom > 0 && residue_key(label) == residue_key(labels[atom - 1])) {
      indices[atom] = indices[atom - 1];
      continue;
    }
    indices[atom] =
        label.residue.empty() ? unnamed.emplace(label.residue_number, count).first->second : count;
    if (indices[atom] == count) ++count;
  }
  return indices;
}

}  // namespace lockstep
