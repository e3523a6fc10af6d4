#include "scene/scene_source.hpp"

#include <fmt/format.h>

#include <set>

#include "deck/recorded.hpp"
#include "device/registry.hpp"
#include "engine/time_loop.hpp"
#include "lockstep/errors.hpp"
#include "measure/common_neighbors.hpp"
#include "source/box_motion.hpp"
#include "source/final_state.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

bool is_quantity(Coloring coloring) {
  return coloring != Coloring::species && coloring != Coloring::structure &&
         coloring != Coloring::chain;
}

std::string time_text(const Contents& contents, const Snapshot& frame) {
  return fmt::format("step {}    time {:g} {}", frame.step, frame.time,
                     Symbols(contents.units).time);
}

std::string name_of(const Contents& contents, u32 atom) {
  if (contents.labels.empty() || contents.labels[atom].residue.empty())
    return contents.species[contents.species_of[atom]];
  const AtomLabel& label = contents.labels[atom];
  const std::string chain = chain_name(label);
  return fmt::format("{} of {} {}{}{}", label.name, label.residue, residue_id(label),
                     chain.empty() ? "" : " in chain ", chain);
}

}  // namespace

SceneSource::SceneSource(const Subject& subject, const SceneOptions& options, bool final_state)
    : trajectory_(final_state ? open_with_final_state(subject.input, subject.frames, false)
                              : open_trajectory(subject.input)),
      frames_(choose_frames(contents().timeline, subject.frames)),
      depiction_(*trajectory_, subject.atoms, options,
                 final_state ? frames_.back() : frames_.front(),
                 frames_.size() > 1 ? frames_.front() : 0),
      options_(options) {
  parse_interval(options.range, "--range");
  const Snapshot first = trajectory_->read(frames_.front());
  if (!contents().deck.empty())
    force_field_ = recorded_forces(contents().deck, contents().name + ", its deck",
                                   system_of(contents(), first));
  looks_ = looks_of(contents(), first, force_field_);
  // A single frame is compared with the start of the file.
  start_frame_ = frames_.size() > 1 ? frames_.front() : 0;
}

std::vector<double> SceneSource::energies_of(u64 index, const Snapshot& frame) {
  if (!frame.energies.empty()) return frame.energies;
  if (!force_field_ || !contents().places.empty()) {
    throw InputError(fmt::format("'{}' has no energies, and {}", contents().name,
                                 force_field_
                                     ? "only a group. Add energy to output.trajectory.fields"
                                     : "no deck to compute them from"));
  }
  const std::string source = contents().name + ", its deck";
  if (!model_) {
    model_ = recorded_protocol(contents().deck, source).plain_forces
                 ? Model{.units = contents().units,
                         .system = system_of(contents(), frame),
                         .force_field = *force_field_}
                 : recorded_model(contents().deck, source);
  }
  // An open axis has so much padding that it can count as periodic. A two-dimensional system has no
  // such padding.
  Mat3 vectors = frame.cell.box().vectors();
  if (contents().dimension == 2) vectors[2] = {0, 0, norm(vectors[0]) + norm(vectors[1])};
  Snapshot padded = frame;
  padded.cell = Cell(Box(vectors));
  const std::vector<u32>& stages = contents().timeline.stage_of;
  Model model{.units = contents().units,
              .system = system_of(contents(), padded),
              .force_field = model_->force_field.in_stage(stages.empty() ? 0 : stages[index]),
              .performance = model_->performance};
  for (ForceEntry& entry : model.force_field.entries) entry.stages.clear();
  if (model_->system.atoms.size() != model.system.atoms.size())
    throw InputError(fmt::format("{} now gives another number of atoms", source));
  model.system.topology = model_->system.topology;
  return TimeLoop(*open_device({Backend::cpu}), model).evaluate().atoms.energies;
}

