// Fortran's namelists, as Amber's input files have them.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/text.hpp"
#include "import/amber/amber_input.hpp"

namespace lockstep::import {
namespace {

struct Token {
  std::string text;
  long line;
  bool quoted = false;
};

/// Adds a line's words, strings and equals signs. Returns true if the namelist ends in it.
bool add_tokens(std::string_view text, const Location& where, std::vector<Token>& tokens) {
  constexpr std::size_t most_tokens = 100000;
  for (;;) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t,")));
    if (text.empty() || text[0] == '!' || text[0] == '#') return false;
    if (text[0] == '/' || text[0] == '&' || text[0] == '$') {
      if (text[0] == '/' || text.size() == 1 || lowercase(text.substr(1, 3)) == "end") return true;
      throw LocatedError(where, "a namelist begins here, but the one before has not ended with /");
    }
    const bool quoted = text[0] == '\'' || text[0] == '"';
    const std::size_t end = quoted           ? text.find(text[0], 1)
                            : text[0] == '=' ? 1
                                             : text.find_first_of(" \t,=/!&");
    if (quoted && end == std::string_view::npos)
      throw LocatedError(where, "this string has no closing quote");
    if (tokens.size() == most_tokens) throw LocatedError(where, "this namelist is too long");
    tokens.push_back(
        {std::string(quoted ? text.substr(1, end - 1) : text.substr(0, end)), where.line, quoted});
    text.remove_prefix(std::min(text.size(), quoted ? end + 1 : end));
  }
}

/// As in Fortran, a name that is set twice has its last value.
void add_settings(const std::vector<Token>& tokens, const std::string& source, Settings& settings) {
  const auto is_equals = [&](std::size_t n) {
    return n < tokens.size() && tokens[n].text == "=" && !tokens[n].quoted;
  };
  std::vector<std::pair<Token, std::string>> pairs;
  for (std::size_t n = 0; n < tokens.size(); ++n) {
    if (is_equals(n + 1) && !is_equals(n)) {
      std::erase_if(pairs, [&](const auto& pair) {
        return lowercase(pair.first.text) == lowercase(tokens[n].text);
      });
      pairs.emplace_back(tokens[n++], "");
    } else if (pairs.empty() || is_equals(n)) {
      throw LocatedError({source, tokens[n].line}, "a namelist has names, each with = and a value");
    } else {
      pairs.back().second += (pairs.back().second.empty() ? "" : " ") + tokens[n].text;
    }
  }
  for (const auto& [name, value] : pairs) settings.add(name.text, value, name.line);
}

}  // namespace

AmberInput read_amber_input(const std::filesystem::path& path) {
  const std::string source = path.string();
  AmberInput input{Settings(source), Settings(source)};
  LineReader reader(path);
  bool has_control = false;
  while (std::optional<std::string> line = reader.next()) {
    const Location start = {source, reader.line_number()};
    const std::string text(trimmed(*line));
    if (text.size() < 2 || text[0] != '&') {
      if (has_control && !text.empty()) input.tail.emplace_back(start.line, text);
      continue;
    }
    const std::size_t end = std::min(text.find_first_of(" \t,/"), text.size());
    const std::string name = lowercase(text.substr(1, end - 1));
    std::vector<Token> tokens;
    for (line = text.substr(end);
         !add_tokens(line.value(), {source, reader.line_number()}, tokens);) {
      line = reader.next();
      if (!line)
        throw LocatedError(start, "this namelist does not end with /. Is the file cut short?");
    }
    // The text between namelists is a comment, unless it redirects a file.
    std::erase_if(input.tail, [](const auto& row) { return !row.second.starts_with("DISANG"); });
    if (name == "wt") {
      add_settings(tokens, source, input.weights.emplace_back(source));
      if (lowercase(trimmed(input.weights.back().text("type"))) == "end") input.weights.pop_back();
    } else if (name == "cntrl" || name == "ewald") {
      add_settings(tokens, source, name == "cntrl" ? input.control : input.ewald);
      has_control = has_control || name == "cntrl";
    } else if (!tokens.empty()) {
      throw LocatedError(start, fmt::format("Lockstep cannot import the namelist &{:.40}", name));
    }
  }
  if (!has_control)
    throw LocatedError(
        {source}, "this has no namelist &cntrl, so it is not an input file of sander or pmemd");
  return input;
}

}  // namespace lockstep::import
