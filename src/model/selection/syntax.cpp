#include "model/selection/syntax.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

using namespace std::string_view_literals;

constexpr std::array category_keywords = {
    "protein"sv,     "backbone"sv,     "nucleic"sv, "nucleicbackbone"sv,
    "nucleicbase"sv, "nucleicsugar"sv, "water"sv};
constexpr std::array text_keywords = {"name"sv,    "resname"sv, "type"sv,  "element"sv,
                                      "chainID"sv, "chainid"sv, "segid"sv, "icode"sv};
constexpr std::array integer_keywords = {"resid"sv, "resnum"sv, "resindex"sv,
                                         "index"sv, "bynum"sv,  "id"sv};
constexpr std::array real_keywords = {"mass"sv, "charge"sv};
constexpr std::array structure_keywords = {"and"sv,   "or"sv,     "not"sv,   "all"sv,    "prop"sv,
                                           "group"sv, "same"sv,   "byres"sv, "bonded"sv, "around"sv,
                                           "point"sv, "global"sv, "atom"sv,  "("sv,      ")"sv};
// These end a list of names in MDAnalysis, so they must not pass for names here.
constexpr std::array foreign_keywords = {
    "sphzone"sv,    "sphlayer"sv, "isolayer"sv,  "cyzone"sv,   "cylayer"sv,
    "smarts"sv,     "aromatic"sv, "altloc"sv,    "altLoc"sv,   "record_type"sv,
    "tempfactor"sv, "bfactor"sv,  "occupancy"sv, "radius"sv,   "formalcharge"sv,
    "chirality"sv,  "moltype"sv,  "molnum"sv,    "segindex"sv, "model"sv};
constexpr std::array coordinate_names = {"x"sv, "y"sv, "z"sv};
constexpr std::array comparison_signs = {"<"sv, "<="sv, ">"sv, ">="sv, "=="sv, "!="sv};

// Terms are evaluated by recursion, so their depth must be bounded.
constexpr int deepest_selection = 200;

template <class... Lists>
bool is_among(std::string_view word, const Lists&... lists) {
  return ((std::ranges::count(lists, word) > 0) || ...);
}

bool is_selection_keyword(std::string_view word) {
  return is_among(word, category_keywords, text_keywords, integer_keywords, real_keywords,
                  structure_keywords, foreign_keywords);
}

/// Parentheses and the signs of comparisons need no spaces around them. The `!` of a pattern such
/// as `[!H]*` is no sign.
std::vector<std::string_view> selection_words(std::string_view text) {
  const auto sign_length = [&](std::size_t at) -> std::size_t {
    if (is_among(text.substr(at, 2), comparison_signs)) return text.substr(at, 2).size();
    return "()<>"sv.find(text[at]) != std::string_view::npos ? 1 : 0;
  };
  const auto blank = [&](std::size_t at) {
    return std::isspace(static_cast<unsigned char>(text[at])) != 0;
  };
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at + sign_length(at);
    if (end == at) {
      while (end < text.size() && !blank(end) && sign_length(end) == 0) ++end;
    }
    if (end > at) words.push_back(text.substr(at, end - at));
    at = std::max(end, at + 1);
  }
  return words;
}

/// Removes a finite number from the start of the text.
template <class Number>
std::optional<double> take_leading(std::string_view& text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || !std::isfinite(static_cast<double>(value))) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return static_cast<double>(value);
}

std::optional<double> whole_word_number(std::string_view word) {
  const std::optional<double> value = take_leading<double>(word);
  return word.empty() ? value : std::nullopt;
}

/// Reads numbers and ranges such as "1 5:9 12-14 20 to 30 52A". A dash that follows a space and
/// precedes a digit is a minus sign.
class RangeReader {
 public:
  RangeReader(std::string_view keyword, std::string_view text)
      : keyword_(keyword), text_(text), rest_(text) {}

  std::vector<SelectionTerm::Range> read() {
    std::vector<SelectionTerm::Range> ranges;
    while (!rest_.empty()) {
      const auto [low, low_insertion] = limit();
      const auto [high, high_insertion] =
          skip_separator() ? limit() : std::pair(low, low_insertion);
      if (!rest_.empty() && !skip(" ")) refuse();
      if (std::pair(high, high_insertion) < std::pair(low, low_insertion))
        throw InputError(fmt::format("a range in '{} {}' ends before it begins", keyword_, text_));
      ranges.push_back({low, high, low_insertion, high_insertion});
    }
    return ranges;
  }

