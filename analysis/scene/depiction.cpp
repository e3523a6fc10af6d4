#include "scene/depiction.hpp"

#include <fmt/format.h>

#include <map>
#include <numbers>
#include <set>

#include "lockstep/errors.hpp"
#include "measure/probes.hpp"
#include "model/selection/residues.hpp"
#include "scene/appearance.hpp"
#include "scene/ribbon.hpp"
#include "source/rigid_body.hpp"

namespace lockstep {
namespace {

// These sizes are in angstroms.
constexpr double coil_radius = 0.3;
constexpr double tube_radius = 0.6;
constexpr double whole_margin = 1.8;
constexpr double focus_margin = 5;

bool contains(const std::vector<u32>& rising, u32 atom) {
  return std::ranges::binary_search(rising, atom);
}

/// The ribbon takes the place of these atoms.
bool lies_under_ribbon(const AtomLabel& label, const BackboneResidue& residue) {
  static const std::set<std::string_view> peptide = {"N",   "C",   "O",   "H",   "HN",  "H1",
                                                     "H2",  "H3",  "O1",  "O2",  "HT1", "HT2",
                                                     "HT3", "OXT", "OC1", "OC2", "OT1", "OT2"};
  static const std::set<std::string_view> phosphate = {"P",   "OP1", "OP2", "O1P", "O2P",  "O5'",
                                                       "C5'", "O3'", "H5T", "H3T", "HO5'", "HO3'"};
  if (residue.proline && label.name == "N") return false;
  return (residue.nucleotide ? phosphate : peptide).contains(label.name);
}

/// Returns the direction from which the subject is least hidden, and shows most of its breadth.
Vec3 clearest_side(const std::vector<Vec3>& subject, std::vector<Vec3> obstacles, double angstrom) {
  const std::vector<double> weights(subject.size(), 1 / static_cast<double>(subject.size()));
  const Vec3 centre = weighted_centre(subject, weights);
  const PrincipalAxes shape(subject, weights);
  const double spread = shape.variances.x + shape.variances.y + shape.variances.z;
  // What is further away than this is cut off by the camera.
  const double reach = 2 * std::sqrt(spread) + 2 * focus_margin * angstrom;
  std::erase_if(obstacles, [&](Vec3 point) { return norm(point - centre) > reach; });
  const std::size_t probes = std::min<std::size_t>(subject.size(), 32);
  const auto cost = [&](Vec3 side) {
    double hidden = 0;
    for (std::size_t probe = 0; probe < probes; ++probe) {
      const Vec3 point = subject[probe * subject.size() / probes];
      hidden += std::ranges::any_of(obstacles, [&](Vec3 other) {
        return dot(other - point, side) > 0 && norm(cross(other - point, side)) < 2.2 * angstrom;
      });
    }
    const Vec3 along = shape.directions * side;
    const double depth =
        dot(shape.variances, {along.x * along.x, along.y * along.y, along.z * along.z});
    return hidden / static_cast<double>(probes) + (spread > 0 ? 0.5 * depth / spread : 0);
  };
  std::vector<std::pair<double, Vec3>> sides;
  for (const Vec3& direction : hemisphere_directions()) {
    for (const Vec3 side : {direction, -1.0 * direction}) sides.emplace_back(cost(side), side);
  }
  return std::ranges::min(sides, {}, &std::pair<double, Vec3>::first).second;
}

/// Returns the text of a camera that looks at the scene from this side.
std::string camera_from(Vec3 side) {
  constexpr double degrees = 180 / std::numbers::pi;
  return fmt::format("{:.0f},{:.0f}", degrees * std::atan2(side.x, -side.y),
                     degrees * std::atan2(side.z, std::hypot(side.x, side.y)));
}

}  // namespace

Depiction::Depiction(const Trajectory& trajectory, const AtomChoice& choice,
                     const SceneOptions& options, u64 frame, u64 first)
    : trajectory_(trajectory), options_(options), atoms_(choose_atoms(trajectory, choice, frame)) {
  if (options.style == "sticks" && contents_.bonds.empty())
    throw InputError(fmt::format("--style sticks needs bonds, and '{}' has none", contents_.name));
  if (options.has_backbone()) {
    choose_for_ribbons(choice, frame);
  } else if (!options.sticks.empty()) {
    throw InputError("--sticks goes with --style ribbon or tube");
  }
  if (!options.focus.empty()) focus_ = select_atoms(trajectory, options.focus, frame, "--focus");
  const bool asked = options.has_backbone() || !focus_.empty() || !options.fit.selection.empty();
  if (!asked && choice.selection.empty() && options.style == "spheres") return;
  Snapshot example = trajectory.read(frame);
  const bool fills_box = Assembly(contents_, atoms_, example).fills_box();
  if (!asked && fills_box) return;
  placement_.emplace(trajectory,
                     !guides_.empty()  ? united(guides_, focus_)
                     : !focus_.empty() ? focus_
                                       : atoms_,
                     options.fit, first);
  if (contents_.dimension == 2 || (fills_box && focus_.empty())) return;
  placement_->place(example);
  camera_ = camera_from(best_side(example));
}

const ChainTable& Depiction::chains() const {
  if (!chains_) chains_.emplace(contents_);
  return *chains_;
}

void Depiction::choose_for_ribbons(const AtomChoice& choice, u64 frame) {
  residues_ = backbone_residues(contents_);
  residue_of_ = residue_indices(contents_.labels);
  std::map<u32, const BackboneResidue*> drawn;
  for (const BackboneResidue& residue : residues_) {
    if (!contains(atoms_, residue.guide)) continue;
    guides_.push_back(residue.guide);
    drawn[residue_of_[residue.guide]] = &residue;
  }
  if (guides_.empty())
    throw InputError(fmt::format(
        "--style {} needs a protein or a nucleic acid, and no chosen atom is its CA, BB or C4'",
        options_.style));

  const Partners partners(contents_.bonds, contents_.atoms());
  const std::vector<u32> named =
      options_.sticks.empty() ? std::vector<u32>()
                              : select_atoms(trajectory_, options_.sticks, frame, "--sticks");
  const auto is_ion = [&](u32 atom) {
    return partners[atom].empty() && (atom == 0 || residue_of_[atom - 1] != residue_of_[atom]) &&
           (atom + 1 == residue_of_.size() || residue_of_[atom + 1] != residue_of_[atom]);
  };
  std::vector<u32> sticks = united(atoms_, named);
  std::erase_if(sticks, [&](u32 atom) {
    const AtomLabel& label = contents_.labels[atom];
    const auto is_carbon = [&](u32 other) { return contents_.labels[other].element == 6; };
    if ((label.element == 1 && std::ranges::any_of(partners[atom], is_carbon)) ||
        (contents_.mass(atom) == 0 && label.element == 0 && is_water_residue(label.residue)))
      return true;
    if (const auto found = drawn.find(residue_of_[atom]); found != drawn.end())
      return lies_under_ribbon(label, *found->second) ||
             !(contains(named, atom) || found->second->nucleotide);
    // Unless they are asked for, caps, water and ions are left out.
    return !contains(named, atom) &&
           (is_amino_acid(label.residue) ||
            (choice.empty() && (is_water_residue(label.residue) || is_ion(atom))));
  });
  atoms_ = united(guides_, sticks);
}

void Depiction::restyle(Scene& scene, const Snapshot& given) const {
  if (!placement_ && options_.style == "spheres") return;
  Snapshot frame{.cell = given.cell, .positions = given.positions};
  if (placement_) {
    placement_->place(frame);
    for (Sphere& sphere : scene.spheres) sphere.centre = frame.positions[sphere.atom];
    scene.has_box = false;
  }
  if (!guides_.empty()) {
    // A coarse-grained backbone has bonds and springs between its guides, which the ribbon
    // replaces.
    std::erase_if(scene.bonds, [&](const Bond& bond) {
      return std::ranges::all_of(
          bond, [&](u32 end) { return contains(guides_, scene.spheres[end].atom); });
    });
  }
  if (options_.style != "spheres") thin_to_sticks(scene);
  if (!guides_.empty()) {
    color_sticks(scene);
    add_ribbons(scene, frame);
  }
  if (!placement_) return;
  scene.close_up = {positions_of(frame, focus_.empty() ? atoms_ : focus_),
                    angstrom() * (focus_.empty() ? whole_margin : focus_margin), !focus_.empty()};
  if (!camera_.empty()) scene.camera = camera_;
}

// The sticks' radius follows from the length of the bonds, so it also suits coarse-grained beads.
void Depiction::thin_to_sticks(Scene& scene) const {
  std::vector<double> lengths = {contents_.units.length == "Angstrom" ? 1.5 : 1};
  std::vector<bool> bonded(scene.spheres.size());
  for (const auto& [one, other] : scene.bonds) {
    lengths.push_back(
        norm(scene.cell.nearest_image(scene.spheres[one].centre - scene.spheres[other].centre)));
    bonded[one] = bonded[other] = true;
  }
  const auto usual = lengths.begin() + std::ssize(lengths) * 3 / 4;
  std::ranges::nth_element(lengths, usual);
  // The radius is rounded, so that it does not flicker in a movie.
  const double radius = options_.radius * 0.18 * std::max(std::round(2 * *usual) / 2, 0.5);
  for (std::size_t index = 0; index < bonded.size(); ++index) {
    Sphere& sphere = scene.spheres[index];
    // An ion is a larger sphere, but a virtual site is not.
    const bool stick = bonded[index] || contents_.mass(sphere.atom) == 0;
    const double share = stick ? 1 : contains(guides_, sphere.atom) ? 0 : 3;
    sphere.radius = static_cast<float>(share * radius);
  }
  scene.bond_width = 1;
}

// The carbons of a side chain have their ribbon's colour, and those of a ligand stand out from it.
void Depiction::color_sticks(Scene& scene) const {
  const Color ligand = Color::of(scene.legend.range ? 0xe86ac8 : 0xf5c518);
  std::map<u32, Rgb> ribbon_colors;
  for (const u32 guide : guides_) ribbon_colors[residue_of_[guide]] = scene.find(guide)->color;
  std::set<std::string> ligands;
  for (Sphere& sphere : scene.spheres) {
    if (contains(guides_, sphere.atom)) continue;
    const AtomLabel& label = contents_.labels[sphere.atom];
    const auto ribbon = ribbon_colors.find(residue_of_[sphere.atom]);
    if (label.element != 0 && label.element != 6) {
      sphere.color =
          rgb_of(customary_color(contents_.element_of(sphere.atom)).value_or(Color::of(0x9a8fb0)));
    } else if (ribbon != ribbon_colors.end()) {
      sphere.color = ribbon->second;
    } else {
      sphere.color = rgb_of(ligand);
      if (ligands.insert(label.residue).second && !scene.legend.range)
        scene.legend.entries.emplace_back(label.residue, ligand);
    }
  }
}

// Residues that are not drawn still count for the secondary structure of those that are.
void Depiction::add_ribbons(Scene& scene, const Snapshot& frame) const {
  const bool tube = options_.style == "tube";
  const std::vector<Trace> traces = traces_of(residues_, frame, chains().of);
  const auto structures = secondary_structure(traces, frame);
  for (std::size_t index = 0; index < traces.size(); ++index) {
    const Trace& trace = traces[index];
    std::vector<Knot> knots;
    for (std::size_t n = 0; n < trace.size(); ++n) {
      Knot& knot = knots.emplace_back(Knot{frame.positions[trace[n].guide]});
      if (const auto& atoms = trace[n].peptide)
        knot.carbonyl = frame.positions[(*atoms)[2]] - frame.positions[(*atoms)[1]];
      if (!tube) knot.structure = structures[index][n];
    }
    smooth_strands(knots);
    const bool thick = tube || !trace.front().peptide;
    const double radius = options_.radius * (thick ? tube_radius : coil_radius);
    const auto sphere_of = [&](std::size_t n) -> Sphere& {
      return scene.spheres[scene.find(trace[n].guide) - scene.spheres.data()];
    };
    for (std::size_t first = 0, end = 0; first < trace.size(); first = ++end) {
      for (; end < trace.size() && contains(guides_, trace[end].guide); ++end) {
        // A side chain hangs from the ribbon, and not from where its atom was before smoothing.
        sphere_of(end).centre = knots[end].place;
        knots[end].color = sphere_of(end).color;
      }
      if (end == first + 1) sphere_of(first).radius = static_cast<float>(2 * radius);
      if (end > first + 1)
        add_ribbon(scene.mesh, std::span(knots).subspan(first, end - first), radius);
    }
  }
}

// Without a focus, the camera faces the broad side of what is drawn, and its ligand.
Vec3 Depiction::best_side(const Snapshot& frame) const {
  if (!focus_.empty()) {
    std::vector<u32> others;
    std::ranges::set_difference(atoms_, focus_, std::back_inserter(others));
    return clearest_side(positions_of(frame, focus_), positions_of(frame, others), angstrom());
  }
  const std::vector<Vec3> body = positions_of(frame, colored());
  const std::vector<double> weights = weights_of(contents_, colored(), false);
  const Vec3 side = PrincipalAxes(body, weights).directions[2];
  const Vec3 outward =
      weighted_centre(positions_of(frame, atoms_), weights_of(contents_, atoms_, false)) -
      weighted_centre(body, weights);
  return dot(side, outward) < 0 ? -1.0 * side : side;
}

double Depiction::angstrom() const { return contents_.units.length == "Angstrom" ? 1 : 0.3; }

}  // namespace lockstep
