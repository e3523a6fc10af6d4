#include <fmt/format.h>

#include <deque>
#include <numeric>
#include <sstream>

#include "cli/output_mark.hpp"
#include "exports/exports.hpp"
#include "exports/markup.hpp"
#include "exports/vtk_xml.hpp"
#include "formats/file.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr unsigned all_fields = velocities_field | forces_field | energies_field | stresses_field;

/// Converts numbers, vectors or tensors to the `Number`.
template <class Number, class Values>
void add_numbers(pugi::xml_node parent, const char* name, const Values& values) {
  using Value = typename Values::value_type;
  std::vector<Number> numbers;
  const auto add_vector = [&](Vec3 vector) {
    for (const double part : {vector.x, vector.y, vector.z})
      numbers.push_back(static_cast<Number>(part));
  };
  for (const Value& value : values) {
    if constexpr (std::is_same_v<Value, Mat3>) {
      std::ranges::for_each(value, add_vector);
    } else if constexpr (std::is_same_v<Value, Vec3>) {
      add_vector(value);
    } else {
      numbers.push_back(static_cast<Number>(value));
    }
  }
  const std::string type =
      fmt::format("{}{}", std::is_integral_v<Number> ? "Int" : "Float", 8 * sizeof(Number));
  const std::size_t components = std::is_same_v<Value, Mat3>   ? 9
                                 : std::is_same_v<Value, Vec3> ? 3
                                                               : 1;
  add_vtk_array(parent, name, type.c_str(), values.size(), components,
                std::as_bytes(std::span(numbers)));
}

/// Each cell has `corners` of the points.
void add_cells(pugi::xml_node piece, const std::string& kind, const std::vector<i64>& points,
               i64 corners) {
  std::vector<i64> ends;
  for (i64 end = corners; end <= std::ssize(points); end += corners) ends.push_back(end);
  piece.append_attribute(("NumberOf" + kind).c_str()) = ends.size();
  const pugi::xml_node cells = piece.append_child(kind.c_str());
  add_numbers<i64>(cells, "connectivity", points);
  add_numbers<i64>(cells, "offsets", ends);
}

void add_atom_data(pugi::xml_node data, const Excerpt& excerpt, const Snapshot& frame) {
  const Contents& contents = excerpt.contents();
  data.append_attribute("Scalars") = "species";
  const auto add = [&]<class Number>(const char* name, Number /*type*/, const auto& values) {
    if (!values.empty()) add_numbers<Number>(data, name, values);
  };
  add("index", i32{}, excerpt.indices());
  add("id", i64{}, contents.ids);
  add("molecule", i32{}, excerpt.molecules());
  add("species", i32{}, contents.species_of);
  add("mass", float{}, contents.masses);
  add("velocity", float{}, frame.velocities);
  add("force", float{}, frame.forces);
  add("energy", float{}, frame.energies);
  add("stress", float{}, frame.stresses);
  add("charge", double{}, contents.charges);
  for (const DerivedField& field : frame.derived) {
    field.whole ? add(field.name.c_str(), i32{}, field.values)
                : add(field.name.c_str(), float{}, field.values);
  }
  if (contents.labels.empty()) return;
  std::vector<i32> numbers;
  std::vector<std::string> names, residues;
  for (const AtomLabel& label : contents.labels) {
    numbers.push_back(label.residue_number);
    names.push_back(label.name);
    residues.push_back(label.residue);
  }
  add("residue_number", i32{}, numbers);
  add_vtk_texts(data, "name", names);
  add_vtk_texts(data, "residue", residues);
}

void add_frame_data(pugi::xml_node data, const Contents& contents, const Snapshot& frame) {
  add_vtk_texts(data, "species_names", contents.species);
  add_vtk_texts(data, "units", {std::string(contents.units.name)});
  add_numbers<double>(data, "TimeValue", std::array{frame.time});
  add_numbers<i64>(data, "step", std::array{frame.step});
  if (!contents.has_box) return;
  add_numbers<double>(data, "box", frame.cell.box().vectors());
  add_numbers<double>(data, "origin", std::array{frame.cell.point_at({})});
  add_numbers<i32>(data, "periodic", frame.cell.periodic());
}

std::string polydata_text(const Excerpt& excerpt, const Snapshot& frame) {
  const Contents& contents = excerpt.contents();
  pugi::xml_document document;
  pugi::xml_node data = add_vtk_data_set(document, "PolyData");
  add_frame_data(data.append_child("FieldData"), contents, frame);
  pugi::xml_node piece = data.append_child("Piece");
  piece.append_attribute("NumberOfPoints") = frame.positions.size();
  add_atom_data(piece.append_child("PointData"), excerpt, frame);
  add_numbers<float>(piece.append_child("Points"), "position", frame.positions);

  std::vector<i64> atoms(frame.positions.size()), bonded;
  std::iota(atoms.begin(), atoms.end(), 0);
  for (const auto& [first, second] : contents.bonds) {
    const Vec3 apart = frame.positions[first] - frame.positions[second];
    if (frame.cell.nearest_image(apart) == apart) bonded.insert(bonded.end(), {first, second});
  }
  add_cells(piece, "Verts", atoms, 1);
  add_cells(piece, "Lines", bonded, 2);
  std::ostringstream text;
  document.save(text, "  ");
  return marked(std::move(text).str());
}

/// Returns the path of a frame's file, relative to the folder of the series' index.
fs::path frame_file(const fs::path& index, std::size_t number) {
  return fs::path(index.stem().string() + "_frames") / fmt::format("frame_{:06}.vtp", number);
}

}  // namespace

Written write_vtk_frame(const Excerpt& excerpt, const fs::path& path) {
  excerpt.each_frame(
      all_fields, [&](const Snapshot& frame) { write_file(path, polydata_text(excerpt, frame)); });
  return {path};
}

Written vtk_series_frames(const fs::path& path, std::size_t frames) {
  const fs::path folder = path.parent_path() / frame_file(path, 0).parent_path();
  if (!fs::exists(fs::symlink_status(folder))) return {};
  if (!fs::is_directory(folder))
    throw InputError(fmt::format(
        "'{}' exists, and is not a folder for the frames. Choose another name", folder.string()));
  Written files(frames);
  for (std::size_t number = 0; number < frames; ++number)
    files[number] = path.parent_path() / frame_file(path, number);
  return files;
}

Written write_vtk_series(const Excerpt& excerpt, const fs::path& path) {
  fs::create_directory(path.parent_path() / frame_file(path, 0).parent_path());
  std::string index =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n  <Collection>\n";
  // The frames of an earlier export stay until all new ones are written.
  std::deque<PartialFile> frames;
  excerpt.each_frame(all_fields, [&](const Snapshot& frame) {
    const fs::path file = frame_file(path, frames.size());
    const std::string text = polydata_text(excerpt, frame);
    const File written(frames.emplace_back(path.parent_path() / file).path());
    written.write(0, std::as_bytes(std::span(text)));
    written.sync();
    index += fmt::format("    <DataSet timestep=\"{:.14g}\" part=\"0\" file=\"{}\"/>\n", frame.time,
                         escaped(file.string()));
  });
  std::size_t count = frames.size();
  fs::remove(path);  // It must never list frames that are not its own.
  for (; !frames.empty(); frames.pop_back()) frames.back().publish();
  write_file(path, marked(index + "  </Collection>\n</VTKFile>\n"));
  // An earlier export may have been longer.
  while (is_earlier_output(path.parent_path() / frame_file(path, count)))
    fs::remove(path.parent_path() / frame_file(path, count++));
  return {path};
}

}  // namespace lockstep
