// Stands for a libcuda.so.1 of CUDA_VERSION that cannot allocate, and for an NVRTC of version 12.4.
#include <csignal>
#include <cstddef>
#include <cstdlib>

extern "C" {

int cuDriverGetVersion(int* version) {
  const char* wanted = std::getenv("CUDA_VERSION");
  *version = wanted != nullptr ? std::atoi(wanted) : 0;
  return 0;
}

int nvrtcVersion(int* major, int* minor) {
  *major = 12;
  *minor = 4;
  return 0;
}

int cuDeviceGetCount(int* count) {
  *count = 1;
  return 0;
}

int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
  *bytes = 1 << 30;
  return 0;
}

int cuDeviceGetAttribute(int* value, int /*attribute*/, int /*device*/) {
  *value = 8;
  return 0;
}

int cuMemAlloc_v2() {
  if (std::getenv("CUDA_CRASHES") != nullptr) std::raise(SIGSEGV);
  return 999;
}

/// The test gives it the name of every other function.
int succeed() { return 0; }
}
