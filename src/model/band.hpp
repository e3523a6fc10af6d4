// The nudged elastic band.
#pragma once

#include <memory>

#include "core/integers.hpp"
#include "core/vector.hpp"

namespace lockstep {

struct System;

/// One image of a band. The first is the system as the stage finds it, and the last is `final`, or
/// else that system with a group displaced.
struct Band {
  u32 image = 0;
  u32 images = 0;
  double spring = 0;
  bool climbs = true;
  std::shared_ptr<const System> final;
  u32 group = 0;
  Vec3 displacement;
};

/// Returns the shortest way from an atom's place in one system to its place in another. Their boxes
/// may differ only along open axes.
Vec3 way_between(const System& from, const System& to, std::size_t id);

/// Moves the atoms along the straight line from the band's first image to this one.
void move_to_image(System& system, const Band& band);

}  // namespace lockstep
