// An extended XYZ file, plain or gzipped, either reads to sound atoms or is refused.
#include <fmt/core.h>
#include <sys/mman.h>

#include <cmath>
#include <cstdlib>
#include <fstream>

#include "core/errors.hpp"
#include "io/extended_xyz.hpp"

namespace lockstep {
namespace {

void try_structure(std::string_view bytes) {
  static const std::string path = fmt::format("/proc/self/fd/{}", memfd_create("structure", 0));
  std::ofstream(path, std::ios::binary) << bytes;
  XyzRequest request{.assume_periodic = bytes.size() % 2 == 0};
  if (bytes.size() % 3 == 0) request.frame = 1;
  if (bytes.size() % 5 == 0) request.box = Box::orthogonal({9, 10, 11}).vectors();
  try {
    XyzStructure structure = read_extended_xyz(path, request);
    for (Atom& atom : structure.system.atoms) {
      if (!structure.has_masses) atom.mass = 1;
    }
    structure.apply_momenta(unit_system("metal"));
    const System& system = structure.system;
    for (const Atom& atom : system.atoms) {
      const double sum = norm(system.box.wrapped(atom.position)) + norm(system.velocity_of(atom));
      if (!std::isfinite(sum) || !(atom.mass > 0) || atom.species >= system.species.size())
        std::abort();
    }
  } catch (const InputError&) {
    return;
  }
}

}  // namespace
}  // namespace lockstep

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  lockstep::try_structure({data, size});
  return 0;
}
