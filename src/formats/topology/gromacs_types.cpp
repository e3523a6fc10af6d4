#include "formats/topology/gromacs_types.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/portable_math.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_definitions = 10'000;
constexpr std::size_t most_dihedral_terms = 64;

/// How many values follow a function.
struct TermColumns {
  std::string_view kind;
  u32 function;
  std::size_t state_a, state_b;
};

const std::vector<TermColumns> term_columns = {{"bond", 1, 2, 2},
                                               {"bond", 2, 2, 2},
                                               {"bond", 3, 3, 3},
                                               {"bond", 5, 0, 0},
                                               {"bond", 6, 2, 2},
                                               {"bond", 7, 2, 0},
                                               {"pair", 1, 2, 2},
                                               {"nonbond_params", 1, 2, 0},
                                               {"angle", 1, 2, 2},
                                               {"angle", 2, 2, 2},
                                               {"angle", 5, 4, 4},
                                               {"angle", 10, 2, 2},
                                               {"dihedral", 1, 3, 3},
                                               {"dihedral", 2, 2, 2},
                                               {"dihedral", 3, 6, 6},
                                               {"dihedral", 4, 3, 3},
                                               {"dihedral", 5, 4, 4},
                                               {"dihedral", 9, 3, 3},
                                               {"constraint", 1, 1, 1},
                                               {"constraint", 2, 1, 1},
                                               {"settle", 1, 2, 0},
                                               {"virtual_sites1", 1, 0, 0},
                                               {"virtual_sites2", 1, 1, 0},
                                               {"virtual_sites2", 2, 1, 0},
                                               {"virtual_sites3", 1, 2, 0},
                                               {"virtual_sites3", 2, 2, 0},
                                               {"virtual_sites3", 3, 2, 0},
                                               {"virtual_sites3", 4, 3, 0},
                                               {"virtual_sites4", 2, 3, 0},
                                               {"position_restraint", 1, 3, 3},
                                               {"position_restraint", 2, 3, 0},
                                               {"dihedral_restraint", 1, 3, 3}};

/// Programs print the same parameters to six digits or more.
bool same_values(const GromacsTypes::Values& a, const GromacsTypes::Values& b) {
  return std::ranges::equal(
      a, b, [](double x, double y) { return std::abs(x - y) <= 5e-6 * std::abs(x); });
}

std::string redefinition(const std::string& name, const Location& earlier) {
  return fmt::format(
      "{} has other values at {}:{}. grompp stops at this too. Remove one of the "
      "definitions, or give the types names of their own",
      name, earlier.source, earlier.line);
}

LocatedError no_row(const std::string& table, u32 function, const GromacsTypes::Names& types,
                    const TopLine& user) {
  return user.fault(
      fmt::format("this line has no values, and [ {} ] has none of function {} for {}", table,
                  function, fmt::join(types, " ")));
}

/// Functions 1 and 9 of dihedrals are one term.
std::pair<std::string, u32> table_key(const std::string& table, u32 function) {
  return {table, table == "dihedraltypes" && function == 9 ? 1 : function};
}

/// A correction map has a direction, and all else reads the same backwards.
GromacsTypes::Names canonical(const GromacsTypes::Names& types) {
  const GromacsTypes::Names reversed(types.rbegin(), types.rend());
  return types.size() == 5 ? types : std::min(types, reversed);
}

}  // namespace

bool GromacsTypes::add(const std::string& section, const TopLine& line) {
  static const std::map<std::string, std::size_t> atoms = {
      {"bondtypes", 2},  {"constrainttypes", 2}, {"pairtypes", 2}, {"nonbond_params", 2},
      {"angletypes", 3}, {"dihedraltypes", 4},   {"cmaptypes", 5}};
  if (section == "defaults") {
    add_defaults(line);
  } else if (section == "atomtypes") {
    add_atom_type(line);
  } else if (atoms.contains(section)) {
    add_row(section, atoms.at(section), line);
  } else {
    // GROMACS passes over these too.
    return section == "implicit_genborn_params" || section == "implicit_surface_params";
  }
  return true;
}

