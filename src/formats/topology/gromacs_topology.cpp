#include <fmt/format.h>

#include <algorithm>

#include "formats/text.hpp"
#include "formats/topology/gromacs_leap_order.hpp"
#include "formats/topology/gromacs_state_b.hpp"

namespace lockstep {
namespace {

/// All that GROMACS has.
constexpr std::string_view top_sections =
    "defaults atomtypes bondtypes constrainttypes pairtypes angletypes dihedraltypes cmaptypes "
    "nonbond_params implicit_genborn_params implicit_surface_params moleculetype atoms bonds pairs "
    "pairs_nb angles dihedrals cmap exclusions constraints settles virtual_sites1 virtual_sites2 "
    "virtual_sites3 virtual_sites4 virtual_sitesn polarization water_polarization "
    "thole_polarization position_restraints angle_restraints angle_restraints_z "
    "distance_restraints orientation_restraints dihedral_restraints system molecules "
    "intermolecular_interactions";

/// Hyphens and underscores do not count, and virtual sites were once called dummies.
std::optional<std::string> known_section(std::string heading) {
  const auto bare = [](std::string name) {
    std::erase_if(name, [](char c) { return c == '-' || c == '_'; });
    return name;
  };
  if (heading.starts_with("dummies")) heading.replace(0, 7, "virtual_sites");
  for (const std::string_view name : split(top_sections)) {
    if (bare(std::string(name)) == bare(heading)) return std::string(name);
  }
  return std::nullopt;
}

class TopReader {
 public:
  TopReader(const UnitSystem& units, const GromacsOptions& options, Problems& problems)
      : problems_(problems),
        objections_(problems),
        force_field_(units, objections_),
        most_atoms_(options.atoms),
        reads_state_b_(options.state_b) {}

  TopologyFile read(const std::filesystem::path& path, const GromacsOptions& options) {
    Preprocessed seen =
        for_each_top_line(path, options, objections_, [&](const TopLine& line) { add(line); });
    const TopLine whole = {{}, {path.string()}};
    if (section_.empty())
      throw whole.fault(
          "this is not an Amber prmtop, and has none of the [ sections ] of a GROMACS top");
    force_field_.check_names();
    LeapOrder leap_order(force_field_);
    for (Template& one : templates_) leap_order.apply(one.lines);
    for (const TopLine& line : molecules_) located(line.where, [&] { add_molecules(line); });
    if (result_.masses.empty()) throw whole.fault("this topology has no [ molecules ]");
    number_small_molecules();
    if (!intermolecular_lines_.empty()) add_intermolecular_terms();
    result_.topology.lennard_jones = pairs_among(result_.species, whole);
    finish_state_b(whole);
    // CHARMM-GUI also writes Amber's force fields, and a converter may leave no comment.
    const bool charmm =
        seen.defines_charmm || (force_field_.has_charmm_defaults() &&
                                (seen.mentions_charmm_gui || force_field_.has_charmm_types()));
    result_.provenance = {Provenance::Program::gromacs, charmm, std::move(seen.included)};
    result_.unused_defines = std::move(seen.unused_defines);
    result_.converted = force_field_.has_placeholder_types();
    return std::move(result_);
  }

 private:
  /// Its lines are read when it is used, so one that is not may have what is not implemented.
  struct Template {
    u32 excluded_bonds = 0;
    std::vector<MoleculeLine> lines;
    std::optional<GromacsStates> states;
  };

  void begin_section(const TopLine& line) {
    const std::optional<std::string> known = known_section(line.words[1]);
    section_ = known.value_or(line.words[1]);
    if (!known)
      objections_.add(line.where, fmt::format("GROMACS has no section [ {:.60} ]", section_));
    intermolecular_ = intermolecular_ || section_ == "intermolecular_interactions";
  }

