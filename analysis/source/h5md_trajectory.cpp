#include "source/h5md_trajectory.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "cli/terminal.hpp"
#include "deck/recorded.hpp"
#include "formats/run_files.hpp"
#include "formats/structure/stored_structure.hpp"
#include "formats/trajectory/chain_labels.hpp"
#include "formats/trajectory/h5md_writer.hpp"
#include "lockstep/errors.hpp"
#include "source/symbols.hpp"

namespace lockstep {
namespace {

const std::string own_group = "parameters/lockstep";

std::string particles_group(const hdf5::Reader& file, const std::string& name,
                            const std::string& wanted) {
  if (!file.has("particles"))
    throw InputError(
        fmt::format("'{}' is HDF5, but not an H5MD trajectory: it has no /particles", name));
  std::vector<std::string> groups = file.members("particles");
  std::erase_if(groups, [&](const std::string& group) {
    return !file.has("particles/" + group + "/position");
  });
  if (groups.empty()) throw InputError(fmt::format("'{}' has no positions", name));
  const std::string group = !wanted.empty()       ? wanted
                            : file.has(own_group) ? "trajectory"
                            : groups.size() == 1  ? groups.front()
                                                  : "all";
  if (std::ranges::count(groups, group) == 0) {
    throw InputError(fmt::format("choose the particles of '{}' with --group. It has: {}", name,
                                 fmt::join(groups, ", ")));
  }
  return "particles/" + group + "/";
}

H5mdElement positions_of(const hdf5::Reader& file, const std::string& name,
                         const std::string& group) {
  std::optional<H5mdElement> position = H5mdElement::find(file, group + "position");
  if (!position) throw InputError(fmt::format("'{}' has no frames", name));
  const hdf5::Shape& shape = position->shape();
  if (shape.size() != 2 || shape[0] == 0 || shape[0] > most_atoms || shape[1] < 2 || shape[1] > 3)
    file.damaged("its positions are not those of atoms in two or three dimensions");
  return *position;
}

}  // namespace

H5mdTrajectory::H5mdTrajectory(const std::filesystem::path& path, const Input& input)
    : file_(path),
      group_(particles_group(file_, path, input.group)),
      position_(positions_of(file_, path, group_)),
      atoms_(static_cast<u32>(position_.shape()[0])) {
  const u64 dimension = position_.shape()[1];
  contents_.name = input.path;
  contents_.anyway = input.anyway;
  contents_.dimension = static_cast<int>(dimension);
  contents_.timeline = {position_.steps(), position_.times()};
  id_ = find("id", {});
  image_ = find("image", {dimension});
  velocity_ = find("velocity", {dimension});
  force_ = find("force", {dimension});
  edges_ = H5mdElement::find(file_, group_ + "box/edges");
  own_ = file_.has(own_group);
  if (own_) {
    require_known_format(path, file_.integer(own_group, "format"), trajectory_format);
    if (group_ != "particles/trajectory/")
      throw InputError(
          fmt::format("'{}' is a run's own trajectory. Leave out --group", input.path));
    contents_.deck = file_.texts(own_group + "/deck").at(0);
    RecordedProtocol protocol = recorded_protocol(contents_.deck, path.string() + ", its deck");
    contents_.timeline.set_stages(std::move(protocol.stages));
    contents_.starts_with_drift = protocol.given_velocities;
    contents_.stops_drift = file_.integer(own_group, "arithmetic") >= 3;
    if (const auto folder = input.run_folder(); folder && exists(*folder / run_files::checkpoint))
      contents_.checkpoint = *folder / run_files::checkpoint;
    stress_ = find("stress", {9});
    energy_ = find("energy", {});
    own_corner_ = H5mdElement::find(file_, group_ + "box/corner");
    if (own_corner_ && own_corner_->shape() != hdf5::Shape{3})
      file_.damaged("its box's corner has the wrong shape");
    if (file_.has(own_group, "dimension")) contents_.dimension = 2;
  }
  if (id_) {
    ids_ = id_->values<i64>(row_of(id_, 0).value_or(0));
    std::sort(ids_.begin(), ids_.end());
    if (ids_.front() >= 1) contents_.ids = ids_;
  }
  read_units(input.units);
  read_species();
  read_bonds();
  read_labels();
  read_box();
  if (own_) read_own_parameters();
}

/// `each` is the shape of one atom's part.
std::optional<H5mdElement> H5mdTrajectory::find(const std::string& name,
                                                const hdf5::Shape& each) const {
  std::optional<H5mdElement> element = H5mdElement::find(file_, group_ + name);
  hdf5::Shape shape = {atoms_};
  shape.insert(shape.end(), each.begin(), each.end());
  // Some writers give a scalar a dimension of length 1.
  if (element && element->shape() != shape &&
      !(each.empty() && element->shape() == hdf5::Shape{atoms_, 1}))
    file_.damaged(fmt::format("its '{}' does not fit its positions", element->path()));
  return element;
}

void H5mdTrajectory::set_scale(std::optional<H5mdElement>& element, Powers powers,
                               double otherwise) const {
  if (!element) return;
  element->scale = otherwise;
  if (element->unit().empty() || contents_.units.length != "Angstrom") return;
  if (const std::optional<double> scale = h5md_scale(element->unit(), powers, contents_.units)) {
    element->scale = *scale;
    return;
  }
  warn(fmt::format("'{}' is left out, since its unit '{}' is not known", element->path(),
                   element->unit()));
  element.reset();
}

void H5mdTrajectory::read_units(const std::string& declared) {
  UnitSystem& units = contents_.units;
  const std::string name = own_ ? file_.text(own_group, "units") : declared;
  units = unit_system(name.empty() ? "metal" : name);
  const std::optional<double> length = h5md_scale(position_.unit(), powers::length, units);
  const std::optional<double> time = h5md_scale(position_.time_unit(), powers::time, units);
  if (units.reduced()) return;
  for (const auto& [unit, scale] :
       {std::pair(position_.unit(), length), std::pair(position_.time_unit(), time)}) {
    if (unit.empty() || scale) continue;
    const std::string message =
        fmt::format("the unit '{}' in '{}' is not known", unit, contents_.name);
    if (!name.empty()) throw InputError(message + ", so it cannot be converted. Leave out --units");
    warn(message + ", so its numbers are taken as they are");
  }
  if (name.empty() && !length) {
    units = unknown_units();
    return;
  }
  if (name.empty() && !time) units.time = "";
  position_.scale = length.value_or(1);
  for (double& at : contents_.timeline.times) at *= time.value_or(1);
  set_scale(edges_, powers::length, position_.scale);
  set_scale(velocity_, powers::velocity, position_.scale / time.value_or(1));
  set_scale(force_, powers::force);
  set_scale(energy_, powers::energy);
}

void H5mdTrajectory::read_species() {
  const std::vector<u32> order = order_at(0);
  const AtomRange all = {0, atoms_};
  if (std::optional<H5mdElement> mass = find("mass", {}); set_scale(mass, powers::mass), mass) {
    contents_.masses = values<double>(*mass, 0, order, all);
    for (double& value : contents_.masses) value *= mass->scale;
    if (!std::ranges::all_of(contents_.masses,
                             [](double m) { return m >= 0 && std::isfinite(m); }) ||
        std::ranges::max(contents_.masses) == 0)
      contents_.masses.clear();
  }

  if (const std::optional<H5mdElement> charge = find("charge", {});
      charge && (charge->unit().empty() || charge->unit() == "e"))
    contents_.charges = values<double>(*charge, 0, order, all);

  const std::optional<H5mdElement> species = find("species", {});
  if (species && file_.is_text(species->dataset()))
    throw InputError(fmt::format(
        "the species in '{}' are strings. H5MD needs integers or an enumeration", contents_.name));
  // With no species to read, the positions show that the file really holds so many atoms.
  if (!species) position_.values<float>(0);
  const std::vector<i64> numbers =
      species ? values<i64>(*species, 0, order, all) : std::vector<i64>(atoms_, 1);
  std::map<i64, std::string> names;
  if (species) names = file_.value_names(species->dataset());
  if (own_) {
    for (const std::string& name : file_.texts(own_group + "/species"))
      names.emplace(names.size(), name);
  }
  for (const i64 number : numbers) {
    if (!names.contains(number)) names[number] = std::to_string(number);
    if (names.size() > most_species)
      file_.damaged(fmt::format("it has over {} species", most_species));
  }
  std::map<i64, u32> indices;
  for (const auto& [number, name] : names) {
    indices.emplace(number, indices.size());
    contents_.species.push_back(name);
  }
  for (const i64 number : numbers) contents_.species_of.push_back(indices[number]);
}

// If the list changes with time, its first frame counts. A pair that names no atom is padding.
void H5mdTrajectory::read_bonds() {
  if (!file_.has("connectivity")) return;
  const auto index_of = [&](i64 id) -> u64 {
    if (!id_) return static_cast<u64>(id);
    const auto found = std::ranges::lower_bound(ids_, id);
    return found != ids_.end() && *found == id ? static_cast<u64>(found - ids_.begin()) : atoms_;
  };
  for (const std::string& name : file_.members("connectivity")) {
    const std::optional<H5mdElement> list = H5mdElement::find(file_, "connectivity/" + name);
    if (!list || list->shape().size() != 2 || list->shape()[1] != 2) continue;
    for (const auto& [first, second] : list->values<std::array<i64, 2>, i64>(0)) {
      const u64 a = index_of(first);
      const u64 b = index_of(second);
      if (a < atoms_ && b < atoms_ && a != b)
        contents_.bonds.push_back({static_cast<u32>(a), static_cast<u32>(b)});
    }
  }
}

void H5mdTrajectory::read_labels() {
  const std::string group = own_group + "/labels/";
  if (!file_.has(group + "name")) return;
  const std::vector<std::string> names = file_.texts(group + "name");
  const std::vector<std::string> residues = file_.texts(group + "residue");
  const std::vector<i32> numbers = file_.values<i32>(group + "residue_number", {atoms_});
  const std::vector<u32> elements = file_.values<u32>(group + "element", {atoms_});
  if (names.size() != atoms_ || residues.size() != atoms_)
    file_.damaged("it has too few or too many names");
  for (u64 atom = 0; atom < atoms_; ++atom)
    contents_.labels.push_back({names[atom], residues[atom], numbers[atom], elements[atom]});
  read_chain_labels(file_, group, contents_.labels);
}

void H5mdTrajectory::read_own_parameters() {
  const auto has = [&](const char* name) { return file_.has(own_group + name); };
  for (const i64 id : ids_) {
    if (id < 1 || id > static_cast<i64>(most_atoms)) file_.damaged("its ids are out of range");
    contents_.places.push_back(static_cast<u32>(id - 1));
  }
  if (has("/file_ids")) contents_.ids = file_.values<i64>(own_group + "/file_ids", {atoms_});
  if (has("/given_corner")) {
    const Vec3 given = file_.values<Vec3, double>(own_group + "/given_corner", {3})[0];
    if (!(norm(given) < 1e18)) file_.damaged("its corner is out of range");
    corner_ = per_axis([&](std::size_t axis) { return periodic_[axis] ? given[axis] : 0; });
  }
  if (!has("/setup")) return;
  Setup& setup = contents_.setup.emplace();
  setup.extent = file_.values<Vec3, double>(own_group + "/setup/extent", {3})[0];
  if (has("/setup/groups")) setup.groups = file_.values<u32>(own_group + "/setup/groups", {atoms_});
  const auto links = [&](const char* name) {
    if (!has(name)) return std::vector<Link>();
    const hdf5::Shape shape = file_.shape(own_group + name);
    return file_.values<Link, u32>(own_group + name, {shape.empty() ? 0 : shape[0], 2});
  };
  setup.constraints = links("/setup/constraints");
  setup.sites = links("/setup/sites");
  if (const std::string name = own_group + "/setup/restraints"; has("/setup/restraints")) {
    const hdf5::Shape shape = file_.shape(name);
    setup.restraints = file_.values<HeldAxes, u32>(name, {shape.empty() ? 0 : shape[0], 3});
  }
}

// H5MD does not say where a box lies. Programs put its corner or its centre at the origin.
void H5mdTrajectory::read_box() {
  const std::string box = group_ + "box";
  const std::size_t dimension = position_.shape()[1];
  const std::vector<std::string> boundary = file_.has(box, "boundary")
                                                ? file_.texts(box, "boundary")
                                                : std::vector<std::string>(3, "periodic");
  if (edges_ && edges_->shape() != hdf5::Shape{dimension} &&
      edges_->shape() != hdf5::Shape{dimension, dimension})
    file_.damaged("its box does not fit its positions");
  if (edges_ && std::ranges::max(edges_->values<double>(0)) == 0 &&
      std::ranges::min(edges_->values<double>(0)) == 0)
    edges_.reset();
  contents_.has_box = edges_.has_value();
  for (std::size_t axis = 0; axis < std::min(dimension, boundary.size()); ++axis)
    periodic_[axis] = edges_ && boundary[axis] == "periodic";
  if (own_) return;

  const Snapshot first = read(0);
  Bounds bounds;
  for (const Vec3& position : first.positions) bounds.add(first.cell.fractions(position));
  if (!edges_) {
    const double margin = std::max(0.02 * norm(bounds.high - bounds.low), 0.5);
    extent_ = per_axis([&](std::size_t axis) {
      return axis < dimension ? bounds.high[axis] - bounds.low[axis] + 2 * margin : 1;
    });
    corner_ = per_axis([&](std::size_t axis) {
      return (bounds.low[axis] + bounds.high[axis]) / 2 / extent_[axis] - 0.5;
    });
    return;
  }
  corner_ = per_axis([&](std::size_t axis) {
    const bool centred = bounds.low[axis] > -0.6 && bounds.high[axis] < 0.6 &&
                         bounds.low[axis] < -0.25 * bounds.high[axis];
    return centred || axis >= dimension ? -0.5 : 0;
  });
  if (image_) return;

  // Whole molecules reach a little way out of the box. Only unwrapped atoms are half a box away.
  const Snapshot last = read(position_.steps().size() - 1);
  unwrapped_ = std::ranges::any_of(last.positions, [&](Vec3 position) {
    return last.cell.nearest_laps(0.5 * (last.cell.fractions(position) - Vec3{0.5, 0.5, 0.5})) !=
           Vec3{};
  });
}

Cell H5mdTrajectory::cell(u64 frame) const {
  const Box box = box_at(frame);
  const std::optional<u64> row = row_of(own_corner_, frame);
  if (!row) return Cell(box, periodic_, corner_);
  const Vec3 padded = reciprocal_of(box.vectors()) * own_corner_->values<Vec3, double>(*row).at(0);
  Vec3 corner =
      per_axis([&](std::size_t axis) { return (periodic_[axis] ? corner_ : padded)[axis]; });
  if (contents_.dimension == 2) corner.z = -0.5;
  return Cell(box, periodic_, corner);
}

Box H5mdTrajectory::box_at(u64 frame) const {
  if (!edges_) return Box::orthogonal(extent_);
  const std::optional<u64> row = row_of(edges_, frame);
  if (!row && edges_->steps().size() > 1)
    file_.damaged(fmt::format("its frame {} has no box", frame));
  const std::vector<double> edges = edges_->values<double>(row.value_or(0));
  const std::size_t dimension = position_.shape()[1];
  Mat3 vectors = {Vec3{}, Vec3{}, Vec3{0, 0, 1}};
  for (int vector = 0; vector < contents_.dimension; ++vector) {
    vectors[vector] = edges_->scale * per_axis([&](std::size_t axis) {
                        if (edges.size() == dimension)
                          return std::cmp_equal(axis, vector) ? edges[axis] : 0;
                        return axis < dimension ? edges[vector * dimension + axis] : 0;
                      });
  }
  try {
    return Box(vectors);
  } catch (const InputError& error) {
    throw InputError(fmt::format("frame {} of '{}': {}", frame, contents_.name, error.what()));
  }
}

std::optional<u64> H5mdTrajectory::row_of(const std::optional<H5mdElement>& element,
                                          u64 frame) const {
  return element ? element->frame_at(position_.steps()[frame], frame) : std::nullopt;
}

/// Returns the file's index of each atom, or nothing if the atoms are in order.
std::vector<u32> H5mdTrajectory::order_at(u64 frame) const {
  if (!id_) return {};
  const std::vector<i64> ids = id_->values<i64>(row_of(id_, frame).value_or(0));
  if (ids == ids_ && ids.front() >= 0) return {};
  std::vector<u32> order(atoms_);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return ids[a] < ids[b]; });
  if (ids_.front() < 0 ||
      !std::ranges::equal(order, ids_, {}, [&](u32 index) { return ids[index]; })) {
    throw InputError(
        fmt::format("atoms come and go in '{}', at frame {}. Every frame must have the same ones",
                    contents_.name, frame));
  }
  return order;
}

