#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/vector.hpp"

namespace lockstep {

/// The second line of an extended XYZ frame.
struct XyzHeader {
  struct Property {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  /// Throws InputError. A line with no Properties is plain XYZ's comment.
  explicit XyzHeader(std::string_view line);

  /// The first column of the first of these names that is present. Throws InputError unless it has
  /// `count` columns.
  std::optional<std::size_t> column(std::initializer_list<const char*> names,
                                    std::size_t count) const;

  std::optional<Mat3> lattice;
  Vec3 origin;        ///< The corner of the box.
  std::string units;  ///< In lower case. Empty if the line does not say.
  bool flat = false;  ///< True if the line says dimension=2.
  std::optional<double> step, time;
  std::array<bool, 3> open{};  ///< Where pbc is false.
  bool declared = false;       ///< Whether the line says how many columns there are.
  std::size_t columns = 0;
  std::map<std::string, Property> properties;  ///< By lower-case name.
};

}  // namespace lockstep
