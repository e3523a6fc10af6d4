// What the keys of a deck may hold.
#pragma once

#include <string>
#include <vector>

#include "core/units.hpp"

namespace lockstep {

struct Key;

/// What a value may be.
struct Rule {
  enum class Type {
    boolean,
    integer,
    number,
    period,  ///< Steps, or a time with its unit.
    text,
    choice,
    list,
    table,       ///< A map with declared keys.
    dictionary,  ///< A map whose keys are the user's names.
    either,      ///< The first of `parts` that has the value's shape.
    typed,       ///< The one of `parts`, which are tables, that allows the value's `type`.
    anything     ///< It is checked where it is used.
  };

  Type type = Type::text;
  Dimension dimension = Dimension::none;
  double least = 0;
  double most = 0;
  bool zero_allowed = false;         ///< Although it is under `least`.
  std::vector<std::string> choices;  ///< A number may have some too, which stand in its place.
  bool holds_a_number = false;       ///< For text, whose unit is known only where it is used.
  std::vector<Key> keys;
  std::vector<Rule> parts;          ///< The rule of each item or value, or the alternatives.
  const char* flat_item = nullptr;  ///< The third of a list, which two dimensions may leave out.
};

struct Key {
  std::string name;
  Rule rule;
  std::string meaning;  ///< In Markdown, for the reference page and for editors.
  /// YAML for the default, or `required`. Empty for a key that can be absent.
  std::string fallback;
};

constexpr const char* required = "required";

}  // namespace lockstep
