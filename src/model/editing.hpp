// A user's changes to a system between steps, in the user's frame. All throw InputError.
#pragma once

#include <span>

#include "model/model.hpp"

namespace lockstep {

/// Not wrapped.
Vec3 position_of(const System& system, const Atom& atom);

/// `what` is one of them, as in "position".
void require_one_for_each_atom(const System& system, std::span<const Vec3> vectors,
                               std::string_view what);

// Each leaves the bits of all that is given as it is. `stage` is the one under way, or null.
void set_positions(System& system, std::span<const Vec3> positions, const Model& model,
                   const Stage* stage);
void set_velocities(System& system, std::span<const Vec3> velocities, const Model& model,
                    const Stage* stage);
/// Atoms keep their fractional coordinates.
void set_box(System& system, const Mat3& vectors, const Model& model, const Stage* stage);

}  // namespace lockstep
