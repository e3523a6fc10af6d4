#include "formats/trajectory/h5md_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/environment.hpp"
#include "core/version.hpp"
#include "formats/trajectory/chain_labels.hpp"
#include "lockstep/errors.hpp"
#include "model/reshape.hpp"

namespace lockstep {
namespace {

using hdf5::create_group;
using hdf5::Object;
using hdf5::type_of;

void write_provenance(hid_t file, const Model& model, const std::string& deck) {
  const Object h5md = create_group(file, "h5md");
  hdf5::set_integers(h5md, "version", {1, 1});
  hdf5::set_text(create_group(h5md, "author"), "name", environment("USER").value_or("unknown"));
  const Object creator = create_group(h5md, "creator");
  hdf5::set_text(creator, "name", "lockstep");
  hdf5::set_text(creator, "version", std::string(version()));
  if (!model.units.reduced()) {
    const Object module = create_group(create_group(h5md, "modules"), "units");
    hdf5::set_integers(module, "version", {1, 0});
    hdf5::set_text(module, "system", "SI");
  }

  const Object own = create_group(create_group(file, "parameters"), "lockstep");
  hdf5::set_integer(own, "format", trajectory_format);
  hdf5::set_integer(own, "arithmetic", arithmetic_version);
  hdf5::set_text(own, "units", std::string(model.units.name));
  if (model.system.boundary.flat) hdf5::set_integer(own, "dimension", 2);
  // The padding leaves room for the stages that a resumed run may add.
  hdf5::write_texts(own, "deck", {deck + std::string(16 << 10, '\0')}, {});
  hdf5::write_texts(own, "species", model.system.species, {model.system.species.size()});
}

/// A dataset that grows.
struct Element {
  std::string group, name;
  hid_t type;
  hdf5::Shape shape;
  std::string unit;
  std::string particles = "trajectory";

