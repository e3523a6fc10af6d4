// The System of an OpenMM simulation, as a topology.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "formats/molecule_files.hpp"
#include "formats/structure/file_text.hpp"
#include "formats/topology/atom_matching.hpp"
#include "formats/topology/local_frame_site.hpp"
#include "formats/topology/openmm/bonded.hpp"
#include "formats/topology/openmm/nonbonded.hpp"
#include "model/chemistry.hpp"
#include "model/elements.hpp"

namespace lockstep {
namespace {

GlobalParameters global_parameters_of(const OpenmmXml& file) {
  GlobalParameters globals;
  for (const OpenmmXml::Element force : file.items(file.root(), "Forces")) {
    for (const OpenmmXml::Element item : OpenmmXml::optional_items(force, "GlobalParameters")) {
      const double value = file.number(item, "default");
      if (globals.emplace(item.attribute("name").value(), value).first->second != value)
        throw file.fault(item, "an earlier force gives this parameter another default");
    }
  }
  return globals;
}

bool is_openmm_barostat(std::string_view type) {
  return type.starts_with("MonteCarlo") && type.ends_with("Barostat");
}

/// These belong to the dynamics, which the deck's stages describe.
bool is_openmm_coupling(std::string_view type) {
  return is_openmm_barostat(type) || type == "AndersenThermostat" || type == "CMMotionRemover";
}

void refuse_unknown_forces(const OpenmmXml& file) {
  const std::vector<OpenmmXml::Element> forces = file.items(file.root(), "Forces");
  if (forces.size() > 256) throw file.fault(forces.back(), "the limit of a System is 256 forces");
  for (const OpenmmXml::Element force : forces) {
    const std::string_view type = force.attribute("type").value();
    if (is_openmm_coupling(type) || is_openmm_bonded(type) || OpenmmNonbonded::is_nonbonded(type))
      continue;
    const char* remark = type == "CustomExternalForce"
                             ? ". For position restraints, remove it and give the stages 'restrain'"
                         : type.find("GB") != std::string_view::npos
                             ? ". It is for implicit solvent"
                         : type == "DrudeForce" || type.starts_with("Amoeba")
                             ? ". It is for a polarisable force field"
                             : "";
    throw file.fault(force, fmt::format("OpenMM's {:.60} is not implemented{}", type, remark));
  }
}

class OpenmmSystemReader {
 public:
  OpenmmSystemReader(const std::filesystem::path& path, const UnitSystem& units)
      : file_(path, "System"),
        globals_(global_parameters_of(file_)),
        energy_(units.convert(1, "kJ/mol", Dimension::energy)),
        particles_(file_.items(file_.root(), "Particles")) {}

  /// A Context can change the parameters, and its State keeps their values.
  void require_defaults_in(const std::filesystem::path& path) const {
    if (globals_.empty()) return;
    const OpenmmXml state(path, "State");
    const Element parameters = state.root().child("Parameters");
    for (const auto& [name, value] : globals_) {
      if (state.number_or(parameters, name.c_str(), value) != value)
        throw state.fault(
            parameters, fmt::format("the parameter {:.40} is not the System's default, {:g}. Make "
                                    "it the default, so that later runs have it too",
                                    name, value));
    }
  }

  TopologyFile read(const std::vector<AtomLabel>& labels) {
    refuse_unknown_forces(file_);
    topology_.charges.resize(particles_.size());
    for (const Element force : file_.items(file_.root(), "Forces")) {
      if (is_openmm_bonded(force.attribute("type").value()))
        add_openmm_terms(file_, force, globals_, energy_, topology_);
    }
    for (u32 id = 0; id < particles_.size(); ++id) read_particle(id);
    read_constraints();
    const OpenmmNonbonded nonbonded(file_, globals_, energy_);
    topology_.charges = nonbonded.charges();
    nonbonded.add_exceptions(topology_);
    if (!nonbonded.settings().box) require_no_periodic_terms();
    find_chemical_bonds(topology_, result_.masses);
    infer_elements();
    name_species(nonbonded);
    labels.size() == particles_.size() ? take_labels(labels) : name_molecules();
    topology_.tidy();
    result_.provenance.program = Provenance::Program::openmm;
    return std::move(result_);
  }