  void add(const TopLine& line) {
    if (line.words[0] == "[") return begin_section(line);
    // Force fields have a banner before their first heading.
    if (section_.empty() || section_ == "system") return;
    if (line.unended && section_ != "molecules")
      problems_.warn(line.where, "this line has no line ending. Is the file cut short?");
    if (force_field_.add(section_, line)) return;
    if (section_ == "moleculetype") {
      if (!places_.try_emplace(line.words[0], templates_.size()).second)
        throw line.fault(
            fmt::format("there is a [ moleculetype ] '{:.40}' already", line.words[0]));
      templates_.push_back({line.whole(1, 0, 64)});
      in_molecule_ = true;
    } else if (section_ == "molecules") {
      in_molecule_ = false;
      molecules_.push_back(line);
    } else if (intermolecular_) {
      intermolecular_lines_.push_back({section_, line});
    } else if (in_molecule_) {
      templates_.back().lines.push_back({section_, line});
    } else {
      throw line.fault(
          fmt::format("the section [ {:.60} ] is not implemented outside a molecule", section_));
    }
  }

  /// The case of the name counts only where it tells two apart.
  Template& template_for(const TopLine& line) {
    auto found = places_.find(line.words[0]);
    const auto alike = [&](const auto& one) {
      return lowercase(one.first) == lowercase(line.words[0]);
    };
    if (found == places_.end() && std::ranges::count_if(places_, alike) == 1)
      found = std::ranges::find_if(places_, alike);
    if (found == places_.end())
      throw line.fault(fmt::format("no [ moleculetype ] is called '{:.40}'", line.words[0]));
    return templates_[found->second];
  }

  GromacsStates new_molecule() {
    return {force_field_, result_.topology.maps, reads_state_b_ ? &result_.state_b : nullptr,
            problems_};
  }

  const GromacsStates& states_of(Template& one, const TopLine& user) {
    if (one.states) return *one.states;
    GromacsStates& states = one.states.emplace(new_molecule());
    for (const MoleculeLine& own : one.lines) located(own.line.where, [&] { states.add(own); });
    if (states.a.types.empty()) throw user.fault("this molecule has no [ atoms ]");
    states.a.finish(one.excluded_bonds);
    return states;
  }

  void add_molecules(const TopLine& line) {
    Template& one = template_for(line);
    const u32 copies = line.whole(1, 0, most_atoms);
    if (copies == 0) return;
    const GromacsStates& states = states_of(one, line);
    const GromacsMolecule& molecule = states.a;
    if (result_.masses.size() + u64{copies} * molecule.types.size() > most_atoms_)
      throw line.fault(fmt::format(
          "with these, the topology has more atoms than the structure's {}", most_atoms_));

    std::vector<u32> species(molecule.types.size());
    for (std::size_t n = 0; n < species.size(); ++n)
      species[n] = species_number(result_.species, molecule.types[n]);
    const std::vector<AtomLabel>& labels = molecule.topology.labels;
    const bool small = std::ranges::all_of(labels, [&](const AtomLabel& label) {
      return label.residue_number == labels[0].residue_number && label.residue == labels[0].residue;
    });
    if (!small)
      last_residue_ = std::max(
          last_residue_,
          std::ranges::max_element(labels, {}, &AtomLabel::residue_number)->residue_number);
    result_.state_b.molecules.push_back({line.words[0], static_cast<u32>(result_.masses.size()),
                                         static_cast<u32>(labels.size()), copies});
    for (u32 copy = 0; copy < copies; ++copy) {
      const auto first = static_cast<u32>(result_.masses.size());
      if (reads_state_b_) add_state_b(states, first);
      if (small) small_molecules_.push_back({first, first + static_cast<u32>(labels.size())});
      result_.topology.append(molecule.topology, first);
      result_.masses.insert(result_.masses.end(), molecule.masses.begin(), molecule.masses.end());
      result_.species_of.insert(result_.species_of.end(), species.begin(), species.end());
    }
    result_.settles = result_.settles || molecule.settles;
  }

