#pragma once

#include <fmt/format.h>
#include <sys/mman.h>

#include <cmath>
#include <cstdlib>
#include <fstream>

#include "model/system.hpp"

namespace lockstep {

/// The path of a file in memory, which the next call writes anew.
inline std::string file_with(std::string_view bytes) {
  static const std::string path = fmt::format("/proc/self/fd/{}", memfd_create("structure", 0));
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

inline void abort_unless_sound(const System& system) {
  for (const Atom& atom : system.atoms) {
    const double sum = norm(system.box.wrapped(atom.position)) + norm(system.velocity_of(atom));
    if (!std::isfinite(sum) || !(atom.mass > 0) || atom.species >= system.species.size())
      std::abort();
  }
}

}  // namespace lockstep
