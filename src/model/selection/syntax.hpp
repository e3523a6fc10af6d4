// The grammar of selections, which is that of MDAnalysis. docs/selections.md describes it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// A keyword with its arguments, and the selections that it acts on.
struct SelectionTerm {
  enum class Kind {
    conjunction,
    disjunction,
    negation,
    all,
    category,    ///< A class of atoms with a fixed meaning, such as `protein`.
    text,        ///< A property that matches one of the patterns in `words`.
    number,      ///< A property that lies in one of the `ranges`.
    comparison,  ///< `prop`. The operator is `words[0]`, and the right side is `numbers[0]`.
    group,
    same,
    bonded,
    around,
    point
  };

  /// Both ends are included. Only `resid` has insertion codes.
  struct Range {
    double low = 0, high = 0;
    char low_insertion = ' ', high_insertion = ' ';
  };

  Kind kind = Kind::all;
  std::string name;  ///< This is the category, the property or the group.
  std::vector<std::string> words;
  std::vector<double> numbers;
  std::vector<Range> ranges;
  bool absolute = false;  ///< True if a comparison takes the property's magnitude.
  std::vector<SelectionTerm> operands;

  /// Returns the names of all groups that this term and its operands use.
  std::vector<std::string> groups() const;
};

/// Throws InputError, with the word that is at fault.
SelectionTerm parse_selection(std::string_view text);

}  // namespace lockstep
