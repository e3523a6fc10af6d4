// A file, plain or gzipped, either reads to sound atoms or is refused. It is tried as extended XYZ,
// a LAMMPS dump, a POSCAR and the CIF of a crystal.
#include "formats/structure/extended_xyz.hpp"
#include "lockstep/errors.hpp"
#include "structure_file.hpp"

namespace lockstep {
namespace {

template <class Reader>
void try_structure(std::string_view bytes, Reader read) {
  FrameRequest request{.flat = bytes.size() % 5 == 0, .for_analysis = bytes.size() % 7 == 0};
  if (bytes.size() % 2 == 0) request.open = {false, false, false};
  if (bytes.size() % 3 == 0) request.frame = bytes.size() % 9 == 0 ? 1 : 0;
  if (bytes.size() % 5 == 0) request.box = Box::orthogonal({9, 10, 11}).vectors();
  try {
    TextStructure structure = read(file_with(bytes), request);
    for (Atom& atom : structure.system.atoms) {
      if (!structure.has_masses) atom.mass = 1;
    }
    if (!structure.has_velocities || !structure.momenta_agree(unit_system("metal")))
      structure.apply_momenta(unit_system("metal"));
    abort_unless_sound(structure.system);
  } catch (const InputError&) {
    return;
  }
}

}  // namespace
}  // namespace lockstep

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace lockstep;
  for (const auto read : {read_extended_xyz, read_lammps_dump, read_poscar, read_crystal_cif})
    try_structure({data, size}, read);
  return 0;
}
