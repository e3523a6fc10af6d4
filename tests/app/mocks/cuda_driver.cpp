// Stands for a libcuda.so.1 that runs CUDA 10.2, and for an NVRTC of version 12.4.
extern "C" {

int cuDriverGetVersion(int* version) {
  *version = 10020;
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

/// The test gives it the name of every other function.
int succeed() { return 0; }
}
