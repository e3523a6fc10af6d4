// Runs one model on several devices side by side, and finds where they part.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "device/device.hpp"
#include "model/model.hpp"

namespace lockstep {

struct Difference {
  u64 step = 0;
  std::optional<u32> atom;  ///< The lowest id, unless only totals differ.
  std::string what;         ///< Such as "the force on atom 17 (Ar)".
  /// False if it did not show again when it was looked for. It then arose at or before `step`.
  bool repeatable = true;
};

struct Verdict {
  u64 step = 0;  ///< How far the device went. It stops once it differs.
  u64 hash = 0;
  std::string instability;  ///< The message, if the run ended with one.
  std::optional<Difference> difference;
};

/// Compares the state, forces, energies and totals of each device with those of the first.
std::vector<Verdict> compare_devices(
    std::span<Device* const> devices, const Model& model, u64 stop_at,
    const std::function<void(u64 step)>& progress = [](u64) {});

}  // namespace lockstep