  std::string parent() const { return fmt::format("particles/{}/{}", particles, group); }
  std::string path() const { return parent() + '/' + name; }
  FrameShape frame_shape() const { return {H5Tget_size(type), shape}; }
};

/// Along an open axis the box moves with its atoms, so it is not at the origin.
bool has_corner(const System& system) { return system.boundary.open != std::array<bool, 3>{}; }

/// In the order in which `append` writes them. Readers count frames by `position`, so it is last.
std::vector<Element> elements_of(const Model& model, const TrajectoryOutput& fields, u64 count,
                                 bool aligned) {
  const std::string time(model.units.time);
  std::vector<Element> elements = {{"position", "step", type_of<i64>(), {}, ""},
                                   {"position", "time", type_of<double>(), {}, time},
                                   {"box/edges", "value", type_of<double>(), {3, 3}, "Angstrom"},
                                   {"image", "value", type_of<i32>(), {count, 3}, ""}};
  if (has_corner(model.system))
    elements.push_back({"box/corner", "value", type_of<double>(), {3}, "Angstrom"});
  const auto add = [&](const char* group, const hdf5::Shape& shape, const std::string& unit) {
    elements.push_back({group, "value", type_of<float>(), shape, unit});
  };
  if (fields.velocity) add("velocity", {count, 3}, fmt::format("Angstrom {}-1", time));
  if (fields.force) add("force", {count, 3}, "kcal mol-1 Angstrom-1");
  const std::string energy = model.units.name == "metal" ? "eV" : "kcal mol-1";
  if (fields.energy) add("energy", {count}, energy);
  if (fields.stress) add("stress", {count, 9}, energy);
  add("position", {count, 3}, "Angstrom");
  std::vector<Element> copies;
  for (Element element : elements) {
    element.particles = "aligned";
    if (aligned && element.name == "value" &&
        std::ranges::count(std::array{"box/edges", "velocity", "force", "position"},
                           element.group) > 0)
      copies.push_back(element);
  }
  elements.insert(elements.end() - 1, copies.begin(), copies.end());
  return elements;
}

/// Those of the atoms with these ids.
template <class From, class Convert>
auto converted(const std::vector<u32>& ids, const std::vector<From>& values, Convert convert) {
  std::vector<std::decay_t<std::invoke_result_t<Convert, const From&>>> result(ids.size());
  std::ranges::transform(ids, result.begin(), [&](u32 id) { return convert(values[id]); });
  return result;
}

/// As the file has them, from 1.
std::vector<i64> numbered(const std::vector<u32>& ids) {
  std::vector<i64> numbers(ids.size());
  std::ranges::transform(ids, numbers.begin(), [](u32 id) { return i64{id} + 1; });
  return numbers;
}

std::array<float, 3> floats_of(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Rounding to float32 must not carry an atom onto the box's far face.
Vec3 wrapped_position(const System& system, const Atom& atom) {
  const Vec3 at = system.coordinates_of(atom.position);
  const auto inside = [&](std::size_t axis) {
    return system.boundary.open[axis] ? at[axis] : std::min(at[axis], 1 - 0x1p-23);
  };
  return Vec3{inside(0), inside(1), system.boundary.flat ? 0 : inside(2)} * system.box.vectors();
}

/// MDAnalysis reads the first group in /particles, and takes a to lie along x and b in the xy
/// plane. For any other box, the group `aligned` has the frames turned that way.
class Alignment {
 public:
  explicit Alignment(const System& system)
      : axes_(system.box.axes()), edges_(system.box.aligned()) {
    if (determinant(axes_) > 0) return;
    // A mirror would change molecules, so a left-handed box has its c reversed instead.
    axes_[2] = -1.0 * axes_[2];
    edges_[2] = {-edges_[2].x, -edges_[2].y, edges_[2].z};
    if (!system.boundary.open[2]) shift_ = edges_[2];
  }

  const Mat3& edges() const { return edges_; }
  Vec3 turned(Vec3 vector) const { return axes_ * vector; }
  Vec3 placed(Vec3 position) const { return turned(position) + shift_; }

 private:
  Mat3 axes_;
  Mat3 edges_;
  Vec3 shift_;
};

/// Analyses need these to count degrees of freedom and volume as thermo.csv does, and to keep
/// molecules whole. Constraints, and the pairs of a virtual site and a parent, name atoms by their
/// places in the input, from 0.
void write_setup(hid_t file, const System& system, const std::vector<u32>& ids) {
  const Object setup = create_group(file, "parameters/lockstep/setup");
  const Vec3 extent = counted_extent(system);
  hdf5::write_dataset(setup, "extent", type_of<double>(), {3}, &extent);
  if (!system.groups.empty()) {
    hdf5::write_dataset(setup, "groups", type_of<u32>(), {ids.size()},
                        converted(ids, system.groups, [](u32 bits) { return bits; }).data());
  }
  const auto write_links = [&](const char* name, std::vector<Link> links) {
    std::erase_if(links, [&](const Link& link) {
      return !std::ranges::binary_search(ids, link[0]) && !std::ranges::binary_search(ids, link[1]);
    });
    if (!links.empty())
      hdf5::write_dataset(setup, name, type_of<u32>(), {links.size(), 2}, links.data());
  };
  write_links("constraints", constraint_links(system.molecules()));
  write_links("sites", site_links(system.molecules()));
  if (const std::vector<HeldAxes> held = held_axes(system.molecules()); !held.empty())
    hdf5::write_dataset(setup, "restraints", type_of<u32>(), {held.size(), 3}, held.data());
}

/// Bonds name atoms as H5MD says: by `id` where the file has that, and else by their place from 0.
void write_molecules(hid_t file, hid_t particles, const System& system,
                     const std::vector<u32>& ids) {
  const Topology& topology = system.molecules();
  if (topology.charged()) {
    hdf5::write_dataset(
        particles, "charge", type_of<double>(), {ids.size()},
        converted(ids, topology.charges, [](double charge) { return charge; }).data());
  }
  const Origin& origin = system.origin;
  if (origin.corner != Vec3{})
    hdf5::write_dataset(file, "parameters/lockstep/given_corner", type_of<double>(), {3},
                        &origin.corner);
  if (!origin.ids.empty()) {
    hdf5::write_dataset(file, "parameters/lockstep/file_ids", type_of<i64>(), {ids.size()},
                        converted(ids, origin.ids, [](i64 number) { return number; }).data());
  }
  if (!topology.labels.empty()) {
    const Object labels = create_group(file, "parameters/lockstep/labels");
    const auto of_labels = [&](auto member) {
      return converted(ids, topology.labels, std::mem_fn(member));
    };
    hdf5::write_texts(labels, "name", of_labels(&AtomLabel::name), {ids.size()});
    hdf5::write_texts(labels, "residue", of_labels(&AtomLabel::residue), {ids.size()});
    hdf5::write_dataset(labels, "residue_number", type_of<i32>(), {ids.size()},
                        of_labels(&AtomLabel::residue_number).data());
    hdf5::write_dataset(labels, "element", type_of<u32>(), {ids.size()},
                        of_labels(&AtomLabel::element).data());
    for (const auto& [name, texts] :
         chain_label_datasets(converted(ids, topology.labels, std::identity())))
      hdf5::write_texts(labels, name, texts, {ids.size()});
  }
  const i64 first = ids.size() < system.atoms.size() ? 1 : 0;
  std::vector<std::array<i64, 2>> bonds;
  for (const Link& bond : topology.bonds) {
    if (std::ranges::binary_search(ids, bond[0]) && std::ranges::binary_search(ids, bond[1]))
      bonds.push_back({first + bond[0], first + bond[1]});
  }
  if (bonds.empty()) return;
  hdf5::set_reference(hdf5::write_dataset(create_group(file, "connectivity"), "bonds",
                                          type_of<i64>(), {bonds.size(), 2}, bonds.data()),
                      "particles_group", "/particles/trajectory");
}

/// The bytes of a file with no frames.
std::string empty_trajectory(const Model& model, const TrajectoryOutput& fields,
                             const std::vector<u32>& ids, const std::string& deck) {
  const Object file = hdf5::create_in_memory();
  const auto set_unit = [&](hid_t dataset, const std::string& unit) {
    if (!model.units.reduced() && !unit.empty()) hdf5::set_variable_text(dataset, "unit", unit);
  };
  write_provenance(file, model, deck);
  const Object particles = create_group(create_group(file, "particles"), "trajectory");
  const std::vector<Atom>& atoms = model.system.atoms;
  hdf5::write_dataset(particles, "species", type_of<i32>(), {ids.size()},
                      converted(ids, atoms, [](const Atom& atom) { return atom.species; }).data());
  set_unit(
      hdf5::write_dataset(particles, "mass", type_of<float>(), {ids.size()},
                          converted(ids, atoms, [](const Atom& atom) { return atom.mass; }).data()),
      "g mol-1");
  if (ids.size() < atoms.size())
    hdf5::write_dataset(particles, "id", type_of<i64>(), {ids.size()}, numbered(ids).data());

  write_molecules(file, particles, model.system, ids);

  write_setup(file, model.system, ids);

  const auto add_box = [&](hid_t group) {
    const Object box = create_group(group, "box");
    hdf5::set_integer(box, "dimension", 3);
    const auto kind = [&](std::size_t axis) {
      return model.system.boundary.open[axis] ? "none" : "periodic";
    };
    hdf5::set_texts(box, "boundary", {kind(0), kind(1), kind(2)});
  };
  add_box(particles);
  const bool aligned = model.system.box.turned();
  if (aligned) add_box(create_group(file, "particles/aligned"));

  create_group(particles, "position");
  std::vector<Object> datasets;
  for (const Element& element : elements_of(model, fields, ids.size(), aligned)) {
    if (element.parent() != "particles/trajectory/position") {
      const Object group = create_group(file, element.parent());
      hdf5::link(datasets[0], group, "step");
      hdf5::link(datasets[1], group, "time");
    }
    datasets.push_back(hdf5::create_series(file, element.path(), element.type, element.shape,
                                           element.frame_shape().chunk_axes()));
    set_unit(datasets.back(), element.unit);
  }
  return hdf5::image_of(file);
}

}  // namespace

Vec3 counted_extent(const System& system) {
  return {counted_extent(system, 0), counted_extent(system, 1), counted_extent(system, 2)};
}

std::vector<Link> constraint_links(const Topology& topology) {
  std::vector<Link> links(topology.constraints.size());
  std::ranges::transform(topology.constraints, links.begin(), &Constraint::atoms);
  return links;
}

std::vector<Link> site_links(const Topology& topology) {
  std::vector<Link> links;
  for (const VirtualSite& site : topology.sites) {
    for (const u32 parent : site.parents) links.push_back(link_of(site.atom, parent));
  }
  return links;
}

std::vector<HeldAxes> held_axes(const Topology& topology) {
  std::vector<HeldAxes> all;
  for (const BondedTerm& term : topology.terms) {
    const std::array<double, 6>& v = term.values;
    u32 axes = 0;
    if (term.kind == BondedTerm::Kind::restraint)
      axes = u32{v[0] != 0} | u32{v[1] != 0} << 1 | u32{v[2] != 0} << 2;
    if (term.kind == BondedTerm::Kind::flat_bottom && v[0] != 0 && v[3] == 0)
      axes = static_cast<u32>(v[2]);
    if (axes != 0) all.push_back({term.ids[0], term.restraint_set, axes});
  }
  return all;
}

u64 frame_count(const hdf5::Reader& trajectory) {
  const hdf5::Shape shape = trajectory.shape("particles/trajectory/position/value");
  if (shape.size() != 3) trajectory.damaged("its positions have the wrong shape");
  return shape[0];
}

H5mdWriter::H5mdWriter(std::filesystem::path path, const Model& model,
                       const TrajectoryOutput& fields, std::string deck)
    : path_(std::move(path)), model_(model), fields_(fields), deck_(std::move(deck)) {
  ids_ = model.system.ids_in(fields.group);
  if (std::filesystem::exists(path_)) {
    open(path_, false);
  } else {
    create();
  }
}

void H5mdWriter::create() {
  const std::filesystem::path partial = partial_.emplace(path_).path();
  const std::string image = empty_trajectory(model_, fields_, ids_, deck_);
  File(partial).write(0, std::as_bytes(std::span(image)));
  open(partial, true);
}

void H5mdWriter::open(const std::filesystem::path& path, bool fresh) {
  const hdf5::Reader file(path);
  const auto has = [&](const std::string& name) {
    return file.has("particles/trajectory/" + name);
  };
  if (has("velocity") != fields_.velocity || has("force") != fields_.force ||
      has("energy") != fields_.energy || has("stress") != fields_.stress) {
    throw InputError(
        fmt::format("'{}' has other fields than output.trajectory.fields asks for", path.string()));
  }
  const std::string numbers = "particles/trajectory/id";
  if (has("id") != (ids_.size() < model_.system.atoms.size()) ||
      (has("id") && file.values<i64>(numbers, file.shape(numbers)) != numbered(ids_)))
    throw InputError(
        fmt::format("'{}' has other atoms than output.trajectory.group asks for", path.string()));
  aligned_ = file.has("particles/aligned");
  std::vector<StoredSeries> series;
  for (const Element& element : elements_of(model_, fields_, ids_.size(), aligned_)) {
    const hdf5::Shape shape = file.shape(element.path());
    if (shape.empty() ||
        !std::equal(shape.begin() + 1, shape.end(), element.shape.begin(), element.shape.end()))
      throw InputError(fmt::format("'{}' is the trajectory of another system", path.string()));
    series.push_back({file.header_address(element.path()), element.frame_shape()});
  }
  deck_storage_ = file.storage("parameters/lockstep/deck");
  store_ = std::make_unique<FrameStore>(File(path), series, fresh);
  if (fresh) return;
  if (!store_->is_ours()) {
    throw InputError(fmt::format(
        "another program has changed '{}', so frames cannot be added to it", path.string()));
  }

  const auto finished = [&]<class Value>(const std::string& name, std::vector<Value>& values) {
    values = file.values<Value>(name, file.shape(name));
    values.resize(frame_count(file));
  };
  finished("particles/trajectory/position/step", steps_);
  finished("particles/trajectory/position/time", times_);
}

void H5mdWriter::rewind(u64 step) {
  if (partial_) return;
  // After a loss of power, the frames past the checkpoint may read as zeros.
  std::size_t kept = 0;
  while (kept < steps_.size() && static_cast<u64>(steps_[kept]) <= step &&
         (kept == 0 || steps_[kept] > steps_[kept - 1]))
    ++kept;
  keep(kept);
}

void H5mdWriter::keep(std::size_t kept) {
  steps_.resize(kept);
  times_.resize(kept);
  if (kept == 0) {
    std::filesystem::remove(path_);
    return create();
  }
  store_->keep(kept);
  const auto [address, room] = deck_storage_;
  if (deck_.size() > room) return;
  const std::string padded = deck_ + std::string(room - deck_.size(), '\0');
  store_->file().write(address, std::as_bytes(std::span(padded)));
}

void H5mdWriter::append(const Frame& frame) {
  if (!steps_.empty() && static_cast<u64>(steps_.back()) == frame.step) {
    // A resumed run may have added a stage that moves the atoms and takes no step.
    if (!model_.stages.at(frame.stage).instant()) return;
    keep(steps_.size() - 1);
  }
  const System& system = frame.system;
  std::size_t series = 0;
  const auto write = [&](const auto& values) {
    store_->write(series++, std::as_bytes(std::span(values)));
  };
  // MDAnalysis refuses a whole file whose forces are in eV per angstrom.
  const double force_scale =
      model_.units.reduced() ? 1 : 1 / model_.units.convert(1, "kcal/mol", Dimension::energy);

  write(std::array{frame.step});
  write(std::array{frame.time});
  write(system.box.vectors());
  write(converted(ids_, system.atoms, [](const Atom& atom) { return atom.position.image; }));
  if (const auto [x, y, z] = system.boundary.offset; has_corner(system))
    write(std::array{Vec3{x, y, z} * system.box.vectors()});
  const auto write_motion = [&](const auto& turned) {
    if (fields_.velocity)
      write(converted(ids_, system.atoms, [&](const Atom& atom) {
        return floats_of(turned(system.velocity_of(atom)));
      }));
    if (fields_.force)
      write(converted(ids_, frame.results.forces,
                      [&](Vec3 force) { return floats_of(turned(force_scale * force)); }));
  };
  write_motion(std::identity());
  if (fields_.energy)
    write(converted(ids_, frame.results.energies,
                    [](double energy) { return static_cast<float>(energy); }));
  if (fields_.stress)
    write(converted(ids_, atom_stresses(frame, model_), [](const Mat3& stress) {
      return std::array{floats_of(stress[0]), floats_of(stress[1]), floats_of(stress[2])};
    }));
  if (aligned_) {
    const Alignment alignment(system);
    write(alignment.edges());
    write_motion([&](Vec3 vector) { return alignment.turned(vector); });
    write(converted(ids_, system.atoms, [&](const Atom& atom) {
      return floats_of(alignment.placed(wrapped_position(system, atom)));
    }));
  }
  write(converted(ids_, system.atoms,
                  [&](const Atom& atom) { return floats_of(wrapped_position(system, atom)); }));
  store_->commit();
  if (partial_) partial_->publish(store_->file());
  partial_.reset();
  steps_.push_back(static_cast<i64>(frame.step));
  times_.push_back(frame.time);
}

void H5mdWriter::sync() { store_->file().sync(); }

void H5mdWriter::trim() {
  if (!partial_) store_->keep(store_->frames());
}

}  // namespace lockstep
