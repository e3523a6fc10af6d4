// A preloaded library. At the Nth call that changes a file it kills the process (KILL_AT), or from
// that call on it lets no file grow (FULL_AT).
#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace {

long setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::atol(text) : 1L << 60;
}

/// Whether the disk is full.
bool count_call() {
  static std::atomic<long> calls = 0;
  const long call = ++calls;
  if (call == setting("KILL_AT")) kill(getpid(), SIGKILL);
  return call >= setting("FULL_AT");
}

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// A hole needs room just as the end of a file does.
bool needs_room(int file, off_t offset, off_t bytes) {
  const off_t hole = lseek(file, offset, SEEK_HOLE);
  return hole < offset + bytes;
}

}  // namespace

extern "C" {

ssize_t pwrite(int file, const void* data, size_t bytes, off_t offset) {
  if (count_call() && needs_room(file, offset, static_cast<off_t>(bytes))) {
    errno = ENOSPC;
    return -1;
  }
  return real<decltype(pwrite)>("pwrite")(file, data, bytes, offset);
}

int posix_fallocate(int file, off_t offset, off_t bytes) {
  return count_call() ? ENOSPC
                      : real<int(int, off_t, off_t)>("posix_fallocate")(file, offset, bytes);
}

int ftruncate(int file, off_t bytes) noexcept {
  count_call();
  return real<int(int, off_t)>("ftruncate")(file, bytes);
}

// With large-file support, which HDF5's flags may turn on, programs call these.
ssize_t pwrite64(int file, const void* data, size_t bytes, off64_t offset) {
  return pwrite(file, data, bytes, offset);
}
int posix_fallocate64(int file, off64_t offset, off64_t bytes) {
  return posix_fallocate(file, offset, bytes);
}
int ftruncate64(int file, off64_t bytes) noexcept { return ftruncate(file, bytes); }

int rename(const char* from, const char* to) noexcept {
  count_call();
  return real<int(const char*, const char*)>("rename")(from, to);
}
}
