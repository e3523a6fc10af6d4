#pragma once

#include <yaml-cpp/yaml.h>

#include <optional>
#include <string>
#include <vector>

#include "core/integers.hpp"
#include "formats/problems.hpp"

namespace lockstep {

/// A value in a .yace file, with its place and its key for messages. A deck's nodes will not do,
/// since some keys here are lists. Failures are LocatedErrors.
class YaceValue {
 public:
  /// The name of the file must outlive all values.
  static YaceValue parse(const std::string& text, const std::string& file);

  [[noreturn]] void refuse(const std::string& message) const;

  std::optional<YaceValue> find(const std::string& key) const;
  YaceValue operator[](const std::string& key) const;
  std::vector<std::pair<YaceValue, YaceValue>> pairs() const;
  /// The list must have `count` items, if that is given.
  std::vector<YaceValue> items(std::optional<std::size_t> count = {}) const;

  std::string text() const;
  double number(double least = -1e15, double most = 1e15) const;
  int integer(int least, int most) const;
  u32 count(u32 least, u32 most) const {
    return static_cast<u32>(integer(static_cast<int>(least), static_cast<int>(most)));
  }

 private:
  YaceValue(const YAML::Node& node, const std::string& file, std::string key)
      : node_(std::make_shared<YAML::Node>(node)), file_(&file), key_(std::move(key)) {}

  // Assigning to a YAML::Node changes its document, so this is held by a pointer.
  std::shared_ptr<const YAML::Node> node_;
  const std::string* file_;
  std::string key_;
};

}  // namespace lockstep