void GromacsTypes::add_defaults(const TopLine& line) {
  if (rule_ != 0)
    throw line.fault("there is a second [ defaults ]. Are two force fields included?");
  // Each choice has a number and a name.
  const auto choice = [&](std::size_t word, const Names& names) {
    const auto named =
        std::ranges::find(names, word < line.words.size() ? lowercase(line.words[word]) : "");
    return named != names.end() ? static_cast<u32>(named - names.begin()) + 1
                                : line.whole(word, 1, static_cast<double>(names.size()));
  };
  if (choice(0, {"lj", "buckingham"}) == 2)
    throw line.fault("Buckingham's potential, nbfunc 2, is not implemented for topologies");
  rule_ = choice(1, {"geometric", "arithmetic", "geomsigeps"});
  const std::size_t count = line.words.size();
  generates_pairs_ = count > 2 && lowercase(line.words[2]).starts_with('y');
  if (count > 3) pair_fudge_ = line.number(3);
  if (count > 4) coulomb_fudge = line.number(4);
  if (count > 5 && line.number(5) != 12)
    throw line.fault("a repulsion of another power than 12 is not implemented");
}

// Between the name and the mass there may be a bonded type, an atomic number, or both.
void GromacsTypes::add_atom_type(const TopLine& line) {
  const auto is_letter = [&](std::size_t word) {
    return word < line.words.size() && line.words[word].size() == 1 &&
           !parse_number(line.words[word]);
  };
  const std::size_t letter = is_letter(5) ? 5 : is_letter(3) ? 3 : 4;
  if (rule_ == 0) throw line.fault("[ defaults ] must come before the atom types");
  if (!is_letter(letter))
    throw line.fault("an atom type must end with its mass, charge, a letter, and two coefficients");
  if (lowercase(line.words[letter]) == "s") throw line.fault("shells are not implemented");
  const bool named = letter == 5 || (letter == 4 && !parse_number(line.words[1]));
  AtomType type = {line.words[named ? 1 : 0],
                   letter == (named ? 5 : 4)
                       ? static_cast<u32>(std::clamp(line.number(letter - 3), 0.0, 118.0))
                       : 0,
                   line.number(letter - 2),
                   line.number(letter - 1),
                   {line.number(letter + 1), line.number(letter + 2)},
                   line.where};
  if (const auto found = atom_types_.find(line.words[0]); found != atom_types_.end()) {
    const AtomType& old = found->second;
    const bool same = old.bonded_name == type.bonded_name && same_values(old.pair, type.pair) &&
                      same_values({old.mass, old.charge}, {type.mass, type.charge});
    type.differs_at = same ? old.differs_at : old.where;
  }
  atom_types_[line.words[0]] = std::move(type);
}

void GromacsTypes::add_row(const std::string& section, std::size_t atoms, const TopLine& line) {
  const bool two_types = atoms == 4 && line.words.size() > 2 && line.words[2].size() == 1 &&
                         parse_number(line.words[2]);
  if (two_types) atoms = 2;
  line.require(atoms + 1, fmt::format("{} types and a function", atoms));
  const u32 function = line.whole(atoms, 1, 99);
  Names types(line.words.begin(), line.words.begin() + static_cast<std::ptrdiff_t>(atoms));
  if (two_types)
    types =
        function == 2 ? Names{types[0], "X", "X", types[1]} : Names{"X", types[0], types[1], "X"};
  if (section == "nonbond_params" && function != 1)
    throw line.fault("only the function 1 of [ nonbond_params ] is implemented");

  Table& table = tables_[table_key(section, function)];
  const auto place = table.places.try_emplace(canonical(types), table.rows.size());
  if (place.second) table.rows.push_back({types});
  std::vector<Block>& blocks = table.rows[place.first->second].blocks;
  if (section != "dihedraltypes" || function != 9 || table.last != types)
    blocks.push_back({line.where});
  const std::string kind = section.substr(0, section.find("types"));
  blocks.back().values.push_back(values_in(line, atoms + 1, kind, function));
  if (blocks.size() > most_definitions || blocks.back().values.size() > most_dihedral_terms)
    throw line.fault(fmt::format("the limit for the same types is {} definitions of {} lines",
                                 most_definitions, most_dihedral_terms));
  table.last = types;
}

