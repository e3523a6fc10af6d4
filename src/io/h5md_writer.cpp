#include "io/h5md_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/errors.hpp"
#include "core/version.hpp"

namespace lockstep {
namespace {

using hdf5::create_group;
using hdf5::Object;
using hdf5::type_of;

void write_provenance(hid_t file, const Model& model, const std::string& deck) {
  const Object h5md = create_group(file, "h5md");
  const char* user = std::getenv("USER");
  hdf5::set_integers(h5md, "version", {1, 1});
  hdf5::set_text(create_group(h5md, "author"), "name", user != nullptr ? user : "unknown");
  const Object creator = create_group(h5md, "creator");
  hdf5::set_text(creator, "name", "lockstep");
  hdf5::set_text(creator, "version", std::string(version()));
  if (!model.units.reduced())
    hdf5::set_integers(create_group(create_group(h5md, "modules"), "units"), "version", {1, 0});

  const Object own = create_group(create_group(file, "parameters"), "lockstep");
  hdf5::set_integer(own, "format", trajectory_format);
  hdf5::set_integer(own, "arithmetic", arithmetic_version);
  hdf5::set_text(own, "units", std::string(model.units.name));
  // The padding leaves room for the stages that a resumed run may add.
  hdf5::write_texts(own, "deck", {deck + std::string(16 << 10, '\0')}, {});
  hdf5::write_texts(own, "species", model.system.species, {model.system.species.size()});
}

/// A dataset of /particles/trajectory that grows.
struct Element {
  std::string group, name;
  hid_t type;
  hdf5::Shape shape;
  std::string unit;

  std::string path() const { return fmt::format("particles/trajectory/{}/{}", group, name); }
  FrameShape frame_shape() const { return {H5Tget_size(type), shape}; }
};

/// In the order in which `append` writes them. Readers count frames by `position`, so it is last.
std::vector<Element> elements_of(const Model& model, const TrajectoryOutput& fields) {
  const u64 count = model.system.atoms.size();
  const std::string time(model.units.time);
  std::vector<Element> elements = {{"position", "step", type_of<i64>(), {}, ""},
                                   {"position", "time", type_of<double>(), {}, time},
                                   {"box/edges", "value", type_of<double>(), {3, 3}, "Angstrom"},
                                   {"image", "value", type_of<i32>(), {count, 3}, ""}};
  const auto add = [&](const char* group, const hdf5::Shape& shape, const std::string& unit) {
    elements.push_back({group, "value", type_of<float>(), shape, unit});
  };
  if (fields.velocity) add("velocity", {count, 3}, fmt::format("Angstrom {}-1", time));
  if (fields.force) add("force", {count, 3}, "kcal mol-1 Angstrom-1");
  if (fields.energy) add("energy", {count}, model.units.name == "metal" ? "eV" : "kcal mol-1");
  add("position", {count, 3}, "Angstrom");
  return elements;
}

template <class From, class Convert>
auto converted(const std::vector<From>& values, Convert convert) {
  std::vector<std::decay_t<std::invoke_result_t<Convert, const From&>>> result(values.size());
  std::ranges::transform(values, result.begin(), convert);
  return result;
}

std::array<float, 3> floats_of(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Rounding to float32 must not carry an atom onto the box's far face.
std::array<float, 3> wrapped_position(const Box& box, const Atom& atom) {
  const Vec3 fractions = fractions_of(atom.position);
  const auto inside = [](double fraction) { return std::min(fraction, 1 - 0x1p-23); };
  return floats_of(Vec3{inside(fractions.x), inside(fractions.y), inside(fractions.z)} *
                   box.vectors());
}

/// The bytes of a file with no frames.
std::string empty_trajectory(const Model& model, const TrajectoryOutput& fields,
                             const std::string& deck) {
  const Object file = hdf5::create_in_memory();
  const auto set_unit = [&](hid_t dataset, const std::string& unit) {
    if (!model.units.reduced() && !unit.empty()) hdf5::set_variable_text(dataset, "unit", unit);
  };
  write_provenance(file, model, deck);
  const Object particles = create_group(create_group(file, "particles"), "trajectory");
  const std::vector<Atom>& atoms = model.system.atoms;
  hdf5::write_dataset(particles, "species", type_of<i32>(), {atoms.size()},
                      converted(atoms, [](const Atom& atom) { return atom.species; }).data());
  set_unit(hdf5::write_dataset(particles, "mass", type_of<float>(), {atoms.size()},
                               converted(atoms, [](const Atom& atom) { return atom.mass; }).data()),
           "g mol-1");

  const Object box = create_group(particles, "box");
  hdf5::set_integer(box, "dimension", 3);
  hdf5::set_texts(box, "boundary", {"periodic", "periodic", "periodic"});

  create_group(particles, "position");
  std::vector<Object> datasets;
  for (const Element& element : elements_of(model, fields)) {
    if (element.group != "position") {
      const Object group = create_group(particles, element.group);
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

u64 frame_count(const hdf5::Reader& trajectory) {
  const hdf5::Shape shape = trajectory.shape("particles/trajectory/position/value");
  if (shape.size() != 3) trajectory.damaged("its positions have the wrong shape");
  return shape[0];
}

H5mdWriter::H5mdWriter(std::filesystem::path path, const Model& model,
                       const TrajectoryOutput& fields, std::string deck)
    : path_(std::move(path)), model_(model), fields_(fields), deck_(std::move(deck)) {
  if (std::filesystem::exists(path_)) {
    open(path_, false);
  } else {
    create();
  }
}

void H5mdWriter::create() {
  const std::filesystem::path partial = partial_.emplace(path_).path();
  const std::string image = empty_trajectory(model_, fields_, deck_);
  File(partial).write(0, std::as_bytes(std::span(image)));
  open(partial, true);
}

void H5mdWriter::open(const std::filesystem::path& path, bool fresh) {
  const hdf5::Reader file(path);
  const auto has = [&](const std::string& name) {
    return file.has("particles/trajectory/" + name);
  };
  if (has("velocity") != fields_.velocity || has("force") != fields_.force ||
      has("energy") != fields_.energy) {
    throw InputError(
        fmt::format("'{}' has other fields than output.trajectory.fields asks for", path.string()));
  }
  std::vector<StoredSeries> series;
  for (const Element& element : elements_of(model_, fields_)) {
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
  write(converted(system.atoms, [](const Atom& atom) { return atom.position.image; }));
  if (fields_.velocity)
    write(converted(system.atoms,
                    [&](const Atom& atom) { return floats_of(system.velocity_of(atom)); }));
  if (fields_.force)
    write(converted(frame.results.forces,
                    [&](Vec3 force) { return floats_of(force_scale * force); }));
  if (fields_.energy)
    write(converted(frame.results.energies,
                    [](double energy) { return static_cast<float>(energy); }));
  write(converted(system.atoms,
                  [&](const Atom& atom) { return wrapped_position(system.box, atom); }));
  store_->commit();
  if (partial_) store_->file().rename(path_);
  partial_.reset();
  steps_.push_back(static_cast<i64>(frame.step));
  times_.push_back(frame.time);
}

void H5mdWriter::sync() { store_->file().sync(); }

void H5mdWriter::trim() {
  if (!partial_) store_->keep(store_->frames());
}

}  // namespace lockstep
