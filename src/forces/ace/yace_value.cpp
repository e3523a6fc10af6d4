#include "forces/ace/yace_value.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/text.hpp"

namespace lockstep {

YaceValue YaceValue::parse(const std::string& text, const std::string& file) {
  try {
    const YAML::Node root = YAML::Load(text);
    if (!root.IsMap())
      throw LocatedError({file},
                         "this is no ACE model: a .yace file is YAML, and begins with 'elements:'");
    return {root, file, "the file"};
  } catch (const YAML::Exception& error) {
    throw LocatedError({file, error.mark.line + 1, error.mark.column + 1},
                       fmt::format("this is no valid YAML, as a .yace file must be: {}. Was it cut "
                                   "short, or is it an older .ace file?",
                                   error.msg));
  }
}

void YaceValue::refuse(const std::string& message) const {
  const YAML::Mark mark = node_->Mark();
  throw LocatedError({*file_, mark.line + 1, mark.column + 1}, message);
}

std::optional<YaceValue> YaceValue::find(const std::string& key) const {
  if (!node_->IsMap()) refuse(fmt::format("{} must have keys, such as '{}'", key_, key));
  const YAML::Node value = (*node_)[key];
  if (!value.IsDefined()) return std::nullopt;
  return YaceValue(value, *file_, '\'' + key + '\'');
}

YaceValue YaceValue::operator[](const std::string& key) const {
  if (std::optional<YaceValue> value = find(key)) return *value;
  refuse(fmt::format("{} lacks '{}' here", key_, key));
}

std::vector<std::pair<YaceValue, YaceValue>> YaceValue::pairs() const {
  if (!node_->IsMap()) refuse(fmt::format("{} must have keys", key_));
  std::vector<std::pair<YaceValue, YaceValue>> all;
  for (const auto& pair : *node_)
    all.emplace_back(YaceValue(pair.first, *file_, "a key of " + key_),
                     YaceValue(pair.second, *file_, key_));
  return all;
}

std::vector<YaceValue> YaceValue::items(std::optional<std::size_t> count) const {
  if (!node_->IsSequence()) refuse(fmt::format("{} must be a list here", key_));
  if (count && node_->size() != *count)
    refuse(fmt::format("{} must have {} items here, and has {}", key_, *count, node_->size()));
  std::vector<YaceValue> all;
  for (const YAML::Node& item : *node_) all.push_back({item, *file_, key_});
  return all;
}

std::string YaceValue::text() const {
  if (!node_->IsScalar()) refuse(fmt::format("{} must have a single value here", key_));
  return node_->Scalar();
}

double YaceValue::number(double least, double most) const {
  const std::optional<double> value = parse_number(text());
  if (!value || !(*value >= least && *value <= most))
    refuse(fmt::format("{} must be a number from {:g} to {:g}, not '{:.40}'", key_, least, most,
                       text()));
  return *value;
}

int YaceValue::integer(int least, int most) const {
  const double value = number(least, most);
  if (value != std::floor(value)) refuse(fmt::format("{} must be a whole number", key_));
  return static_cast<int>(value);
}

}  // namespace lockstep
