#include "scene/scene_source.hpp"

#include <fmt/format.h>

#include "deck/recorded.hpp"
#include "lockstep/errors.hpp"
#include "source/final_state.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

std::string time_text(const Contents& contents, const Snapshot& frame) {
  return fmt::format("step {}    time {:g} {}", frame.step, frame.time,
                     Symbols(contents.units).time);
}

std::string atom_title(const Contents& contents, u32 atom) {
  if (contents.labels.empty() || contents.labels[atom].residue.empty())
    return contents.species[contents.species_of[atom]];
  const AtomLabel& label = contents.labels[atom];
  const std::string chain = chain_name(label);
  return fmt::format("{} of {} {}{}{}", label.name, label.residue, residue_id(label),
                     chain.empty() ? "" : " in chain ", chain);
}

}  // namespace

SceneSource::SceneSource(const Subject& subject, const SceneOptions& options, bool final_state)
    : filter_(options),
      trajectory_(final_state && !filter_.involves(is_stress, options.coloring())
                      ? open_with_final_state(subject.input, subject.frames, false)
                      : open_trajectory(subject.input)),
      frames_(choose_frames(contents().timeline, subject.frames)),
      depiction_(*trajectory_, subject.atoms, options,
                 final_state ? frames_.back() : frames_.front(),
                 frames_.size() > 1 ? frames_.front() : 0),
      options_(options),
      properties_(*trajectory_, frames_, options.properties, options.fit, subject.atoms) {
  parse_interval(options.range, "--range");
  require_use_of_reference(options.fit, filter_.involves(needs_sites, options.coloring()));
  const Snapshot first = trajectory_->read(frames_.front());
  std::optional<ForceField> force_field;
  if (!contents().deck.empty())
    force_field = recorded_forces(contents().deck, contents().name + ", its deck",
                                  system_of(contents(), first));
  looks_ = looks_of(contents(), first, force_field);
}

std::span<const Vacancy> SceneSource::shown_vacancies(Property coloring) {
  if (coloring != Property::defects || !filter_.shows_vacancies()) return {};
  if (!options_.fit.selection.empty()) throw InputError("vacancies cannot be drawn with --fit");
  return properties_.defects().vacancies;
}

std::vector<double> SceneSource::shown_values(std::size_t index, Property coloring) {
  properties_.load(frames_[index]);
  const std::vector<double>& values = properties_.values(coloring);
  const std::vector<bool> shown = filter_.shown_atoms(properties_, coloring);
  std::vector<double> found(shown_vacancies(coloring).size(), static_cast<double>(Defect::vacancy));
  for (const u32 atom : depiction_.colored()) {
    if (shown[atom]) found.push_back(std::isfinite(values[atom]) ? values[atom] : 0);
  }
  return found;
}

Interval SceneSource::range_for(Property coloring, std::span<const std::size_t> examples) {
  Interval range = {HUGE_VAL, -HUGE_VAL};
  for (const std::size_t index : examples) {
    std::vector<double> shown = shown_values(index, coloring);
    if (shown.empty()) continue;
    // A few outliers must not take all the colours.
    const auto ranked = [&](std::size_t rank) {
      std::nth_element(shown.begin(), shown.begin() + static_cast<std::ptrdiff_t>(rank),
                       shown.end());
      return shown[rank];
    };
    const bool counted = coloring == Property::residue || coloring == Property::occupancy;
    const std::size_t outliers = counted ? 0 : shown.size() / 200;
    range = {std::min(range.low, ranked(outliers)),
             std::max(range.high, ranked(shown.size() - 1 - outliers))};
  }
  if (range.low > range.high) range = {0, 0};
  if (is_stress(coloring) && coloring != Property::von_mises) {
    range.high = std::max(range.high, -range.low);
    range.low = -range.high;
  } else if (coloring != Property::energy && coloring != Property::residue) {
    range.low = 0;
  }
  const Interval given =
      coloring == options_.coloring() ? parse_interval(options_.range, "--range") : Interval{};
  if (std::isfinite(given.low)) range.low = given.low;
  if (std::isfinite(given.high)) range.high = given.high;
  // Differences that come only from rounding are not shown.
  if (range.high - range.low <= 1e-4 * std::abs(range.low))
    range.high = range.low + (range.low == 0 ? 1 : 0.1 * std::abs(range.low));
  return range;
}

void SceneSource::color_by(Property coloring, std::span<const std::size_t> examples) {
  std::set<u32> listed;
  if (is_quantity(coloring)) range_ = range_for(coloring, examples);
  for (const std::size_t index : categories_of(coloring).empty() ? examples.first(0) : examples) {
    for (const double value : shown_values(index, coloring)) listed.insert(static_cast<u32>(value));
  }
  listed_ = std::move(listed);
  coloring_ = coloring;
}

std::string SceneSource::title() const {
  std::string name = coloring_ == Property::von_mises ? "von Mises" : name_of(coloring_);
  std::ranges::replace(name, '_', ' ');
  return with_unit(name, properties_.unit_of(coloring_));
}