 private:
  using Element = OpenmmXml::Element;

  u32 atom_in(Element element, const std::string& name) const {
    return file_.index(element, name, particles_.size());
  }

  void read_particle(u32 id) {
    const Element particle = particles_[id];
    const double mass = result_.masses.emplace_back(file_.number(particle, "mass"));
    const Element site = particle.first_child();
    if (mass == 0 && site.empty())
      throw file_.fault(particle,
                        "OpenMM holds a particle with no mass still. Give it its mass, and use "
                        "'freeze' in the stages");
    if (!site.empty()) topology_.sites.push_back(site_in(site, id));
  }

  VirtualSite site_in(Element element, u32 id) const {
    const std::string_view type = element.name();
    VirtualSite site = {id};
    for (std::size_t n = 1; n <= 64 && !element.attribute(fmt::format("p{}", n).c_str()).empty();
         ++n)
      site.parents.push_back(atom_in(element, fmt::format("p{}", n)));
    const std::size_t count = site.parents.size();
    const auto numbers = [&](const char* stem, std::size_t size) {
      std::vector<double> all(size);
      for (std::size_t n = 0; n < size; ++n)
        all[n] = file_.number(element, fmt::format("{}{}", stem, n + 1));
      return all;
    };
    if ((type == "TwoParticleAverageSite" && count == 2) ||
        (type == "ThreeParticleAverageSite" && count == 3)) {
      const std::vector<double> weights = numbers("w", count);
      // Force fields give the weights to six digits or more.
      if (std::abs(std::accumulate(weights.begin(), weights.end(), 0.0) - 1) > 1e-5)
        throw file_.fault(element, "the weights of a site must add up to 1");
      site.weights.assign(weights.begin() + 1, weights.end());
      return site;
    }
    if (type == "OutOfPlaneSite" && count == 3) {
      site.kind = VirtualSite::Kind::out_of_plane;
      site.weights = {file_.number(element, "w12"), file_.number(element, "w13"),
                      file_.number(element, "wc") / nanometre};
      return site;
    }
    if (type != "LocalCoordinatesSite")
      throw file_.fault(element, fmt::format("this {:.60} is not implemented", type));
    const std::vector<double> place = numbers("pos", 3);
    if (const std::optional<VirtualSite> exact =
            as_virtual_site({id, site.parents, numbers("wo", count), numbers("wx", count),
                             numbers("wy", count), nanometre * Vec3{place[0], place[1], place[2]}}))
      return *exact;
    throw file_.fault(
        element,
        "this LocalCoordinatesSite is not implemented. With its origin at a parent, "
        "it can lie on its x axis, or in the xy plane if that axis points at another");
  }

  void read_constraints() {
    for (const Element item : file_.items(file_.root(), "Constraints")) {
      const Link atoms = link_of(atom_in(item, "p1"), atom_in(item, "p2"));
      if (atoms[0] == atoms[1]) throw file_.fault(item, "this constraint has one particle twice");
      topology_.constraints.push_back({atoms, nanometre * file_.number(item, "d")});
    }
  }

  void require_no_periodic_terms() const {
    for (const Element force : file_.items(file_.root(), "Forces")) {
      if (file_.number_or(force, "usesPeriodic", 0) != 0)
        throw file_.fault(force,
                          "a periodic force is not implemented where the nonbonded forces are not");
    }
  }

  void infer_elements() {
    System system = {Box::orthogonal({1, 1, 1})};
    for (const double mass : result_.masses)
      system.atoms.push_back({.mass = static_cast<float>(mass)});
    topology_.labels.resize(particles_.size());
    guess_elements(topology_, system);
  }

  std::string symbol_of(u32 id) const {
    return std::string(
        result_.masses[id] == 0 ? "M" : element_symbol(topology_.labels[id].element).value_or("X"));
  }

