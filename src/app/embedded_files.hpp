#pragma once

#include <map>
#include <string_view>

namespace lockstep {

/// The texts of `inputs` and `packaging/completion.bash`, by their paths in the repository.
const std::map<std::string_view, std::string_view>& embedded_files();

}  // namespace lockstep