void SceneSource::load(std::size_t index, Coloring coloring) {
  if (loaded_ == std::pair(index, coloring)) return;
  const bool moved = coloring == Coloring::displacement;
  if (moved && start_.empty()) {
    const Timeline& timeline = contents().timeline;
    if (timeline.size() == 1 && timeline.steps[0] > 0)
      throw InputError(
          fmt::format("'{}' has one frame, so there is no earlier one to count displacements from",
                      contents().name));
    require_no_exchange(timeline, start_frame_, frames_.back(), contents().anyway);
    const Snapshot first = unwrapper_.read(start_frame_);
    for (u32 atom = 0; atom < contents().atoms(); ++atom) start_.push_back(first.unwrapped(atom));
  }
  constexpr unsigned fields = velocities_field | energies_field;
  Snapshot frame =
      moved ? unwrapper_.read(frames_[index], fields) : trajectory_->read(frames_[index], fields);
  std::vector<double> values(contents().species_of.begin(), contents().species_of.end());
  if (coloring == Coloring::speed) {
    if (frame.velocities.empty()) throw_missing_velocities(contents());
    std::ranges::transform(frame.velocities, values.begin(), norm);
  } else if (coloring == Coloring::energy) {
    values = energies_of(frames_[index], frame);
  } else if (coloring == Coloring::structure) {
    require_all_atoms(contents(), "the local structure");
    std::ranges::transform(local_structures(frame, atoms_of_species(contents(), {})),
                           values.begin(),
                           [](Structure structure) { return static_cast<int>(structure); });
  } else if (coloring == Coloring::chain) {
    if (contents().labels.empty() && contents().bonds.empty())
      throw InputError(fmt::format("'{}' has no chains and no molecules", contents().name));
    std::ranges::copy(depiction_.chains().of, values.begin());
  } else if (coloring == Coloring::residue) {
    if (contents().labels.empty())
      throw InputError(fmt::format("'{}' has no residues", contents().name));
    std::ranges::transform(contents().labels, values.begin(), &AtomLabel::residue_number);
  } else if (moved) {
    const BoxMotion motion(*trajectory_, start_frame_, frames_[index]);
    for (u32 atom = 0; atom < values.size(); ++atom)
      values[atom] = norm(frame.unwrapped(atom) - motion.carried(start_[atom]));
  }
  frame_ = std::move(frame);
  values_ = std::move(values);
  loaded_ = {index, coloring};
}

void SceneSource::color_by(Coloring coloring, std::span<const std::size_t> examples) {
  const Interval given =
      coloring == options_.coloring() ? parse_interval(options_.range, "--range") : Interval{};
  Interval range = {coloring == Coloring::energy || coloring == Coloring::residue ? HUGE_VAL : 0,
                    -HUGE_VAL};
  for (const std::size_t index : is_quantity(coloring) ? examples : examples.first(0)) {
    load(index, coloring);
    std::vector<double> shown;
    for (const u32 atom : depiction_.colored())
      shown.push_back(std::isfinite(values_[atom]) ? values_[atom] : 0);
    // A few outliers must not take all the colours.
    const auto ranked = [&](std::size_t rank) {
      std::nth_element(shown.begin(), shown.begin() + static_cast<std::ptrdiff_t>(rank),
                       shown.end());
      return shown[rank];
    };
    const std::size_t outliers = coloring == Coloring::residue ? 0 : shown.size() / 200;
    range = {std::min(range.low, ranked(outliers)),
             std::max(range.high, ranked(shown.size() - 1 - outliers))};
  }
  if (std::isfinite(given.low)) range.low = given.low;
  if (std::isfinite(given.high)) range.high = given.high;
  // Differences that come only from rounding are not shown.
  if (range.high - range.low <= 1e-4 * std::abs(range.low))
    range.high = range.low + (range.low == 0 ? 1 : 0.1 * std::abs(range.low));
  range_ = range;
  coloring_ = coloring;
}

std::string SceneSource::title() const {
  const Symbols symbols(contents().units);
  const std::array<std::string, coloring_names.size()> units = {"", symbols.speed, symbols.energy,
                                                                symbols.length};
  const auto index = static_cast<std::size_t>(coloring_);
  return with_unit(coloring_names[index], units[index]);
}

