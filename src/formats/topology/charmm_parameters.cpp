#include "formats/topology/charmm_parameters.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include "formats/structure/file_text.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {

constexpr long most_parameter_lines = 1'000'000;
constexpr std::size_t longest_command = 1000;

/// CHARMM reads only the first four letters of a keyword.
bool abbreviates(std::string_view word, std::string_view keyword) {
  return keyword.starts_with(word) && word.size() >= std::min<std::size_t>(4, keyword.size());
}

class CharmmParameterReader {
 public:
  CharmmParameterReader(const std::filesystem::path& path, CharmmParameters& parameters)
      : reader_(path), where_{path.string()}, parameters_(parameters) {}

  void read() {
    while (next_command()) {
      if (words_[0] == "END") {
        enter(Part::script);
      } else if (words_[0] == "MASS") {
        read_mass();
      } else if (part_ == Part::script && abbreviates(words_[0], "RETURN")) {
        break;
      } else if (part_ == Part::script) {
        read_script();
      } else if (part_ != Part::residues && !read_heading()) {
        read_row();
      }
    }
    if (!useful_)
      throw LocatedError({where_.source},
                         "this file has neither CHARMM's parameters nor MASS lines. Give each prm, "
                         "str and rtf file itself in system.parameters");
    if (part_ != Part::script && reader_.unended() && !last_line_.empty())
      throw fault("the file is cut short within this line. If it is whole, add a line with END");
    enter(Part::script);
  }

 private:
  using Types = CharmmParameters::Types;
  using Row = CharmmParameters::Row;
  enum class Part {
    script,
    residues,
    atoms,
    bonds,
    angles,
    dihedrals,
    impropers,
    maps,
    nonbonded,
    nbfix,
    unused
  };

  LocatedError fault(const std::string& what) const { return {where_, what}; }

  /// Reads the words of the next line that has any, with the lines that continue it.
  bool next_command() {
    words_.clear();
    while (const std::optional<std::string> line = reader_.next()) {
      if (words_.empty()) where_ = {where_.source, reader_.line_number(), 1};
      if (reader_.line_number() > most_parameter_lines)
        throw fault("the limit of a parameter file is a million lines");
      const std::string_view text = trimmed(std::string_view(*line).substr(0, line->find('!')));
      last_line_ = text.size() == trimmed(*line).size() ? text : "";
      if (text.starts_with('*') && words_.empty()) continue;
      for (const std::string_view word : split(text)) words_.push_back(uppercase(word));
      if (words_.size() > longest_command) throw fault("the limit of a line is 1,000 words");
      if (words_.empty()) continue;
      if (words_.back() != "-") return true;
      words_.pop_back();
    }
    return !words_.empty();
  }

  bool has_word(std::string_view keyword) const {
    return std::ranges::any_of(words_,
                               [&](const std::string& word) { return abbreviates(word, keyword); });
  }

  void enter(Part part) {
    if (unfinished_map_ != nullptr)
      throw LocatedError(unfinished_map_->where, "this map has too few values");
    if (part_ == Part::script && part != Part::script) ++parameters_.blocks;
    part_ = part;
  }

  /// A stream file is a script, of which only the blocks that it reads in place count.
  void read_script() {
    const std::string& command = words_[0];
    const bool reads = has_word("READ") && (has_word("RTF") || has_word("PARAMETERS"));
    if ((reads && (has_word("NAME") || has_word("UNIT"))) || abbreviates(command, "STREAM"))
      throw fault("this line reads another file. List that file in system.parameters instead");
    if (reads && (command == "IF" || open_conditions_ > 0 || jumped_))
      throw fault(
          "whether CHARMM reads this block depends on an IF or a GOTO, and scripts are not run. "
          "Remove either the condition or the block");
    if (reads) return enter(has_word("RTF") ? Part::residues : Part::atoms);
    jumped_ = has_word("GOTO") || (jumped_ && !abbreviates(command, "LABEL"));
    if (command == "IF" && words_.back() == "THEN") ++open_conditions_;
    if (command == "ENDIF" && open_conditions_ > 0) --open_conditions_;
    if (abbreviates(command, "RESIDUE") || command == "PRES") return enter(Part::residues);
    if (read_heading()) return;
    const auto is_number = [](const std::string& word) { return parse_number(word).has_value(); };
    if (words_.size() > 3 && std::ranges::all_of(std::span(words_).last(2), is_number) &&
        command != "SET" && command != "CALC" && command != "IF")
      throw fault("these parameters are in no section. Do they come after an END?");
  }

