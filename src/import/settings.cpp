#include "import/settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "formats/text.hpp"

namespace lockstep::import {
namespace {

std::string bare(std::string_view word) {
  std::string result = lowercase(word);
  std::erase_if(result, [](char c) { return c == '-' || c == '_'; });
  return result;
}

}  // namespace

void Settings::add(const std::string& key, const std::string& value, long line) {
  constexpr std::size_t most_settings = 10000;
  if (value.empty()) return;
  if (const Setting* earlier = find(key))
    throw LocatedError({source_, line},
                       fmt::format("'{:.60}' is set on line {} already", key, earlier->line));
  if (settings_.size() == most_settings)
    throw LocatedError({source_, line}, fmt::format("the limit is {} settings", most_settings));
  settings_.push_back({key, value, line});
}

const Settings::Setting* Settings::find(std::string_view key) const {
  const auto found =
      std::ranges::find(settings_, bare(key), [](const Setting& one) { return bare(one.key); });
  return found != settings_.end() ? &*found : nullptr;
}

bool Settings::has(std::string_view key) const { return find(key) != nullptr; }

Location Settings::where(std::string_view key) const {
  return {source_, has(key) ? find(key)->line : 0};
}

std::string Settings::quoted(std::string_view key) const {
  const Setting* setting = find(key);
  return setting != nullptr ? fmt::format("{} = {:.80}", setting->key,
                                          fmt::to_string(fmt::join(split(setting->value), " ")))
                            : fmt::format("{}'s default", key);
}

std::string Settings::text(std::string_view key, const std::string& fallback) {
  pass_over(key);
  return has(key) ? find(key)->value : fallback;
}

std::vector<std::string> Settings::words(std::string_view key) {
  const std::string value = text(key);
  const std::vector<std::string_view> parts = split(value);
  return {parts.begin(), parts.end()};
}

std::vector<double> Settings::numbers(std::string_view key) {
  std::vector<double> values;
  for (const std::string& word : words(key)) {
    const std::optional<double> value = parse_number(word);
    if (!value) refuse(key, fmt::format("'{:.40}' is not a number", word));
    values.push_back(*value);
  }
  return values;
}

double Settings::number(std::string_view key, double fallback) {
  const std::vector<double> values = numbers(key);
  if (values.size() > 1) refuse(key, "this takes one number");
  return values.empty() ? fallback : values[0];
}

i64 Settings::whole(std::string_view key, i64 fallback) {
  const double value = number(key, static_cast<double>(fallback));
  if (value != std::floor(value) || std::abs(value) > 0x1p53)
    refuse(key, "this takes a whole number");
  return static_cast<i64>(value);
}

std::string Settings::choice(std::string_view key, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, bare(text(key, choices[0])), bare);
  if (found == choices.end())
    refuse(key, fmt::format("Lockstep can import only these: {}", fmt::join(choices, ", ")));
  return *found;
}

bool Settings::yes(std::string_view key) {
  const std::string answer = choice(key, {"no", "yes", "false", "true"});
  return answer == "yes" || answer == "true";
}

void Settings::refuse(std::string_view key, const std::string& reason) const {
  throw LocatedError(where(key), quoted(key) + ": " + reason);
}

std::vector<std::string> Settings::pass_over(std::string_view keys) {
  std::vector<std::string> names;
  for (std::string_view key : split(keys)) {
    const bool prefix = key.ends_with('*');
    if (!prefix) known_.emplace_back(key);
    const std::string wanted = bare(key.substr(0, key.find('*')));
    for (Setting& setting : settings_) {
      const std::string own = bare(setting.key);
      if (setting.taken || !(prefix ? own.starts_with(wanted) : own == wanted)) continue;
      setting.taken = true;
      names.push_back(setting.key);
    }
  }
  return names;
}

void Settings::refuse_the_rest(Problems& problems) const {
  for (const Setting& setting : settings_) {
    if (setting.taken) continue;
    const std::optional<std::string> closest = closest_word(lowercase(setting.key), known_);
    problems.add({source_, setting.line},
                 fmt::format("Lockstep does not know the setting '{:.60}'. {}", setting.key,
                             closest ? fmt::format("Did you mean '{}'?", *closest)
                                     : "If it does not change the physics, take it out"));
  }
}

}  // namespace lockstep::import