template <class Item, class Number>
std::vector<Item> H5mdTrajectory::values(const H5mdElement& element, u64 row,
                                         const std::vector<u32>& order, AtomRange atoms) const {
  if (order.empty()) return element.values<Item, Number>(row, hdf5::Rows{atoms.first, atoms.count});
  const std::vector<Item> all = element.values<Item, Number>(row);
  std::vector<Item> items(atoms.count);
  for (u32 atom = 0; atom < atoms.count; ++atom) items[atom] = all[order[atoms.first + atom]];
  return items;
}

std::vector<Vec3> H5mdTrajectory::vectors(const H5mdElement& element, u64 row,
                                          const std::vector<u32>& order, AtomRange atoms) const {
  std::vector<Vec3> result;
  if (position_.shape()[1] == 3) {
    result = values<Vec3, double>(element, row, order, atoms);
  } else {
    for (const auto& [x, y] : values<std::array<double, 2>, double>(element, row, order, atoms))
      result.push_back({x, y, 0});
  }
  for (Vec3& vector : result) {
    vector = element.scale * vector;
    if (!(dot(vector, vector) < 1e30))
      file_.damaged(fmt::format("frame {} of its '{}' has a value that is not a number, or is huge",
                                row, element.path()));
  }
  return result;
}

bool H5mdTrajectory::has(Field field, u64 frame) const {
  if (field == images_field && unwrapped_) return true;
  return row_of(field == images_field       ? image_
                : field == velocities_field ? velocity_
                : field == forces_field     ? force_
                : field == energies_field   ? energy_
                                            : stress_,
                frame)
      .has_value();
}