  bool read_heading() {
    static const std::map<std::string_view, Part> headings = {
        {"ATOMS", Part::atoms},         {"BONDS", Part::bonds},         {"ANGLES", Part::angles},
        {"THETAS", Part::angles},       {"DIHEDRALS", Part::dihedrals}, {"PHI", Part::dihedrals},
        {"IMPROPERS", Part::impropers}, {"IMPHI", Part::impropers},     {"CMAP", Part::maps},
        {"NONBONDED", Part::nonbonded}, {"NBONDED", Part::nonbonded},   {"NBFIX", Part::nbfix},
        {"HBONDS", Part::unused},       {"NBTHOLE", Part::unused},      {"THOLE", Part::unused}};
    if (abbreviates(words_[0], "EQUIVALENCES"))
      throw fault("the section EQUIVALENCE, which gives types other names, is not implemented");
    const auto found = std::ranges::find_if(
        headings, [&](const auto& heading) { return abbreviates(words_[0], heading.first); });
    if (found == headings.end()) return false;
    enter(found->second);
    if (part_ == Part::nonbonded) {
      read_options();
    } else if (part_ != Part::unused && words_.size() > 3) {
      throw fault(
          "a heading must be alone on its line. Parameters in X-PLOR's format are not implemented");
    }
    return true;
  }

  /// The cutoffs and switches among these are only defaults, and the deck states its own.
  void read_options() {
    if (has_word("RDIELECTRIC") || has_word("GEOMETRIC"))
      throw fault("the options RDIE and GEOM of NONBONDED are not implemented");
    for (std::size_t n = 1; n + 1 < words_.size(); ++n) {
      const bool mode = abbreviates(words_[n], "NBXMOD");
      if (words_[n] == "EPS" && number(n + 1) != 1)
        throw fault("EPS must be 1 here. Give a permittivity as epsilon_r under electrostatics");
      if (!mode && !abbreviates(words_[n], "E14FAC")) continue;
      std::optional<double>& option = mode ? parameters_.exclusion_mode : parameters_.coulomb_14;
      const double value = number(n + 1);
      if (mode && (value < 1 || value > 5 || value != std::floor(value)))
        throw fault("only the values 1 to 5 of NBXMOD are implemented");
      if (option && *option != value)
        throw fault(
            fmt::format("{} is {:g} here and {:g} in an earlier file, and it holds for all "
                        "atoms",
                        words_[n], value, *option));
      option = value;
    }
  }

  void read_mass() {
    if (words_.size() < 4) throw fault("MASS must be followed by a number, a type and a mass");
    useful_ = true;
    // With -1, CHARMM chooses the number.
    if (number(1) > 0) parameters_.names_by_number[std::llround(number(1))][words_[2]] = number(3);
  }

  double number(std::size_t place) const {
    const std::optional<double> value = parse_number(words_[place]);
    if (!value || std::abs(*value) > 1e9)
      throw fault(fmt::format("'{:.40}' is not a number in range", words_[place]));
    return *value;
  }

  /// Returns the numbers after so many types, which must be as many as one of `counts`.
  Row row_after(std::size_t types, std::array<std::size_t, 2> counts, std::string_view form) const {
    if (words_.size() < types || std::ranges::count(counts, words_.size() - types) == 0)
      throw fault(fmt::format("this line must have {}", form));
    Row row = {{}, where_};
    for (std::size_t n = types; n < words_.size(); ++n) row.values.push_back(number(n));
    return row;
  }

  Types first_words(std::ptrdiff_t count) const { return {words_.begin(), words_.begin() + count}; }

  void read_row() {
    useful_ = true;
    const auto put = [&](std::map<Types, Row>& rows, std::ptrdiff_t types, Row row) {
      rows[either_way(first_words(types))] = std::move(row);
    };
    switch (part_) {
      case Part::bonds:
        return put(parameters_.bonds, 2, row_after(2, {2, 2}, "two types, Kb and b0"));
      case Part::angles:
        return put(parameters_.angles, 3,
                   row_after(3, {2, 4}, "three types, Ktheta and Theta0, and may have Kub and S0"));
      case Part::dihedrals:
        return read_torsion(parameters_.dihedrals);
      case Part::impropers:
        return read_torsion(parameters_.impropers);
      case Part::maps:
        return read_map();
      case Part::nonbonded:
        return put(parameters_.nonbonded, 1,
                   row_after(1, {3, 6},
                             "a type, 0, epsilon and Rmin/2, and may have those three again for "
                             "1-4 pairs"));
      case Part::nbfix:
        return put(parameters_.nbfix, 2,
                   row_after(2, {2, 4},
                             "two types, Emin and Rmin, and may have those two again for 1-4 "
                             "pairs"));
      case Part::atoms:
        throw fault(fmt::format("'{:.40}' is neither MASS nor a heading", words_[0]));
      case Part::script:
      case Part::residues:
      case Part::unused:
        break;
    }
  }

