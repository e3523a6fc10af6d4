#include "deck/validate.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "deck/schema.hpp"
#include "deck/system/system_parts.hpp"
#include "formats/text.hpp"
#include "model/protocol.hpp"

namespace lockstep {
namespace {

using Type = Rule::Type;
using Kind = Node::Kind;

// A name may be a path, which Linux holds to this length. Formulas have the limit of their parser.
constexpr std::size_t longest_name = 4096;
constexpr std::size_t longest_formula = 19999;
// Only the first twenty faults are shown, and each takes time.
constexpr int most_faults = 100;

void require_length(const std::string& text, std::size_t most, const std::string& what) {
  if (text.size() > most)
    throw InputError(fmt::format("{} is too long: the limit is {} characters", what, most));
}

bool contains(const std::vector<std::string>& words, const std::string& word) {
  return std::ranges::find(words, word) != words.end();
}

std::string hint(const std::string& word, const std::vector<std::string>& choices) {
  if (const auto closest = closest_word(word, choices))
    return fmt::format("Did you mean '{}'?", *closest);
  return fmt::format("The choices are: {}.", fmt::join(choices, ", "));
}

Kind kind_of(const Rule& rule) {
  if (rule.type == Type::list) return Kind::list;
  return rule.type == Type::table || rule.type == Type::dictionary || rule.type == Type::typed
             ? Kind::map
             : Kind::scalar;
}

std::string expectation(const Rule& rule) {
  switch (rule.type) {
    case Type::boolean:
      return "true or false";
    case Type::integer:
      return "a whole number";
    case Type::number:
      return "a number";
    case Type::period:
      return "a number of steps or a time with its unit";
    case Type::text:
      return "a name";
    case Type::choice:
      return fmt::format("{}", fmt::join(rule.choices, " or "));
    case Type::list:
      return rule.least == rule.most ? fmt::format("a list of {} values", rule.most) : "a list";
    case Type::table:
      return fmt::format("a map, such as {{{}: ...}}", rule.keys.front().name);
    case Type::typed:
      return expectation(rule.parts[0]);
    case Type::dictionary:
      return "a map of names to values";
    case Type::anything:
      return "a value";
    case Type::either:
      break;
  }
  return fmt::format("{}, or {}", expectation(rule.parts[0]), expectation(rule.parts[1]));
}

[[noreturn]] void reject(const Node& node, const Rule& rule, const std::string& path) {
  if (node.kind == Kind::empty)
    throw InputError(fmt::format("{} has no value. It must be {}", path, expectation(rule)));
  const std::string found = node.kind == Kind::scalar ? fmt::format("'{:.40}'", node.text)
                            : node.kind == Kind::list ? "a list"
                                                      : "a map";
  throw InputError(fmt::format("{} must be {}, not {}", path, expectation(rule), found));
}

void check_range(double value, const Node& node, const Rule& rule, const std::string& path) {
  if ((value >= rule.least && value <= rule.most) || (value == 0 && rule.zero_allowed)) return;
  if (value <= 0 && rule.least >= 0) {
    throw InputError(fmt::format("{} must be {}, not {}", path,
                                 rule.zero_allowed || rule.least == 0 ? "zero or more" : "positive",
                                 node.text));
  }
  const bool radians = rule.dimension == Dimension::angle && parse_number(node.text);
  throw InputError(fmt::format("{} must be between {:g} and {:g}, not {}{}", path, rule.least,
                               rule.most, node.text,
                               radians ? ". For degrees, write the unit, as in 60 deg" : ""));
}

void check_integer(Node& node, const Rule& rule, const std::string& path) {
  // Digits alone are read exactly, since a seed may need all 64 bits.
  const auto [end, error] =
      std::from_chars(node.text.data(), node.text.data() + node.text.size(), node.integer);
  const std::optional<double> value = parse_number(node.text);
  if (!value || *value != std::floor(*value)) reject(node, rule, path);
  check_range(*value, node, rule, path);
  if (rule.least < 0) {
    node.integer = 0;
    node.number = *value;
    return;
  }
  if (error == std::errc() && *end == '\0') return;
  if (*value > 0x1p53)
    throw InputError(
        fmt::format("{} is too large to be exact: write its digits, up to 2^64 - 1", path));
  node.integer = static_cast<u64>(*value);
}

void check_choice(const Node& node, const Rule& rule, const std::string& path) {
  if (contains(rule.choices, node.text)) return;
  throw InputError(
      fmt::format("{} cannot be '{}'. {}", path, node.text, hint(node.text, rule.choices)));
}

class Validator {
 public:
  explicit Validator(const Node& deck) {
    if (const Node* system = deck.find("system")) flat_ = is_flat(*system);
    const Node* units = deck.find("units");
    if (units != nullptr && contains(deck_rule().keys.front().rule.choices, units->text))
      units_ = &unit_system(units->text);
  }

