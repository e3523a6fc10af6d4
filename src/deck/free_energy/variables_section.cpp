#include "deck/free_energy/variables_section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/portable_math.hpp"
#include "deck/deck.hpp"
#include "deck/stages/stage_parts.hpp"
#include "formats/molecule_files.hpp"
#include "formats/text.hpp"
#include "schema/rules.hpp"
#include "schema/values.hpp"

namespace lockstep {
namespace {

using VariableKind = CollectiveVariable::Kind;

constexpr std::size_t most_variables = 64;

struct VariableType {
  const char* name;
  VariableKind kind;
  std::size_t points;
};

constexpr auto variable_types =
    std::to_array<VariableType>({{"distance", VariableKind::distance, 2},
                                 {"position", VariableKind::position, 1},
                                 {"angle", VariableKind::angle, 3},
                                 {"dihedral", VariableKind::dihedral, 4},
                                 {"gyration", VariableKind::gyration, 1},
                                 {"rmsd", VariableKind::rmsd, 1},
                                 {"coordination", VariableKind::coordination, 2}});

const VariableType& type_of(const Node& node) {
  return *std::ranges::find(variable_types, node["type"].text, &VariableType::name);
}

std::vector<Key> variable_keys(const VariableType& type) {
  using namespace rules;
  const Rule id = integer(1, 0x1p53), axis = choice({"x", "y", "z"});
  const auto count = static_cast<double>(type.points);
  const Key group = {"group", text(), "Its atoms"};
  const Key weights = {"weights", choice({"mass", "equal"}), "Of the atoms of a group",
                       type.kind == VariableKind::rmsd ? "equal" : "mass"};
  std::vector<Key> keys = {{"type", choice({type.name}), "The kind of variable", required}};
  if (type.kind == VariableKind::coordination) {
    keys.insert(
        keys.end(),
        {{"between", list(text(), 2, 2), "Two groups. Each pair with an atom of each counts"},
         {"group", text(), "In place of `between`: each pair within this group counts"},
         {"r0", length(), "A pair counts (1 − xⁿ)/(1 − xᵐ), with x = (r − d0)/r0", required},
         {"d0", or_zero(length()), "Nearer pairs count 1", "0"},
         {"n", integer(1, 16), "The lower power", "6"},
         {"m", integer(2, 32), "The higher power. Default: 2n"},
         {"cutoff", length(),
          "The function is stretched to be zero here. Default: where it has fallen to about "
          "1e-5"}});
  } else if (type.points == 1) {
    keys.insert(
        keys.end(),
        {group, {"atoms", list(id, 1, 1e6), "In place of `group`: the ids of its atoms"}, weights});
  } else {
    keys.insert(keys.end(), {{"atoms", list(id, count, count), "The ids of its atoms"},
                             {"between", list(text(), count, count),
                              "In place of `atoms`: groups, which count by their centres"},
                             weights});
  }
  if (type.kind == VariableKind::distance)
    keys.push_back({"axis", axis,
                    "It is then only this component, with its sign, from the first to the second"});
  if (type.kind == VariableKind::position)
    keys.push_back({"axis", axis, "The coordinate of the atoms' centre", required});
  if (type.kind == VariableKind::rmsd)
    keys.push_back({"file", text(),
                    "The reference, as a GRO or PDB file with all atoms or just these. Default: "
                    "the starting structure"});
  return keys;
}

CollectiveVariable::Point point_of(std::vector<u32> ids, const Node& node, const System& system) {
  CollectiveVariable::Point point = {std::move(ids)};
  const bool by_mass =
      point.ids.size() > 1 && node.find("weights") != nullptr && node["weights"].text == "mass";
  for (const u32 id : point.ids) point.weights.push_back(by_mass ? system.atoms[id].mass : 1);
  const double sum = std::accumulate(point.weights.begin(), point.weights.end(), 0.0);
  if (sum == 0)
    throw LocatedError(node.where,
                       "a group of virtual sites has no centre of mass. Set weights: equal");
  for (double& weight : point.weights) weight /= sum;
  return point;
}

std::vector<CollectiveVariable::Point> read_points(const Node& node, const VariableType& type,
                                                   const Model& model) {
  const auto has = [&](const char* key) { return node.find(key) != nullptr; };
  if (std::ranges::count_if(std::array{"atoms", "between", "group"}, has) != 1)
    throw LocatedError(node.where,
                       fmt::format("this variable needs either {}, and not both",
                                   type.kind == VariableKind::coordination ? "'between' or 'group'"
                                   : type.points == 1                      ? "'group' or 'atoms'"
                                                      : "'atoms' or 'between'"));
  const System& system = model.system;
  std::vector<std::vector<u32>> sets;
  std::set<u32> seen;
  for (const Node& id : items_of(node, "atoms")) {
    if (sets.size() < type.points) sets.emplace_back();
    sets.back().push_back(atom_with_id(system, id));
    if (!seen.insert(sets.back().back()).second)
      throw LocatedError(id.where, "this atom is named twice");
  }
  for (const Node& name : items_of(node, has("group") ? "group" : "between")) {
    std::vector<u32> ids = system.ids_in(group_index(model.groups, &name));
    if (std::ranges::count(sets, ids) > 0)
      throw LocatedError(name.where, fmt::format("these are the same atoms twice{}",
                                                 type.kind == VariableKind::coordination
                                                     ? ". For the pairs within a group, use 'group'"
                                                     : ""));
    sets.push_back(std::move(ids));
  }
  // The kernel has an item for each atom of the first.
  if (type.kind == VariableKind::coordination && sets.front().size() < sets.back().size())
    std::swap(sets.front(), sets.back());
  std::vector<CollectiveVariable::Point> points(sets.size());
  std::ranges::transform(sets, points.begin(),
                         [&](const std::vector<u32>& ids) { return point_of(ids, node, system); });
  return points;
}

CollectiveVariable::Contact read_contact(const Node& node) {
  CollectiveVariable::Contact contact = {node["r0"].number, node["d0"].number,
                                         static_cast<u32>(node["n"].integer)};
  contact.m = node.find("m") != nullptr ? static_cast<u32>(node["m"].integer) : 2 * contact.n;
  if (contact.m <= contact.n) throw LocatedError(node["m"].where, "m must be larger than n");
  contact.cutoff =
      node.find("cutoff") != nullptr
          ? node["cutoff"].number
          : contact.d0 + contact.r0 * portable::pow(1e5, 1.0 / (contact.m - contact.n));
  const double x = (contact.cutoff - contact.d0) / contact.r0;
  if (x < 0.1 || portable::power(x, static_cast<int>(contact.m)) > 1e28)
    throw LocatedError(node.where,
                       "the cutoff must lie beyond d0, and not so far that x to the power m passes "
                       "1e28. Give another 'cutoff'");
  return contact;
}

CollectiveVariable read_variable(const Node& node, const Model& model) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (node.key.empty() || !std::ranges::all_of(node.key, plain))
    throw LocatedError(node.key_where, "a variable's name has letters, digits, '_' and '-'");
  const std::string name = lowercase(node.key);
  if (name.starts_with("du_") || name.starts_with("delta_u_") ||
      std::ranges::count(std::array{"bias", "bias_work", "lambda", "springs", "free_energy",
                                    "error", "reweighted"},
                         name) > 0)
    throw LocatedError(
        node.key_where,
        fmt::format("'{}' is the name of another column. Give the variable another", node.key));
  const VariableType& type = type_of(node);
  CollectiveVariable variable = {node.key, type.kind, read_points(node, type, model)};
  if (const Node* axis = node.find("axis")) {
    variable.direction[static_cast<std::size_t>(axis->text[0] - 'x')] = 1;
    if (type.kind == VariableKind::distance) variable.kind = VariableKind::component;
  }
  if (type.kind == VariableKind::coordination) variable.contact = read_contact(node);
  const std::size_t least = type.kind == VariableKind::rmsd       ? 3
                            : type.kind == VariableKind::gyration ? 2
                                                                  : 1;
  if (variable.points.front().ids.size() < least)
    throw LocatedError(node.where, fmt::format("this variable needs at least {} atoms", least));
  return variable;
}

/// A molecule that the file has wrapped is followed from atom to atom.
std::vector<Vec3> places_in_file(const Node& file, const std::vector<u32>& ids, const Model& model,
                                 Problems& problems) {
  const std::filesystem::path path = file.text;
  const std::string format =
      lowercase((path.extension() == ".gz" ? path.stem() : path).extension().string());
  if (model.units.reduced() || (format != ".gro" && format != ".pdb"))
    throw LocatedError(file.where,
                       "a reference is a .gro or a .pdb file, and needs units: real or metal");
  const Coordinates given = format == ".gro" ? read_gro(path, std::nullopt, problems)
                                             : read_pdb(path, std::nullopt, problems);
  const bool whole = given.positions.size() == model.system.atoms.size();
  if (!whole && given.positions.size() != ids.size())
    throw LocatedError(
        file.where,
        fmt::format("this file has {} atoms. It needs the system's {}, or the variable's {}",
                    given.positions.size(), model.system.atoms.size(), ids.size()));
  std::vector<Vec3> places;
  for (std::size_t n = 0; n < ids.size(); ++n) {
    Vec3 place = given.positions[whole ? ids[n] : n];
    for (std::size_t axis = 0; n > 0 && given.box && axis < 3; ++axis)
      place = place - std::round(dot(place - places.back(), reciprocal_of(*given.box)[axis])) *
                          (*given.box)[axis];
    places.push_back(place);
  }
  return places;
}

void store_references(const Node& section, const std::vector<CollectiveVariable>& variables,
                      Model& model, Problems& problems) {
  System& system = model.system;
  std::vector<std::array<float, 4>> all;
  for (const CollectiveVariable& variable : variables) {
    for (const auto& [ids, weights] : variable.points) {
      std::vector<Vec3> places(ids.size());
      if (const Node* file = section[variable.name].find("file")) {
        places = places_in_file(*file, ids, model, problems);
      } else if (variable.kind == VariableKind::rmsd) {
        std::ranges::transform(ids, places.begin(), [&](u32 id) {
          return unwrapped_coordinates(system, id) * system.box.vectors();
        });
      }
      const Vec3 centre =
          std::inner_product(weights.begin(), weights.end(), places.begin(), Vec3{});
      for (const Vec3& place : places) {
        const Vec3 own = system.box.to_engine(place - centre);
        all.push_back(
            {portable::to_float(own.x), portable::to_float(own.y), portable::to_float(own.z)});
      }
    }
  }
  if (std::ranges::count(variables, VariableKind::rmsd, &CollectiveVariable::kind) > 0)
    system.extended.set(variable_references, all);
}

}  // namespace

