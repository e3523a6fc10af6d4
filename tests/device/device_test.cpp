#include <unistd.h>

#include <fstream>

#include "device/buffer.hpp"
#include "device/kernel_cache.hpp"
#include "device/registry.hpp"
#include "lockstep/errors.hpp"
#include "support/devices.hpp"

namespace lockstep::testing::device_test {
namespace {

class Buffers : public OnEachDevice {};
RUN_ON_EACH_DEVICE(Buffers);

TEST_P(Buffers, StartAsZerosCopyOnTheDeviceAndCountTransfers) {
  const Traffic before = device().traffic();
  Buffer<u32> from(device(), 4);
  Buffer<u32> to(device(), 5);
  from.upload({1, 2, 3});
  to.copy_from(from);
  EXPECT_EQ(to.download(), (std::vector<u32>{1, 2, 3, 0, 0}));
  device().wait();
  EXPECT_EQ(device().traffic(), (Traffic{before.transfers + 2, before.waits + 3, before.launches}));
}

TEST_P(Buffers, TooLargeAreAnError) {
  EXPECT_THROW(Buffer<u64>(device(), u64{1} << 44), ResourceError);
}

TEST(Registry, PrefersAGpuWhereverItIsListed) {
  const std::vector<DeviceInfo> devices = {{.index = 0, .compute_units = 256},
                                           {.index = 1, .gpu = true, .compute_units = 8},
                                           {.index = 2, .gpu = true, .compute_units = 80},
                                           {.index = 3, .gpu = true, .compute_units = 80}};
  EXPECT_EQ(best_device(devices).index, 2);
}

TEST(Registry, NeverFallsBack) {
  for (const Backend backend : {Backend::cuda, Backend::opencl, Backend::cpu}) {
    EXPECT_THROW(choose_device({backend, 99}), ResourceError);
    if (find_devices(backend).devices.empty()) {
      EXPECT_THROW(choose_device({backend}), ResourceError);
    } else {
      EXPECT_EQ(choose_device({backend}).backend, backend);
    }
  }
}

TEST(KernelCache, ReturnsWhatItWasGivenUnlessDamaged) {
  const std::string own_folder = cache_folder();
  const std::filesystem::path folder =
      ::testing::TempDir() + "lockstep-cache-" + std::to_string(getpid());
  setenv("LOCKSTEP_CACHE", folder.c_str(), 1);
  const KernelCacheEntry entry("source");
  const KernelCacheEntry other("other source");
  setenv("LOCKSTEP_CACHE", own_folder.c_str(), 1);

  const std::string binary("a\0\nb", 4);
  entry.write(binary);
  EXPECT_EQ(entry.read(), binary);
  EXPECT_EQ(other.read(), std::nullopt);
  std::ofstream(std::filesystem::directory_iterator(folder)->path(), std::ios::app) << 'x';
  EXPECT_EQ(entry.read(), std::nullopt);
  remove_all(folder);
}

}  // namespace
}  // namespace lockstep::testing::device_test
