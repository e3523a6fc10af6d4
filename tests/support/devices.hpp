#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "device/device.hpp"

namespace lockstep::testing {

/// A name for each device that is present: every instruction set, one and two threads, every OpenCL
/// and CUDA device, and the best OpenCL device again with no extensions and with low limits.
std::vector<std::string> device_names();

/// It stays open, so that its kernels are compiled once.
Device& device_named(const std::string& name);

Device& cpu();

class OnEachDevice : public ::testing::TestWithParam<std::string> {
 protected:
  static Device& device() { return device_named(GetParam()); }
};

#define RUN_ON_EACH_DEVICE(Suite)                                          \
  INSTANTIATE_TEST_SUITE_P(On, Suite, ::testing::ValuesIn(device_names()), \
                           [](const auto& instance) { return instance.param; })

}  // namespace lockstep::testing
