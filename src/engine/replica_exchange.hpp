// Replica exchange in temperature, by Sugita and Okamoto, Chem. Phys. Lett. 314, 141 (1999), or
// between potentials.
#pragma once

#include "engine/observer.hpp"
#include "engine/stage_cursor.hpp"
#include "engine/stepper.hpp"

namespace lockstep {

/// Tries to swap the atoms of neighbouring replicas: the even pairs and the odd ones in turn. A
/// replica whose neighbour is not among the replicas is left alone.
void exchange_replicas(Stepper& stepper, std::span<const StageCursor> cursors, Observer& observer);

}  // namespace lockstep