  /// A species is an element with one set of parameters. They are C, C_2, C_3 and so on.
  void name_species(const OpenmmNonbonded& nonbonded) {
    std::map<std::pair<std::string, std::vector<u32>>, u32> numbers;
    std::map<std::string, int> counts;
    std::vector<u32> examples;
    for (u32 id = 0; id < particles_.size(); ++id) {
      const std::string symbol = symbol_of(id);
      const auto [place, is_new] =
          numbers.emplace(std::pair{symbol, nonbonded.kind_of(id)}, examples.size());
      result_.species_of.push_back(place->second);
      if (!is_new) continue;
      const int count = ++counts[symbol];
      species_number(result_.species, count == 1 ? symbol : fmt::format("{}_{}", symbol, count));
      examples.push_back(id);
    }
    for (const u32 a : examples) {
      for (const u32 b : examples) topology_.lennard_jones.push_back(nonbonded.pair_of(a, b));
    }
  }

  /// The masses are all that can show whether the structure has its atoms in the same order.
  void take_labels(const std::vector<AtomLabel>& labels) {
    for (u32 id = 0; id < labels.size(); ++id) {
      const u32 own = topology_.labels[id].element;
      const u32 given = labels[id].element;
      if (own > 0 && given > 0 && (own == 1) != (given == 1))
        throw file_.fault(particles_[id],
                          fmt::format("atom {} has the mass {:g} here, and is {} in system.file. "
                                      "The atoms must be in the same order in both files",
                                      id + 1, result_.masses[id], name_of(labels[id])));
    }
    for (u32 id = 0; id < labels.size(); ++id) {
      const u32 own = topology_.labels[id].element;
      topology_.labels[id] = labels[id];
      if (labels[id].element == 0) topology_.labels[id].element = own;
    }
  }

  /// With no names, each molecule is a residue: HOH for water, the symbol for an ion, or else MOL.
  void name_molecules() {
    std::vector<Link> links = topology_.bonds;
    for (const VirtualSite& site : topology_.sites)
      links.push_back(link_of(site.atom, site.parents[0]));
    const Partners partners(links, particles_.size());
    std::vector<AtomLabel>& labels = topology_.labels;
    i32 number = 0;
    for (u32 first = 0; first < labels.size(); ++first) {
      if (labels[first].residue_number != 0) continue;
      labels[first].residue_number = ++number;
      std::vector<u32> members = {first};
      std::string formula;
      for (std::size_t n = 0; n < members.size(); ++n) {
        const u32 id = members[n];
        labels[id].name = symbol_of(id);
        if (result_.masses[id] > 0) formula += labels[id].name;
        for (const u32 other : partners[id]) {
          if (std::exchange(labels[other].residue_number, number) == 0) members.push_back(other);
        }
      }
      const std::string residue = formula == "OHH" || formula == "HOH" ? "HOH"
                                  : members.size() == 1                ? uppercase(formula)
                                                                       : "MOL";
      for (const u32 id : members) labels[id].residue = residue;
    }
  }

  OpenmmXml file_;
  GlobalParameters globals_;
  double energy_;
  std::vector<Element> particles_;
  TopologyFile result_;
  Topology& topology_ = result_.topology;
};

}  // namespace

OpenmmSettings read_openmm_settings(const std::filesystem::path& path) {
  const OpenmmXml file(path, "System");
  refuse_unknown_forces(file);
  const GlobalParameters globals = global_parameters_of(file);
  OpenmmSettings settings = OpenmmNonbonded(file, globals, 1).settings();
  for (const OpenmmXml::Element force : file.items(file.root(), "Forces")) {
    const std::string type = force.attribute("type").value();
    if (is_openmm_barostat(type)) settings.couplings["barostat"] = type;
    if (type == "AndersenThermostat") settings.couplings["thermostat"] = type;
  }
  return settings;
}

TopologyFile read_openmm_system(const std::filesystem::path& path,
                                const std::optional<std::filesystem::path>& state,
                                const std::vector<AtomLabel>& labels, const UnitSystem& units) {
  OpenmmSystemReader reader(path, units);
  if (state) reader.require_defaults_in(*state);
  return reader.read(labels);
}

}  // namespace lockstep
