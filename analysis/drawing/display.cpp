#include "drawing/display.hpp"

#include <X11/Xauth.h>
#include <X11/Xlib.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>

#include "core/environment.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

enum class DisplayState { absent, without_opengl, usable };

DisplayState probe_display() {
  Display* display = XOpenDisplay(nullptr);
  if (display == nullptr) return DisplayState::absent;
  int unused = 0;
  const bool opengl = XQueryExtension(display, "GLX", &unused, &unused, &unused) != 0;
  XCloseDisplay(display);
  return opengl ? DisplayState::usable : DisplayState::without_opengl;
}

/// Gives the path of a file in memory with a new key. It stays open, and a child inherits it.
std::string make_authority() {
  std::array<char, 16> key{};
  std::string method = "MIT-MAGIC-COOKIE-1";
  Xauth entry{FamilyWild,    0,
              method.data(), 0,
              method.data(), static_cast<unsigned short>(method.size()),
              method.data(), key.size(),
              key.data()};
  const int descriptor = memfd_create("authority", 0);
  std::FILE* file = fdopen(descriptor, "w");
  if (file == nullptr || getentropy(key.data(), key.size()) != 0 ||
      XauWriteAuth(file, &entry) == 0 || std::fflush(file) != 0)
    throw ResourceError(fmt::format("cannot make a key for Xvfb: {}", std::strerror(errno)));
  return fmt::format("/proc/self/fd/{}", descriptor);
}

constexpr const char* packages = "On Debian or Ubuntu: sudo apt install xvfb libgl1-mesa-dri";

}  // namespace

void require_display() {
  const DisplayState state = probe_display();
  if (state == DisplayState::usable) return;
  throw ResourceError(fmt::format("{}. `lockstep render` makes pictures and movies without one",
                                  state == DisplayState::absent
                                      ? "there is no X display to open a window on"
                                      : "a window needs a display with OpenGL"));
}

// A display that ssh forwards has too old an OpenGL, and is slow.
RenderingDisplay::RenderingDisplay() {
  const std::optional<std::string> name = environment("DISPLAY");
  if (name && name->starts_with(':') && probe_display() == DisplayState::usable) return;
  const std::string authority = make_authority();
  server_.emplace(
      std::vector<std::string>{"Xvfb", "-displayfd", "0", "-auth", authority, "-nolisten", "tcp",
                               "-noreset", "-screen", "0", "64x64x24"},
      fmt::format("rendering with no display needs Xvfb, which is not installed. {}", packages));
  setenv("DISPLAY", fmt::format(":{}", server_->receive_line()).c_str(), 1);
  setenv("XAUTHORITY", authority.c_str(), 1);
  // Recent Mesa would first try Vulkan, and complain.
  setenv("LIBGL_ALWAYS_SOFTWARE", "1", 0);
  if (probe_display() != DisplayState::usable)
    throw ResourceError(fmt::format("Xvfb has no OpenGL. {}", packages));
}

}  // namespace lockstep