 private:
  bool skip(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  bool skip_separator() {
    const bool found = skip(":") || skip("-") || skip(" :") || skip(" - ") || skip(" to ");
    if (found) skip(" ");
    return found;
  }

  std::pair<double, char> limit() {
    const std::optional<double> value =
        is_among(keyword_, real_keywords) ? take_leading<double>(rest_) : take_leading<long>(rest_);
    if (!value) refuse();
    if (keyword_ != "resid" || rest_.empty() ||
        std::isalpha(static_cast<unsigned char>(rest_.front())) == 0)
      return {*value, ' '};
    const char insertion = rest_.front();
    rest_.remove_prefix(1);
    return {*value, insertion};
  }

  [[noreturn]] void refuse() const {
    throw InputError(fmt::format("'{}' takes {}numbers and ranges, as in '{} 1 5:9', and not '{}'",
                                 keyword_, is_among(keyword_, real_keywords) ? "" : "whole ",
                                 keyword_, text_));
  }

  std::string_view keyword_, text_, rest_;
};

class SelectionParser {
 public:
  explicit SelectionParser(std::string_view text) : words_(selection_words(text)) {}

  SelectionTerm parse() {
    if (words_.empty()) throw InputError("the selection is empty");
    SelectionTerm term = expression();
    if (peek() == ")") throw InputError("a ')' has no '(' before it");
    return term;
  }

 private:
  using Kind = SelectionTerm::Kind;

  std::string_view peek() const { return next_ < words_.size() ? words_[next_] : ""; }

  bool skip(std::string_view word) {
    if (peek() != word) return false;
    ++next_;
    return true;
  }

  std::string_view take(std::string_view wanted) {
    if (peek().empty()) throw InputError(fmt::format("{} must follow '{}'", wanted, words_.back()));
    return words_[next_++];
  }

  void descend() {
    if (++depth_ > deepest_selection) throw InputError("the selection is nested too deeply");
  }

  /// As in MDAnalysis, `and` and `or` bind equally, and act from left to right.
  SelectionTerm expression() {
    const int depth = depth_;
    SelectionTerm left = operand();
    while (peek() == "and" || peek() == "or") {
      const Kind kind = take("") == "and" ? Kind::conjunction : Kind::disjunction;
      if (left.kind != kind) {
        descend();
        left = applied({kind}, std::move(left));
      }
      left.operands.push_back(operand());
    }
    if (!peek().empty() && peek() != ")")
      throw InputError(fmt::format("'and' or 'or' must come before '{}'", peek()));
    depth_ = depth;
    return left;
  }

  static SelectionTerm applied(SelectionTerm term, SelectionTerm argument) {
    term.operands.push_back(std::move(argument));
    return term;
  }

  SelectionTerm operand() {
    descend();
    SelectionTerm term = term_after(take("a selection"));
    --depth_;
    return term;
  }

  /// `not` takes the next term alone. The keywords that measure from a selection take all that
  /// follows them.
  SelectionTerm term_after(std::string_view word) {
    if (word == "(") return enclosed();
    if (word == "not") return applied({Kind::negation}, operand());
    if (word == "global") return operand();
    if (word == "byres") return applied({Kind::same, "residue"}, expression());
    if (word == "bonded") return applied({Kind::bonded}, expression());
    if (word == "same") return same();
    if (word == "around") {
      const double radius = distance();
      return applied({.kind = Kind::around, .numbers = {radius}}, expression());
    }
    if (word == "point")
      return {.kind = Kind::point, .numbers = {number(), number(), number(), distance()}};
    if (word == "all") return {Kind::all};
    if (word == "prop") return comparison();
    if (word == "atom") return single_atom();
    if (word == "group") return {Kind::group, std::string(take("the name of a group"))};
    if (is_among(word, category_keywords)) return {Kind::category, std::string(word)};
    if (is_among(word, text_keywords)) return matching(word, values(word));
    if (is_among(word, integer_keywords, real_keywords)) return ranged(word, values(word));
    refuse(word);
  }

  [[noreturn]] static void refuse(std::string_view word) {
    if (is_among(word, foreign_keywords))
      throw InputError(fmt::format("Lockstep does not have MDAnalysis's keyword '{}'", word));
    if (is_selection_keyword(word))
      throw InputError(fmt::format("a selection must come before '{}'", word));
    throw InputError(
        fmt::format("'{0}' is not a keyword. A selection begins with one such as protein, water, "
                    "name, resname, "
                    "resid, chainID, type, element or group, as in 'resname {0}'",
                    word));
  }

