#include "app/deck_reference.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>

#include "deck/schema.hpp"

namespace lockstep {
namespace {

using Phrases = std::vector<std::string>;

constexpr std::string_view reference_head = R"(# The keys of a deck

`lockstep schema --markdown` makes this page. [The deck](deck.md), [Forces](forces.md), [Molecules](molecules.md),
[Protocols](protocols.md) and [Sweeps](sweeps.md) say more. A number is in the deck's units. A length, a time and the like may also
have [a unit](deck.md#units). A ramp is `{from: 2, to: 1}`, over a stage. A period is a number of steps, or a time with its unit.
)";

void add_once(Phrases& phrases, const std::string& phrase) {
  if (std::ranges::count(phrases, phrase) == 0) phrases.push_back(phrase);
}

std::string in_code(const Phrases& words) { return fmt::format("`{}`", fmt::join(words, "`, `")); }

bool is_ramp(const Rule& rule) { return !rule.keys.empty() && rule.keys.front().name == "from"; }

std::string value_of(const Rule& rule) {
  using enum Rule::Type;
  switch (rule.type) {
    case boolean:
      return "true or false";
    case integer:
      return "integer";
    case number: {
      const std::string_view name = name_of(rule.dimension);
      return std::string(name.substr(name.rfind(' ') + 1)) +
             (rule.choices.empty() ? "" : " or " + in_code(rule.choices));
    }
    case period:
      return "period";
    case text:
      return rule.holds_a_number ? "number" : "text";
    case choice:
      return in_code(rule.choices);
    case list:
      return rule.least == rule.most ? fmt::format("[{} × {}]", rule.most, value_of(rule.parts[0]))
                                     : fmt::format("[{}, ...]", value_of(rule.parts[0]));
    case dictionary:
      return fmt::format("{{name: {}}}", value_of(rule.parts[0]));
    case anything:
      return "value";
    case table:
    case typed:
      return is_ramp(rule) ? "ramp" : "keys";
    case either:
      break;
  }
  Phrases parts;
  for (const Rule& part : rule.parts) add_once(parts, value_of(part));
  return fmt::to_string(fmt::join(parts, " or "));
}

/// A rule, and the types of entry for which it holds. If no type is listed, it holds for all.
struct Variant {
  const Rule* rule;
  Phrases types;
};

void find_tables(const Variant& variant, std::vector<Variant>& tables) {
  const Rule& rule = *variant.rule;
  if (rule.type == Rule::Type::table && !is_ramp(rule)) tables.push_back(variant);
  for (const Rule& part : rule.parts) {
    find_tables(
        {&part, rule.type == Rule::Type::typed ? part.keys.front().rule.choices : variant.types},
        tables);
  }
}

/// A key, with its rules in all the types of entry in which it has the same meaning.
struct Entry {
  const Key* key;
  std::vector<Variant> variants;

  std::string value() const {
    Rule choices = {.type = Rule::Type::choice};
    Phrases values;
    for (const Variant& variant : variants) {
      if (variant.rule->type != Rule::Type::choice) add_once(values, value_of(*variant.rule));
      for (const std::string& word : variant.rule->choices) add_once(choices.choices, word);
    }
    return values.empty() ? value_of(choices) : fmt::to_string(fmt::join(values, " or "));
  }
};

Phrases types_of(const std::vector<Variant>& variants) {
  Phrases types;
  for (const Variant& variant : variants) {
    for (const std::string& type : variant.types) add_once(types, type);
  }
  return types;
}

std::vector<Entry> entries_of(const std::vector<Variant>& tables) {
  std::vector<Entry> entries;
  for (const Variant& table : tables) {
    for (const Key& key : table.rule->keys) {
      auto entry = std::ranges::find_if(entries, [&](const Entry& other) {
        return std::tie(other.key->name, other.key->meaning, other.key->fallback) ==
               std::tie(key.name, key.meaning, key.fallback);
      });
      if (entry == entries.end()) entry = entries.insert(entry, {&key});
      entry->variants.push_back({&key.rule, table.types});
    }
  }
  return entries;
}

class ReferencePage {
 public:
  ReferencePage() { add_section("", {{&deck_rule()}}); }

  std::string text() const { return fmt::format("{}{}", reference_head, fmt::join(sections_, "")); }

 private:
  /// Returns the anchor of the section that lists the variants' keys, which may be an earlier
  /// section. The anchor is empty if they have no keys.
  std::string add_section(const std::string& path, const std::vector<Variant>& variants) {
    std::vector<Variant> tables;
    for (const Variant& variant : variants) find_tables(variant, tables);
    if (tables.empty()) return "";
    const std::size_t place = sections_.size();
    sections_.emplace_back();
    const std::string rows = rows_of(path, tables);
    std::string anchor = std::regex_replace(path, std::regex("[^a-z_]"), "");
    if (const auto [known, fresh] = anchors_.try_emplace(rows, anchor); !fresh)
      return known->second;
    if (const int earlier = uses_[anchor]++; earlier > 0)
      anchors_[rows] = anchor += fmt::format("-{}", earlier);
    const Phrases types = types_of(variants);
    sections_[place] = fmt::format(
        "{}{}\n| Key | Value | Meaning |\n|---|---|---|\n{}",
        path.empty()
            ? ""
            : fmt::format("\n{} `{}`\n", path.find('.') == std::string::npos ? "##" : "###", path),
        types.empty() ? "" : fmt::format("\nFor {}.\n", in_code(types)), rows);
    return anchor;
  }

  std::string rows_of(const std::string& path, const std::vector<Variant>& tables) {
    std::vector<std::pair<Phrases, std::string>> rows;
    for (const Entry& entry : entries_of(tables)) {
      const Key& key = *entry.key;
      std::string value = entry.value();
      const std::string anchor =
          add_section(path.empty() ? key.name : path + '.' + key.name, entry.variants);
      value = std::regex_replace(value, std::regex("keys"), fmt::format("[keys](#{})", anchor));
      std::string meaning = key.meaning;
      if (const Phrases types = types_of(entry.variants); types != types_of(tables))
        meaning = fmt::format("{}: {}", in_code(types), meaning);
      if (key.fallback == required) {
        meaning += ". Required";
      } else if (!key.fallback.empty() && key.fallback != "{}" && key.fallback != "[]") {
        meaning += fmt::format(". Default: `{}`", key.fallback);
      }
      const std::string rest = fmt::format("{} | {}", value, meaning);
      if (rows.empty() || rows.back().second != rest) rows.emplace_back(Phrases(), rest);
      rows.back().first.push_back(key.name);
    }
    std::string text;
    for (const auto& [names, rest] : rows)
      text += fmt::format("| {} | {} |\n", in_code(names), rest);
    return text;
  }

  Phrases sections_;
  std::map<std::string, std::string> anchors_;  ///< The key is the text of a section's rows.
  std::map<std::string, int> uses_;             ///< This counts the uses of each heading.
};

}  // namespace

std::string deck_reference() { return ReferencePage().text(); }

}  // namespace lockstep
