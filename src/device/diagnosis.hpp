// Why a back end is missing, link by link.
#pragma once

#include "device/device.hpp"

namespace lockstep {

struct Finding {
  std::string part;  ///< Such as "driver" or "loader".
  bool found = false;
  std::string detail;
  std::string remedy;  ///< Commands, a line each, if there is something to mend.
};

std::vector<Finding> diagnose(Backend backend);

}  // namespace lockstep
