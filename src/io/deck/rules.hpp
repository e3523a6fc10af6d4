// The words in which the schema is written.
#pragma once

#include "io/deck/schema.hpp"

namespace lockstep::rules {

using Type = Rule::Type;
using Words = std::vector<std::string>;

inline Rule boolean() { return {.type = Type::boolean}; }
inline Rule text() { return {.type = Type::text}; }
inline Rule integer(double least, double most) {
  return {.type = Type::integer, .least = least, .most = most};
}

// The ranges keep everything that is derived from a deck's numbers within float32.
inline Rule positive(Dimension dimension, double least = 1e-9, double most = 1e9) {
  return {.type = Type::number, .dimension = dimension, .least = least, .most = most};
}
inline Rule or_zero(Rule rule) {
  rule.zero_allowed = true;
  return rule;
}
inline Rule choice(Words choices, Words planned = {}) {
  return {.type = Type::choice, .choices = std::move(choices), .planned = std::move(planned)};
}
inline Rule list(const Rule& item, double least, double most) {
  return {.type = Type::list, .least = least, .most = most, .parts = {item}};
}
inline Rule triple(const Rule& item) { return list(item, 3, 3); }
inline Rule table(std::vector<Key> keys, Words planned = {}) {
  return {.type = Type::table, .keys = std::move(keys), .planned = std::move(planned)};
}
inline Rule dictionary(const Rule& value) { return {.type = Type::dictionary, .parts = {value}}; }
inline Rule either(const Rule& one, const Rule& other) {
  return {.type = Type::either, .parts = {one, other}};
}

/// Tables whose first key is `type`. That picks one of them.
inline Rule typed(std::vector<Rule> tables, Words planned = {}) {
  return {.type = Type::typed, .parts = std::move(tables), .planned = std::move(planned)};
}

inline Rule length() { return positive(Dimension::length, 1e-3, 1e8); }

/// A number, or a ramp from one to another over a stage.
inline Rule ramped(const Rule& number) {
  return either(number, table({{"from", number, required}, {"to", number, required}}));
}

}  // namespace lockstep::rules