  /// Within a block, other multiplicities add up. A later block replaces them all, as in CHARMM.
  void read_torsion(std::map<Types, CharmmParameters::Torsion>& torsions) {
    const Row row = row_after(4, {3, 3}, "four types, a constant, a multiplicity and an angle");
    const double multiplicity = row.values[1];
    if (multiplicity < 0 || multiplicity > 64 || multiplicity != std::floor(multiplicity))
      throw fault("a multiplicity is a whole number from 0 to 64");
    const Types types = either_way(first_words(4));
    CharmmParameters::Torsion& torsion = torsions[types];
    std::set<double>& dropped = dropped_[&torsion];
    if (std::exchange(torsion.block, parameters_.blocks) != parameters_.blocks) {
      for (const Row& term : std::exchange(torsion.terms, {})) {
        if (term.values[0] != 0) dropped.insert(term.values[1]);
      }
    }
    std::erase_if(torsion.terms, [&](const Row& term) { return term.values[1] == multiplicity; });
    torsion.terms.push_back(row);
    dropped.erase(multiplicity);
    torsion.lost_terms = !dropped.empty();
  }

  void read_map() {
    if (unfinished_map_ == nullptr) {
      const Row row = row_after(8, {1, 1}, "the eight types of a map and its number of points");
      const double points = row.values[0];
      if (points < 3 || points > 360 || points != std::floor(points))
        throw fault("a map has from 3 to 360 points along each angle");
      unfinished_map_ = &(parameters_.maps[first_words(8)] = row);
      return;
    }
    std::vector<double>& values = unfinished_map_->values;
    for (std::size_t n = 0; n < words_.size(); ++n) values.push_back(number(n));
    const auto size = static_cast<std::size_t>(values[0] * values[0]) + 1;
    if (values.size() > size) throw fault("the map that ends here has too many values");
    if (values.size() == size) unfinished_map_ = nullptr;
  }

  LineReader reader_;
  Location where_;
  CharmmParameters& parameters_;
  std::vector<std::string> words_;
  std::string last_line_;  ///< Those of the last line, unless a comment follows them.
  Part part_ = Part::script;
  Row* unfinished_map_ = nullptr;
  std::map<const CharmmParameters::Torsion*, std::set<double>> dropped_;
  int open_conditions_ = 0;
  bool jumped_ = false;  ///< True between a GOTO and the next LABEL.
  bool useful_ = false;
};

/// In a pattern, X stands for a wildcard and a dot for the atom's own type.
const CharmmParameters::Torsion* first_match(
    const std::map<CharmmParameters::Types, CharmmParameters::Torsion>& torsions,
    const CharmmParameters::Types& types, std::string_view patterns) {
  for (const std::string_view pattern : split(patterns)) {
    CharmmParameters::Types key = types;
    for (std::size_t n = 0; n < key.size(); ++n) {
      if (pattern[n] == 'X') key[n] = "X";
    }
    if (const auto found = torsions.find(either_way(key)); found != torsions.end())
      return &found->second;
  }
  return nullptr;
}

}  // namespace

void CharmmParameters::read(const std::filesystem::path& path) {
  CharmmParameterReader(path, *this).read();
}

const CharmmParameters::Torsion* CharmmParameters::dihedral_of(const Types& types) const {
  return first_match(dihedrals, types, ".... X... ...X X..X");
}

const CharmmParameters::Torsion* CharmmParameters::improper_of(const Types& types) const {
  return first_match(impropers, types, ".... .XX. X... ...X X..X XX.. ..XX .X.. ..X. .XXX XXX.");
}

CharmmParameters::Types either_way(CharmmParameters::Types types) {
  if (std::lexicographical_compare(types.rbegin(), types.rend(), types.begin(), types.end()))
    std::ranges::reverse(types);
  return types;
}

}  // namespace lockstep
