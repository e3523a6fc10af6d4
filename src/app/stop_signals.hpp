#pragma once

namespace lockstep {

/// Makes the signals of terminals and queues ask for a stop. While `starting`, there is nothing to
/// save, and a second Ctrl-C ends the program. Call it again once the device is open, since drivers
/// set handlers of their own.
void stop_on_signals(bool starting);

bool stop_requested();

}  // namespace lockstep