  void check(Node& node, const Rule& rule, const std::string& path) {
    if (faults_ > most_faults) return;
    if (!problems.attempt(node.where, [&] { check_value(node, rule, path); })) ++faults_;
  }

  Problems problems;

 private:
  void check_value(Node& node, const Rule& rule, const std::string& path) {
    const std::string name = path.empty() ? "the deck" : path;
    if (rule.type == Type::anything) return;
    if (rule.type == Type::either) {
      const auto fitting = std::ranges::find(rule.parts, node.kind, kind_of);
      if (fitting == rule.parts.end()) reject(node, rule, name);
      if (fitting->type == Type::choice && parse_number(node.text) &&
          path.find("coefficients") != std::string::npos) {
        throw InputError(fmt::format("{} needs its species, as in {{Ar: {{{}: {}, ...}}}}", path,
                                     node.key, node.text));
      }
      return check_value(node, *fitting, path);
    }
    if (node.kind != kind_of(rule) && node.find("from") != nullptr)
      throw InputError(fmt::format("{} cannot be a ramp. It must be {}", path, expectation(rule)));
    if (node.kind != kind_of(rule)) reject(node, rule, name);
    switch (rule.type) {
      case Type::boolean:
        if (!node.is_true() && !node.is_false()) reject(node, rule, path);
        return;
      case Type::integer:
        return check_integer(node, rule, path);
      case Type::number:
        if (std::ranges::count(rule.choices, node.text) > 0) return;
        return check_number(node, rule, path);
      case Type::period:
        return check_period(node, rule, path);
      case Type::choice:
        return check_choice(node, rule, path);
      case Type::list:
        return check_list(node, rule, path);
      case Type::table:
        return check_table(node, rule, path);
      case Type::typed:
        return check_typed(node, rule, path);
      case Type::dictionary:
        for (Node& child : node.children) {
          if (!path.starts_with("sweep"))
            require_length(child.key, longest_name, "a key of " + path);
          check(child, rule.parts[0], fmt::format("{}.{}", path, child.key));
        }
        return;
      default:
        require_length(node.text, node.key == "energy" ? longest_formula : longest_name, path);
        if (trimmed(node.text).empty()) reject(node, rule, path);
        if (std::ranges::any_of(node.text, [](unsigned char c) { return c < ' '; }))
          throw InputError(fmt::format("{} must be one line, with no control characters", path));
    }
  }

  void check_number(Node& node, const Rule& rule, const std::string& path) const {
    std::optional<double> value = parse_number(node.text);
    if (!value) {
      std::string_view unit = node.text;
      value = take_number(unit);
      unit = trimmed(unit);
      if (!value || unit.find_first_of(",._'0123456789") == 0) reject(node, rule, path);
      if (units_ == nullptr) return;
      node.has_unit = true;
      try {
        value = units_->convert(*value, unit, rule.dimension);
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", path, error.what()));
      }
    }
    node.number = *value;
    check_range(node.number, node, rule, path);
  }