void GromacsTypes::check_names() const {
  std::set<std::string> bonded_names = {"X"};
  for (const auto& type : atom_types_) bonded_names.insert(type.second.bonded_name);
  // In the other tables, a slip shows as a term with no values.
  for (const auto& [key, table] : tables_) {
    const bool of_pairs = key.first == "nonbond_params" || key.first == "pairtypes";
    if (!of_pairs && key.first != "dihedraltypes") continue;
    for (const Row& row : table.rows) {
      for (const std::string& name : row.types) {
        if (of_pairs ? !atom_types_.contains(name) : !bonded_names.contains(name))
          objections_.add(row.blocks[0].where,
                          fmt::format("[ atomtypes ] has no '{:.40}', so this line of [ {} ] "
                                      "would be lost. Correct it or remove it",
                                      name, key.first));
      }
    }
  }
}

GromacsTypes::Values GromacsTypes::values_in(const TopLine& line, std::size_t word,
                                             std::string_view kind, u32 function,
                                             bool state_b) const {
  const auto found = std::ranges::find_if(term_columns, [&](const TermColumns& columns) {
    return columns.kind == kind && columns.function == function;
  });
  if (found == term_columns.end())
    return line.numbers_from(word, kind == "cmap" ? line.words.size() : 0);
  Values values = line.numbers_from(word, found->state_a);
  const std::size_t both = found->state_a + found->state_b;
  if (values.size() > found->state_a && values.size() != both)
    objections_.add(
        line.where,
        fmt::format("this line has {} values after its function {}, which takes {}{}",
                    values.size(), function, found->state_a,
                    found->state_b > 0 ? fmt::format(", or {} with state B", both) : ""));
  if (state_b && found->state_b > 0 && values.size() == both)
    values.erase(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(found->state_a));
  values.resize(std::min(values.size(), found->state_a));
  return values;
}

const GromacsTypes::AtomType& GromacsTypes::atom_type(const std::string& name,
                                                      const TopLine& user) const {
  if (!atom_types_.contains(name))
    throw user.fault(fmt::format("[ atomtypes ] has no '{:.40}'", name));
  return atom_types_.at(name);
}

const GromacsTypes::AtomType& GromacsTypes::used_atom_type(const std::string& name,
                                                           const TopLine& user) const {
  const AtomType& type = atom_type(name, user);
  if (type.differs_at)
    objections_.add(type.where,
                    redefinition(fmt::format("the atom type {:.40}", name), *type.differs_at));
  return type;
}

// Of a dihedral's rows, the first with the fewest wildcards counts.
const GromacsTypes::Row* GromacsTypes::best_row(const std::string& table, u32 function,
                                                const Names& types) const {
  const auto found = tables_.find(table_key(table, function));
  if (found == tables_.end()) return nullptr;
  const Table& own = found->second;
  std::pair<std::ptrdiff_t, std::size_t> best = {5, 0};
  for (u32 wild = 0; wild < (types.size() == 4 ? 16 : 1); ++wild) {
    Names pattern = types;
    for (std::size_t n = 0; n < pattern.size(); ++n)
      pattern[n] = (wild >> n & 1) != 0 ? "X" : pattern[n];
    if (const auto place = own.places.find(canonical(pattern)); place != own.places.end())
      best = std::min(best, {std::ranges::count(pattern, "X"), place->second});
  }
  return best.first < 5 ? &own.rows[best.second] : nullptr;
}

