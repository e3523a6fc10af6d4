// Filling in a replica's record from the model.
#pragma once

#include "model/model.hpp"

namespace lockstep {

constexpr kernel::Flags no_flags = {NEVER, NEVER, NEVER, NEVER, NEVER};

/// From the three columns.
kernel::Triangle triangle_of(const Mat3& m, double scale);

/// With no dynamics and no cells yet.
kernel::Replica new_record(const Model& model, u32 first_slot);

void set_dynamics(kernel::Replica& record, const UnitSystem& units, const Box& box,
                  const Stage& stage);

}  // namespace lockstep
