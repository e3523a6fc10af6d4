#include "neighbor/search_program.hpp"

#include <fmt/format.h>

namespace lockstep {

Program search_program(Backend backend, u32 tilted, u32 group_size, bool trimmed, bool excluding,
                       u32 shares) {
  Program program = {
      variant_file(backend, "neighbor", "neighbor_search"),
      {{"TILTED", std::to_string(tilted) + 'u'}, {"GROUP_SIZE", std::to_string(group_size)}}};
  if (trimmed) program.defines["TRIMMED"] = "";
  if (excluding) program.defines["EXCLUDING"] = "";
  if (shares > 0) program.defines["SEARCH_SHARES"] = fmt::format("{}u", shares);
  return program;
}

}  // namespace lockstep