const GromacsTypes::Values& GromacsTypes::find_map(const Names& types, const Names& residues,
                                                   const TopLine& user) const {
  if (const auto found = tables_.find({"cmaptypes", 1}); found != tables_.end()) {
    for (const Row& row : found->second.rows) {
      bool fits = true;
      for (std::size_t n = 0; n < types.size(); ++n)
        fits &= row.types[n] == types[n] + "-*" || row.types[n] == types[n] + '-' + residues[n];
      if (fits || row.types == types) return row.blocks[0].values[0];
    }
  }
  throw no_row("cmaptypes", 1, types, user);
}

std::vector<GromacsTypes::Values> GromacsTypes::find(const std::string& table, u32 function,
                                                     const Names& types,
                                                     const TopLine& user) const {
  const Row* row = best_row(table, function, types);
  if (row == nullptr) throw no_row(table, function, types, user);
  const Block& last = row->blocks.back();
  const auto name = [&] { return fmt::format("{} in [ {} ]", fmt::join(row->types, " "), table); };
  for (const Block& block : std::span(row->blocks).first(row->blocks.size() - 1)) {
    if (!std::ranges::is_permutation(block.values, last.values, same_values))
      objections_.add(last.where, redefinition(name(), block.where));
  }
  std::vector<Values> sets;
  for (const Values& values : last.values) {
    if (std::ranges::count(sets, values) == 0) sets.push_back(values);
  }
  if (sets.size() < last.values.size())
    objections_.add(last.where,
                    fmt::format("a line for {} is repeated, and could count once or twice. grompp "
                                "stops at this too. Remove one, or double its force constant",
                                name()));
  return sets;
}

bool GromacsTypes::has_placeholder_types() const {
  return std::ranges::all_of(atom_types_,
                             [](const auto& type) { return type.second.pair[0] == 1; });
}

bool GromacsTypes::has_charmm_types() const {
  const auto is_water_hydrogen = [](const auto& type) {
    const Values& pair = type.second.pair;
    return std::abs(pair[0] - 0.0400014) < 1e-5 && std::abs(pair[1] - 0.192464) < 1e-4;
  };
  return std::ranges::any_of(atom_types_, is_water_hydrogen) ||
         (tables_.contains({"angletypes", 5}) && tables_.contains({"pairtypes", 1}));
}

PairParameters GromacsTypes::pair_from(const Values& values) const {
  if (values.size() < 2) throw InputError("a Lennard-Jones term needs two coefficients");
  if (rule_ == 1) return lennard_jones_from(energy * 1e12 * values[1], energy * 1e6 * values[0]);
  if (values[1] < 0) throw InputError("a Lennard-Jones epsilon is negative");
  // A negative sigma stands for no attraction.
  if (values[0] < 0)
    return lennard_jones_from(4 * energy * values[1] * portable::power(10 * values[0], 12), 0);
  return {{energy * values[1], 10 * values[0]}};
}

PairParameters GromacsTypes::nonbonded(const std::string& a, const std::string& b,
                                       const TopLine& user) const {
  if (best_row("nonbond_params", 1, {a, b}) != nullptr)
    return pair_from(find("nonbond_params", 1, {a, b}, user)[0]);
  const Values& p = atom_type(a, user).pair;
  const Values& q = atom_type(b, user).pair;
  if (p[1] < 0 || q[1] < 0) throw InputError("a Lennard-Jones coefficient is negative");
  const double first =
      rule_ == 2 ? (std::abs(p[0]) + std::abs(q[0])) / 2 : std::sqrt(std::abs(p[0] * q[0]));
  return pair_from({p[0] < 0 || q[0] < 0 ? -first : first, std::sqrt(p[1] * q[1])});
}

PairParameters GromacsTypes::one_four(const std::string& a, const std::string& b,
                                      const TopLine& user) const {
  if (!generates_pairs_ || best_row("pairtypes", 1, {a, b}) != nullptr)
    return pair_from(find("pairtypes", 1, {a, b}, user)[0]);
  PairParameters pair = nonbonded(a, b, user);
  pair.values[0] *= pair_fudge_;
  return pair;
}

}  // namespace lockstep