Rule variables_rule() {
  std::vector<Rule> tables(variable_types.size());
  std::ranges::transform(variable_types, tables.begin(), [](const VariableType& type) {
    return rules::table(variable_keys(type));
  });
  return rules::dictionary(rules::typed(std::move(tables)));
}

std::vector<CollectiveVariable> variables_without_atoms(const Node& section) {
  std::vector<CollectiveVariable> variables;
  for (const Node& node : section.children) variables.push_back({node.key, type_of(node).kind});
  return variables;
}

std::vector<std::string> dihedral_names(const std::filesystem::path& deck) {
  const Node root = parse_yaml(read_deck_text(deck), deck);
  std::vector<std::string> names;
  if (root.find("variables") == nullptr) return names;
  for (const Node& node : root["variables"].children) {
    if (node.find("type") != nullptr && node["type"].text == "dihedral")
      names.push_back(lowercase(node.key));
  }
  return names;
}

std::vector<CollectiveVariable> read_variables(Node& section, Model& model,
                                               const std::filesystem::path& folder, bool resumes,
                                               Problems& problems) {
  if (section.children.empty() || section.children.size() > most_variables)
    throw LocatedError(section.key_where,
                       fmt::format("give from 1 to {} variables", most_variables));
  std::vector<CollectiveVariable> variables;
  for (Node& node : section.children) {
    if (std::ranges::any_of(variables, [&](const auto& earlier) {
          return lowercase(earlier.name) == lowercase(node.key);
        }))
      throw LocatedError(node.key_where,
                         "the names of two variables must differ in more than their capitals");
    variables.push_back(read_variable(node, model));
    Node* file = node.find("file");
    if (file != nullptr && !resumes) existing_file(*file, folder);
    if (file != nullptr && resumes)
      file->text =
          std::filesystem::weakly_canonical(std::filesystem::absolute(folder / file->text));
  }
  // Kernels find an atom by its id only in a system that has a topology.
  if (!model.system.topology) model.system.topology = std::make_shared<Topology>();
  if (resumes) return variables;
  make_points_whole(model.system, variables);
  store_references(section, variables, model, problems);
  return variables;
}

}  // namespace lockstep