SceneSource::Categories SceneSource::categories(std::size_t index) {
  Categories found;
  if (is_quantity(coloring_)) return found;
  std::map<u32, double> counts;
  for (const u32 value : listed_) counts[value] = 0;
  if (categories_of(coloring_).empty()) {
    // A chain keeps its colour while others are hidden.
    const std::vector<double>& values = properties_.values(coloring_);
    for (const u32 atom : depiction_.colored()) ++counts[static_cast<u32>(values[atom])];
  } else {
    for (const double value : shown_values(index, coloring_)) ++counts[static_cast<u32>(value)];
  }
  const auto total = static_cast<double>(depiction_.colored().size());
  for (const auto& [value, count] : counts) {
    if (coloring_ == Property::species) {
      found[value] = {looks_[value].name, looks_[value].color};
    } else if (coloring_ == Property::chain) {
      found.emplace(value, std::pair(depiction_.chains().names[value],
                                     blend(distinct_color(found.size()), {1, 1, 1}, 0.18)));
    } else {
      const Category& kind = categories_of(coloring_)[value];
      found[value] = {coloring_ == Property::defects
                          ? fmt::format("{} {:.0f}", kind.label, count)
                          : fmt::format("{} {:.1f}%", kind.label, 100 * count / total),
                      kind.color};
    }
  }
  return found;
}

void SceneSource::add_vacancies(Scene& scene, Vec3 moved) {
  const std::span<const Vacancy> vacancies = shown_vacancies(coloring_);
  if (vacancies.empty()) return;
  const float radius = std::ranges::max(scene.spheres, {}, &Sphere::radius).radius;
  const Rgb color = rgb_of(defect_kinds[static_cast<std::size_t>(Defect::vacancy)].color);
  u32 number = contents().atoms();
  for (const Vacancy& vacancy : vacancies)
    scene.spheres.push_back(
        {number++, scene.cell.wrapped(vacancy.position + moved), radius, color});
}

Scene SceneSource::scene(std::size_t index) {
  has_scene_ = false;
  const Snapshot& frame = properties_.load(frames_[index]);
  const std::vector<double>& values = properties_.values(coloring_);
  // With no periodic axis, a box is only padding.
  const bool boxed =
      contents().has_box && frame.cell.periodic() != std::array<bool, 3>{} && !options_.no_box;
  Scene scene{frame.cell, boxed,     contents().dimension,        {},
              {},         {title()}, time_text(contents(), frame)};
  if (is_quantity(coloring_)) scene.legend.range = range_;
  const std::vector<u32>& atoms = depiction_.atoms();
  const Categories kinds = categories(index);
  const auto color_of = [&](double value) {
    if (is_quantity(coloring_))
      return scene.legend.color_at((value - range_.low) / (range_.high - range_.low));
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
         rgb_of(color_of(values[atom]))});
  }
  for (const Bond& bond : contents().bonds) {
    const Sphere* first = scene.find(bond[0]);
    const Sphere* second = scene.find(bond[1]);
    if (first != nullptr && second != nullptr)
      scene.bonds.push_back({static_cast<u32>(first - scene.spheres.data()),
                             static_cast<u32>(second - scene.spheres.data())});
  }

  std::set<std::string> listed;
  for (const auto& [value, entry] : kinds) {
    if (listed.insert(entry.first).second) scene.legend.entries.push_back(entry);
  }
  if (contents().dimension == 2) scene.camera.assign(1, 'z');
  depiction_.restyle(scene, frame);
  add_vacancies(scene, scene.spheres.front().centre - frame.positions[atoms.front()]);
  const std::vector<bool> shown = filter_.shown_atoms(properties_, coloring_);
  scene.remove(
      [&](const Sphere& sphere) { return sphere.atom < shown.size() && !shown[sphere.atom]; });
  has_scene_ = true;
  return scene;
}

std::vector<std::string> SceneSource::describe(u32 atom) {
  if (!has_scene_) return {};
  const Snapshot* frame = properties_.frame();
  const Symbols symbols(contents().units);
  const auto vector = [](const std::string& name, Vec3 v) {
    return fmt::format("{}  {:.5g}  {:.5g}  {:.5g}", name, v.x, v.y, v.z);
  };
  const std::string position = with_unit("position", symbols.length);
  if (atom >= contents().atoms()) {
    const std::span<const Vacancy> vacancies = shown_vacancies(coloring_);
    if (atom - contents().atoms() >= vacancies.size()) return {};
    const Vacancy& vacancy = vacancies[atom - contents().atoms()];
    return {fmt::format("vacancy ({})", vacancy.species), vector(position, vacancy.position)};
  }
  std::vector<std::string> lines = {
      fmt::format("atom {} ({})", contents().number_of(atom), atom_title(contents(), atom)),
      vector(position, frame->positions[atom])};
  if (!frame->velocities.empty())
    lines.push_back(vector(with_unit("velocity", symbols.speed), frame->velocities[atom]));
  if (!frame->energies.empty() && coloring_ != Property::energy)
    lines.push_back(
        fmt::format("{}  {:.5g}", with_unit("energy", symbols.energy), frame->energies[atom]));
  const double value = properties_.values(coloring_)[atom];
  if (is_quantity(coloring_)) lines.push_back(fmt::format("{}  {:.5g}", title(), value));
  if (const std::span<const Category> kinds = categories_of(coloring_); !kinds.empty())
    lines.push_back(fmt::format("{}  {}", title(), kinds[static_cast<std::size_t>(value)].name));
  return lines;
}

}  // namespace lockstep