  void add_state_b(const GromacsStates& states, u32 first_id) {
    for (u32 id = 0; id < states.b.types.size(); ++id) {
      if (!states.changes(id)) continue;
      const double charge = states.b.topology.charges[id];
      result_.state_b.atoms.push_back(
          {first_id + id, 0, charge, states.a.masses[id] != states.b.masses[id]});
      types_b_.push_back(states.b.types[id]);
      result_.topology.largest_charge_b =
          std::max(result_.topology.largest_charge_b, std::abs(charge));
    }
    for (const Link& link : states.stretched)
      result_.state_b.stretched.push_back({first_id + link[0], first_id + link[1]});
  }

  /// The whole system is read as one molecule. As in GROMACS, no line may make a chemical bond.
  void add_intermolecular_terms() {
    GromacsStates whole = new_molecule();
    for (const u32 species : result_.species_of) whole.a.types.push_back(result_.species[species]);
    whole.b.types = whole.a.types;
    for (std::size_t n = 0; n < types_b_.size(); ++n)
      whole.b.types[result_.state_b.atoms[n].id] = types_b_[n];
    for (const MoleculeLine& own : intermolecular_lines_) {
      const bool spring =
          own.section == "bonds" && own.line.words.size() > 2 && own.line.words[2] == "6";
      if (!spring && own.section != "angles" && own.section != "dihedrals")
        throw own.line.fault(
            "[ intermolecular_interactions ] can have bonds of function 6, angles and dihedrals");
      located(own.line.where, [&] { whole.add(own); });
    }
    result_.topology.append(whole.a.topology, 0);
  }

  std::vector<PairParameters> pairs_among(const std::vector<std::string>& types,
                                          const TopLine& whole) const {
    std::vector<PairParameters> pairs;
    for (const std::string& a : types) {
      for (const std::string& b : types)
        pairs.push_back(located(whole.where, [&] { return force_field_.nonbonded(a, b, whole); }));
    }
    return pairs;
  }

  void finish_state_b(const TopLine& whole) {
    StateB& state = result_.state_b;
    state.file_atoms = static_cast<u32>(result_.masses.size());
    if (state.atoms.empty()) return;
    std::vector<std::string> types = result_.species;
    for (std::size_t n = 0; n < types_b_.size(); ++n)
      state.atoms[n].type = species_number(types, types_b_[n]);
    state.types = static_cast<u32>(types.size());
    state.lennard_jones = pairs_among(types, whole);
  }

  /// As in GROMACS, molecules of one residue count on from the highest number of the others.
  void number_small_molecules() {
    std::vector<AtomLabel>& labels = result_.topology.labels;
    for (const auto [first, end] : small_molecules_) {
      if (end - first == labels.size()) return;
      ++last_residue_;
      for (u32 id = first; id < end; ++id) labels[id].residue_number = last_residue_;
    }
  }

  Problems& problems_;
  TopObjections objections_;
  GromacsTypes force_field_;
  std::size_t most_atoms_;
  bool reads_state_b_;
  std::string section_;
  bool in_molecule_ = false;
  std::vector<Template> templates_;
  std::map<std::string, std::size_t> places_;  ///< Of the templates, by name.
  std::vector<TopLine> molecules_;
  std::vector<std::array<u32, 2>> small_molecules_;  ///< The range of ids of each.
  i32 last_residue_ = 0;
  bool intermolecular_ = false;  ///< True from that heading on.
  std::vector<MoleculeLine> intermolecular_lines_;
  std::vector<std::string> types_b_;  ///< Of each atom that has a state B.
  TopologyFile result_;
};

}  // namespace

TopologyFile read_gromacs_topology(const std::filesystem::path& path, const GromacsOptions& options,
                                   const UnitSystem& units, Problems& problems) {
  return TopReader(units, options, problems).read(path, options);
}

}  // namespace lockstep