  void check_period(Node& node, const Rule& rule, const std::string& path) const {
    const std::optional<double> bare = parse_number(node.text);
    std::string_view rest = node.text;
    if (bare ? *bare != std::floor(*bare) : !take_number(rest)) reject(node, rule, path);
    if (bare)
      return check_integer(node, {.type = Type::integer, .least = 1, .most = most_steps}, path);
    check_number(node,
                 {.type = Type::number, .dimension = Dimension::time, .least = 1e-9, .most = 1e18},
                 path);
  }

  void check_list(Node& node, const Rule& rule, const std::string& path) {
    if (flat_ && rule.flat_item != nullptr && node.children.size() == 2)
      node.children.push_back(parse_yaml_at(rule.flat_item, node.where));
    const auto size = static_cast<double>(node.children.size());
    if (size < rule.least || size > rule.most) {
      const std::string wanted = rule.least == rule.most
                                     ? fmt::format("{}", rule.most)
                                     : fmt::format("from {} to {}", rule.least, rule.most);
      throw InputError(fmt::format("{} must have {} items, not {}", path, wanted, size));
    }
    for (std::size_t i = 0; i < node.children.size(); ++i)
      check(node.children[i], rule.parts[0], fmt::format("{}[{}]", path, i));
  }

  // The other keys of an entry depend on its type, so they mean nothing if that is wrong.
  void check_typed(Node& node, const Rule& rule, const std::string& path) {
    Rule types = {.type = Type::choice};
    Node* type = node.find("type");
    for (const Rule& part : rule.parts) {
      const std::vector<std::string>& own = part.keys.front().rule.choices;
      if (type != nullptr && contains(own, type->text)) return check_table(node, part, path);
      types.choices.insert(types.choices.end(), own.begin(), own.end());
    }
    if (type == nullptr)
      throw InputError(fmt::format("{} needs the key 'type': {}", path, expectation(types)));
    check(*type, types, path + ".type");
  }

  void check_table(Node& node, const Rule& rule, const std::string& path) {
    const std::string place = path.empty() ? "the deck" : path;
    const auto path_of = [&path](const std::string& key) {
      return path.empty() ? key : path + '.' + key;
    };
    std::vector<std::string> names;
    std::vector<std::string> misspelt;
    for (const Key& key : rule.keys) names.push_back(key.name);
    for (Node& child : node.children) {
      if (const auto key = std::ranges::find(rule.keys, child.key, &Key::name);
          key != rule.keys.end()) {
        check(child, key->rule, path_of(child.key));
      } else if (++faults_ <= most_faults) {
        problems.add(child.key_where, fmt::format("unknown key '{}' in {}. {}", child.key, place,
                                                  hint(child.key, names)));
        misspelt.push_back(closest_word(child.key, names).value_or(""));
      }
    }

    for (const Key& key : rule.keys) {
      if (key.fallback.empty() || node.find(key.name) != nullptr || contains(misspelt, key.name))
        continue;
      if (key.fallback == required) {
        problems.add(node.where, fmt::format("{} needs the key '{}'", place, key.name));
      } else {
        check(node.set(key.name, parse_yaml_at(key.fallback, node.where)), key.rule,
              path_of(key.name));
      }
    }
  }

  const UnitSystem* units_ = nullptr;
  bool flat_ = false;
  int faults_ = 0;
};

}  // namespace

void validate_deck(Node& deck) {
  if (deck.kind == Kind::empty) throw LocatedError(deck.where, "the deck is empty");
  Validator validator(deck);
  validator.check(deck, deck_rule(), "");
  validator.problems.throw_if_any();
}

void validate_keys(Node& part) {
  Rule rule = deck_rule();
  for (Key& key : rule.keys) key.fallback = key.fallback == required ? "" : key.fallback;
  Validator validator(part);
  validator.check(part, rule, "");
  validator.problems.throw_if_any();
}

}  // namespace lockstep