Snapshot H5mdTrajectory::read_atoms(u64 frame, unsigned fields, AtomRange atoms) const {
  const std::vector<u32> order = order_at(frame);
  Snapshot snapshot{position_.steps()[frame], contents_.timeline.times[frame], cell(frame),
                    vectors(position_, frame, order, atoms)};
  const auto row = [&](Field field, const std::optional<H5mdElement>& element) {
    return (fields & field) != 0 ? row_of(element, frame) : std::nullopt;
  };
  if (const auto at = row(velocities_field, velocity_))
    snapshot.velocities = vectors(*velocity_, *at, order, atoms);
  if (const auto at = row(forces_field, force_))
    snapshot.forces = vectors(*force_, *at, order, atoms);
  if (const auto at = row(energies_field, energy_))
    snapshot.energies = values<double>(*energy_, *at, order, atoms);
  if (const auto at = row(stresses_field, stress_))
    snapshot.stresses = values<Mat3, double>(*stress_, *at, order, atoms);
  if (const auto at = row(images_field, image_)) {
    for (const Vec3& image : vectors(*image_, *at, order, atoms))
      snapshot.images.push_back(image_of(snapshot.cell.nearest_laps(image)));
  }
  if (unwrapped_ && (fields & images_field) != 0) snapshot.images.resize(atoms.count);
  if (own_) wrap_into_cell(snapshot);
  return snapshot;
}

}  // namespace lockstep
