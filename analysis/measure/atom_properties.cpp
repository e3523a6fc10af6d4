#include "measure/atom_properties.hpp"

#include <fmt/format.h>

#include "deck/recorded.hpp"
#include "device/registry.hpp"
#include "engine/time_loop.hpp"
#include "lockstep/errors.hpp"
#include "measure/atom_stress.hpp"
#include "measure/centrosymmetry.hpp"
#include "measure/chain_table.hpp"
#include "measure/voronoi_cells.hpp"
#include "source/box_motion.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

template <class Value, class Part = std::identity>
std::vector<double> as_numbers(const std::vector<Value>& values, Part part = {}) {
  std::vector<double> numbers(values.size());
  std::ranges::transform(values, numbers.begin(), [&](const Value& value) {
    return static_cast<double>(std::invoke(part, value));
  });
  return numbers;
}

}  // namespace

// A single frame is compared with the start of the file.
AtomProperties::AtomProperties(const Trajectory& trajectory, std::span<const u64> frames,
                               const PropertyOptions& options, FitChoice reference,
                               AtomChoice sites)
    : trajectory_(trajectory),
      options_(options),
      reference_(std::move(reference)),
      chosen_sites_(std::move(sites)),
      start_frame_(frames.size() > 1 ? frames.front() : 0),
      last_frame_(frames.back()) {}

const Snapshot& AtomProperties::load(u64 index) {
  if (frame_ && index == index_) return *frame_;
  frame_ = trajectory_.read(index, velocities_field | energies_field);
  index_ = index;
  values_.clear();
  defects_.reset();
  stresses_.clear();
  return *frame_;
}

const std::vector<double>& AtomProperties::values(Property property) {
  if (!values_.contains(property)) values_.emplace(property, compute(property));
  return values_.at(property);
}

const PointDefects& AtomProperties::defects() {
  if (!sites_) sites_.emplace(trajectory_, reference_, chosen_sites_);
  if (!defects_) defects_ = sites_->defects_of(index_, frame_.value());
  return *defects_;
}

std::vector<double> AtomProperties::compute(Property property) {
  const Snapshot& frame = frame_.value();
  switch (property) {
    case Property::species:
      return as_numbers(contents_.species_of);
    case Property::speed:
      if (frame.velocities.empty()) throw_missing_velocities(contents_);
      return as_numbers(frame.velocities, norm);
    case Property::energy:
      return energies();
    case Property::displacement:
      return displacements();
    case Property::structure:
      require_all_atoms(contents_, "the local structure");
      return as_numbers(local_structures(frame));
    case Property::centrosymmetry:
      require_all_atoms(contents_, "the centrosymmetry");
      if (!options_.neighbors) options_.neighbors = usual_neighbor_count(trajectory_);
      return centrosymmetry_of(frame, *options_.neighbors);
    case Property::defects:
      return as_numbers(defects().of_atom);
    case Property::occupancy:
      return as_numbers(defects().occupancy);
    case Property::surface:
      require_all_atoms(contents_, "the surface");
      return surface_atoms(frame, contents_.dimension);
    case Property::chain:
      if (contents_.labels.empty() && contents_.bonds.empty())
        throw InputError(fmt::format("'{}' has no chains and no molecules", contents_.name));
      return as_numbers(ChainTable(contents_).of);
    case Property::residue:
      if (contents_.labels.empty())
        throw InputError(fmt::format("'{}' has no residues", contents_.name));
      return as_numbers(contents_.labels, &AtomLabel::residue_number);
    default:
      return stresses(property);
  }
}

std::vector<double> AtomProperties::energies() {
  const Snapshot& frame = frame_.value();
  if (!frame.energies.empty()) return frame.energies;
  if (contents_.deck.empty() || !contents_.places.empty()) {
    throw InputError(fmt::format("'{}' has no energies, and {}", contents_.name,
                                 contents_.deck.empty()
                                     ? "no deck to compute them from"
                                     : "only a group. Add energy to output.trajectory.fields"));
  }
  const std::string source = contents_.name + ", its deck";
  if (!model_) {
    const System system = system_of(contents_, frame);
    model_ = recorded_protocol(contents_.deck, source).plain_forces
                 ? Model{.units = contents_.units,
                         .system = system,
                         .force_field = recorded_forces(contents_.deck, source, system)}
                 : recorded_model(contents_.deck, source);
  }
  // An open axis has so much padding that it can count as periodic. A two-dimensional system has no
  // such padding.
  Mat3 vectors = frame.cell.box().vectors();
  if (contents_.dimension == 2) vectors[2] = {0, 0, norm(vectors[0]) + norm(vectors[1])};
  Snapshot padded = frame;
  padded.cell = Cell(Box(vectors));
  const std::vector<u32>& stages = contents_.timeline.stage_of;
  Model model{.units = contents_.units,
              .system = system_of(contents_, padded),
              .force_field = model_->force_field.in_stage(stages.empty() ? 0 : stages[index_]),
              .performance = model_->performance};
  for (ForceEntry& entry : model.force_field.entries) entry.stages.clear();
  if (model_->system.atoms.size() != model.system.atoms.size())
    throw InputError(fmt::format("{} now gives another number of atoms", source));
  model.system.topology = model_->system.topology;
  return TimeLoop(*open_device({Backend::cpu}), model).evaluate().atoms.energies;
}

std::vector<double> AtomProperties::displacements() {
  if (start_.empty()) {
    const Timeline& timeline = contents_.timeline;
    if (timeline.size() == 1 && timeline.steps[0] > 0)
      throw InputError(
          fmt::format("'{}' has one frame, so there is no earlier one to count displacements from",
                      contents_.name));
    require_no_jumps(timeline, start_frame_, last_frame_, contents_.anyway);
    Snapshot first = unwrapper_.read(start_frame_);
    first.unwrap();
    start_ = std::move(first.positions);
  }
  const Snapshot frame = unwrapper_.read(index_);
  const BoxMotion motion(trajectory_, start_frame_, index_);
  std::vector<double> distances(start_.size());
  for (u32 atom = 0; atom < distances.size(); ++atom)
    distances[atom] = norm(frame.unwrapped(atom) - motion.carried(start_[atom]));
  return distances;
}

std::vector<double> AtomProperties::stresses(Property part) {
  if (stresses_.empty())
    stresses_ = atom_stresses(contents_, trajectory_.read(index_, stresses_field), options_);
  return as_numbers(stresses_,
                    [&](const Mat3& stress) { return part_of(stress, part, contents_.dimension); });
}

std::string AtomProperties::unit_of(Property property) const {
  if (is_stress(property)) return StressUnit(contents_.units, contents_.dimension).symbol;
  const Symbols symbols(contents_.units);
  return property == Property::speed            ? symbols.speed
         : property == Property::energy         ? symbols.energy
         : property == Property::displacement   ? symbols.length
         : property == Property::centrosymmetry ? symbols.area
                                                : "";
}

}  // namespace lockstep
