// The syntax of CIF, which gemmi parses. This header must stay within C++17, as its source does.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// The values of one tag, without their quotes. One that is unknown or does not apply is empty.
struct CifColumn {
  long line = 0;  ///< Of the tag, or of its loop.
  std::vector<std::string> values;
};

/// A data block, by its tags in lower case.
using CifBlock = std::map<std::string, CifColumn>;

/// Throws std::runtime_error, with a message that begins with `source` and the line.
std::vector<CifBlock> parse_cif(std::string_view text, const std::string& source);

}  // namespace lockstep
