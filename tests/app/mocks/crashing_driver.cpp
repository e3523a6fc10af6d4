// An OpenCL driver that ends the process as soon as it is opened.
#include <cstdlib>

namespace {

[[gnu::constructor]] void crash() { std::abort(); }

}  // namespace