  SelectionTerm enclosed() {
    SelectionTerm term = expression();
    if (!skip(")")) throw InputError("a '(' is not closed");
    return term;
  }

  /// A list runs up to the next keyword. A backslash makes a keyword an ordinary name.
  std::vector<std::string> values(std::string_view keyword) {
    std::vector<std::string> list;
    while (!peek().empty() && !is_selection_keyword(peek())) {
      const std::string_view word = take("");
      if (is_among(word, comparison_signs))
        throw InputError(fmt::format("a comparison begins with 'prop', as in 'prop {} {} 1'",
                                     is_among(keyword, text_keywords) ? "mass" : keyword, word));
      list.emplace_back(word.substr(word.starts_with('\\') ? 1 : 0));
    }
    if (list.empty()) throw InputError(fmt::format("a value must follow '{}'", keyword));
    return list;
  }

  static SelectionTerm matching(std::string_view keyword, std::vector<std::string> patterns) {
    return {Kind::text, std::string(keyword == "chainid" ? "chainID" : keyword),
            std::move(patterns)};
  }

  static SelectionTerm ranged(std::string_view keyword, const std::vector<std::string>& list) {
    const std::string text = fmt::format("{}", fmt::join(list, " "));
    return {.kind = Kind::number,
            .name = std::string(keyword),
            .ranges = RangeReader(keyword, text).read()};
  }

  SelectionTerm single_atom() {
    const std::vector<std::string> list = values("atom");
    if (list.size() != 3)
      throw InputError("'atom' takes a segment, a residue's number and a name: 'atom A 12 CA'");
    return {.kind = Kind::conjunction,
            .operands = {matching("segid", {list[0]}), ranged("resnum", {list[1]}),
                         matching("name", {list[2]})}};
  }

  double number() {
    const std::string_view word = take("a number");
    if (const std::optional<double> value = whole_word_number(word)) return *value;
    throw InputError(
        fmt::format("a number must follow '{}', and not '{}'", words_[next_ - 2], word));
  }

  double distance() {
    const double value = number();
    if (value < 0) throw InputError("a distance cannot be negative");
    return value;
  }

  SelectionTerm same() {
    const std::string_view word = take("a property");
    if (!is_among(word, std::array{"residue"sv, "segment"sv, "fragment"sv}, text_keywords,
                  integer_keywords, real_keywords) ||
        !skip("as")) {
      throw InputError(
          "'same' takes residue, segment, fragment or a property and then 'as', as in 'same "
          "residue as name CA'");
    }
    const std::string_view name = word == "segment"   ? "segid"
                                  : word == "chainid" ? "chainID"
                                                      : word;
    return applied({Kind::same, std::string(name)}, expression());
  }

  SelectionTerm comparison() {
    SelectionTerm term{.kind = Kind::comparison, .absolute = skip("abs")};
    const bool reversed = whole_word_number(peek()).has_value();
    if (reversed) {
      term.numbers = {number()};
    } else {
      term.name = take("a property");
    }
    std::string sign(take("a comparison"));
    if (!is_among(sign, comparison_signs))
      throw InputError(fmt::format("'prop' compares with one of {}, as in 'prop mass > 2'",
                                   fmt::join(comparison_signs, " ")));
    if (reversed) {
      term.absolute = skip("abs") || term.absolute;
      term.name = take("a property");
      sign[0] = sign[0] == '<' ? '>' : sign[0] == '>' ? '<' : sign[0];
    } else {
      term.numbers = {number()};
    }
    if (!is_among(term.name, coordinate_names, real_keywords, integer_keywords))
      throw InputError(fmt::format("'prop' takes x, y, z, mass, charge, {}, and not '{}'",
                                   fmt::join(integer_keywords, ", "), term.name));
    term.words = {sign};
    return term;
  }

  std::vector<std::string_view> words_;
  std::size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace

std::vector<std::string> SelectionTerm::groups() const {
  if (kind == Kind::group) return {name};
  std::vector<std::string> names;
  for (const SelectionTerm& operand : operands)
    std::ranges::copy(operand.groups(), std::back_inserter(names));
  return names;
}

SelectionTerm parse_selection(std::string_view text) {
  try {
    return SelectionParser(text).parse();
  } catch (const InputError& error) {
    throw InputError(fmt::format("in the selection '{:.80}{}': {}", text,
                                 text.size() > 80 ? "..." : "", error.what()));
  }
}

}  // namespace lockstep