std::map<u32, std::pair<std::string, Color>> SceneSource::categories() const {
  std::map<u32, std::pair<std::string, Color>> found;
  if (is_quantity(coloring_)) return found;
  std::map<u32, double> counts;
  for (const u32 atom : depiction_.colored()) ++counts[static_cast<u32>(values_[atom])];
  if (coloring_ == Coloring::structure) {
    const auto total = static_cast<double>(depiction_.colored().size());
    for (u32 kind = 0; kind < structures.size(); ++kind)
      found[kind] = {fmt::format("{} {:.1f}%", structures[kind].first, 100 * counts[kind] / total),
                     structures[kind].second};
    return found;
  }
  for (const auto& [value, count] : counts) {
    found.emplace(value, coloring_ == Coloring::species
                             ? std::pair(looks_[value].name, looks_[value].color)
                             : std::pair(depiction_.chains().names[value],
                                         blend(distinct_color(found.size()), {1, 1, 1}, 0.18)));
  }
  return found;
}

Scene SceneSource::scene(std::size_t index) {
  load(index, coloring_);
  const Snapshot& frame = frame_.value();
  // With no periodic axis, a box is only padding.
  const bool boxed = contents().has_box && frame.cell.periodic() != std::array<bool, 3>{};
  Scene scene{frame.cell, boxed,     contents().dimension,        {},
              {},         {title()}, time_text(contents(), frame)};
  const std::vector<u32>& atoms = depiction_.atoms();
  const std::map<u32, std::pair<std::string, Color>> kinds = categories();
  const auto color_of = [&](double value) {
    if (is_quantity(coloring_))
      return scale_color((value - range_.low) / (range_.high - range_.low));
    // The sticks beside a ribbon are in no category, and get their colours later.
    const auto kind = kinds.find(static_cast<u32>(value));
    return kind != kinds.end() ? kind->second.second : Color{};
  };
  const Vec3 shift = options_.center
                         ? frame.cell.point_at({0.5, 0.5, 0.5}) -
                               frame.cell.point_at(centre_of_mass(frame, contents(), atoms))
                         : Vec3{};
  scene.spheres.reserve(atoms.size());
  for (const u32 atom : atoms) {
    scene.spheres.push_back(
        {atom, frame.cell.wrapped(frame.positions[atom] + shift),
         static_cast<float>(options_.radius * looks_[contents().species_of[atom]].radius),
         rgb_of(color_of(values_[atom]))});
  }
  for (const Bond& bond : contents().bonds) {
    const Sphere* first = scene.find(bond[0]);
    const Sphere* second = scene.find(bond[1]);
    if (first != nullptr && second != nullptr)
      scene.bonds.push_back({static_cast<u32>(first - scene.spheres.data()),
                             static_cast<u32>(second - scene.spheres.data())});
  }

  if (is_quantity(coloring_)) scene.legend.range = range_;
  std::set<std::string> listed;
  for (const auto& [value, entry] : kinds) {
    if (listed.insert(entry.first).second) scene.legend.entries.push_back(entry);
  }
  if (contents().dimension == 2) scene.camera = "z";
  depiction_.restyle(scene, frame);
  return scene;
}

std::vector<std::string> SceneSource::describe(u32 atom) const {
  if (!frame_ || atom >= contents().atoms()) return {};
  const Symbols symbols(contents().units);
  const auto vector = [](const std::string& name, Vec3 v) {
    return fmt::format("{}  {:.5g}  {:.5g}  {:.5g}", name, v.x, v.y, v.z);
  };
  std::vector<std::string> lines = {
      fmt::format("atom {} ({})", contents().number_of(atom), name_of(contents(), atom)),
      vector(with_unit("position", symbols.length), frame_->positions[atom])};
  if (!frame_->velocities.empty())
    lines.push_back(vector(with_unit("velocity", symbols.speed), frame_->velocities[atom]));
  if (!frame_->energies.empty() && coloring_ != Coloring::energy)
    lines.push_back(
        fmt::format("{}  {:.5g}", with_unit("energy", symbols.energy), frame_->energies[atom]));
  if (is_quantity(coloring_)) lines.push_back(fmt::format("{}  {:.5g}", title(), values_[atom]));
  if (coloring_ == Coloring::structure)
    lines.push_back(
        fmt::format("structure  {}", structures.at(static_cast<std::size_t>(values_[atom])).first));
  return lines;
}

}  // namespace lockstep
