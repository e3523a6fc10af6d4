// An atom of the model, in the form in which ranks send it.
#pragma once

#include <bit>

#include "cpu/language.hpp"
#include "model/system.hpp"

namespace lockstep {

inline kernel::PackedAtom packed(const Atom& atom, u32 id) {
  const auto top = [&](std::size_t axis) {
    return static_cast<u32>(atom.position.fraction[axis] >> 32);
  };
  const auto low = [&](std::size_t axis) { return static_cast<u32>(atom.position.fraction[axis]); };
  return {{top(0), top(1), top(2), atom.species},
          {low(0), low(1), low(2), id},
          {atom.velocity[0], atom.velocity[1], atom.velocity[2], atom.mass},
          std::bit_cast<kernel::Image>(atom.position.image),
          0};
}

}  // namespace lockstep
