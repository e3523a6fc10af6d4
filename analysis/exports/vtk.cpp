#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkFieldData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>
#include <vtkXMLPolyDataWriter.h>

#include "cli/output_mark.hpp"
#include "exports/exports.hpp"
#include "exports/markup.hpp"
#include "formats/file.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr unsigned all_fields = velocities_field | forces_field | energies_field | stresses_field;

template <class Values>
vtkSmartPointer<vtkDataArray> array_of(const char* name, int type, const Values& values) {
  using Value = typename Values::value_type;
  auto array = vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(type));
  array->SetName(name);
  array->SetNumberOfComponents(std::is_same_v<Value, Mat3>   ? 9
                               : std::is_same_v<Value, Vec3> ? 3
                                                             : 1);
  for (const Value& value : values) {
    if constexpr (std::is_same_v<Value, Mat3>) {
      const auto& [x, y, z] = value;
      array->InsertNextTuple9(x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z);
    } else if constexpr (std::is_same_v<Value, Vec3>) {
      array->InsertNextTuple3(value.x, value.y, value.z);
    } else {
      array->InsertNextTuple1(static_cast<double>(value));
    }
  }
  return array;
}

template <class Values, class Text = std::identity>
vtkSmartPointer<vtkStringArray> texts_of(const char* name, const Values& values, Text text = {}) {
  auto array = vtkSmartPointer<vtkStringArray>::New();
  array->SetName(name);
  for (const auto& value : values) array->InsertNextValue(std::string(std::invoke(text, value)));
  return array;
}

std::string polydata_text(const Excerpt& excerpt, const Snapshot& frame) {
  const Contents& contents = excerpt.contents();
  const vtkNew<vtkPolyData> data;
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> vertices;
  const vtkNew<vtkCellArray> lines;
  points->SetData(array_of("position", VTK_FLOAT, frame.positions));
  for (vtkIdType atom = 0; atom < contents.atoms(); ++atom) vertices->InsertNextCell({atom});
  for (const auto& [first, second] : contents.bonds) {
    const Vec3 apart = frame.positions[first] - frame.positions[second];
    if (frame.cell.nearest_image(apart) == apart) lines->InsertNextCell({first, second});
  }
  data->SetPoints(points);
  data->SetVerts(vertices);
  data->SetLines(lines);

  const auto add = [&](const char* name, int type, const auto& values) {
    if (!values.empty()) data->GetPointData()->AddArray(array_of(name, type, values));
  };
  add("index", VTK_INT, excerpt.indices());
  add("id", VTK_LONG_LONG, contents.ids);
  add("molecule", VTK_INT, excerpt.molecules());
  add("species", VTK_INT, contents.species_of);
  add("mass", VTK_FLOAT, contents.masses);
  add("velocity", VTK_FLOAT, frame.velocities);
  add("force", VTK_FLOAT, frame.forces);
  add("energy", VTK_FLOAT, frame.energies);
  add("stress", VTK_FLOAT, frame.stresses);
  add("charge", VTK_DOUBLE, contents.charges);
  for (const DerivedField& field : frame.derived)
    add(field.name.c_str(), field.whole ? VTK_INT : VTK_FLOAT, field.values);
  if (!contents.labels.empty()) {
    std::vector<i32> numbers(contents.atoms());
    std::ranges::transform(contents.labels, numbers.begin(), &AtomLabel::residue_number);
    add("residue_number", VTK_INT, numbers);
    data->GetPointData()->AddArray(texts_of("name", contents.labels, &AtomLabel::name));
    data->GetPointData()->AddArray(texts_of("residue", contents.labels, &AtomLabel::residue));
  }
  data->GetPointData()->SetActiveScalars("species");

  vtkFieldData* whole = data->GetFieldData();
  whole->AddArray(texts_of("species_names", contents.species));
  whole->AddArray(texts_of("units", std::array{contents.units.name}));
  whole->AddArray(array_of("TimeValue", VTK_DOUBLE, std::array{frame.time}));
  whole->AddArray(array_of("step", VTK_LONG_LONG, std::array{frame.step}));
  if (contents.has_box) {
    whole->AddArray(array_of("box", VTK_DOUBLE, frame.cell.box().vectors()));
    whole->AddArray(array_of("origin", VTK_DOUBLE, std::array{frame.cell.point_at({})}));
    whole->AddArray(array_of("periodic", VTK_INT, frame.cell.periodic()));
  }

  const vtkNew<vtkXMLPolyDataWriter> writer;
  writer->SetInputData(data);
  // Some versions of VTK cannot read appended data with a recent Expat.
  writer->SetDataModeToBinary();
  writer->SetHeaderTypeToUInt64();
  writer->SetCompressionLevel(1);
  writer->WriteToOutputStringOn();
  if (writer->Write() == 0) throw ResourceError("VTK could not encode a frame");
  return marked(writer->GetOutputString());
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
  std::size_t count = 0;
  excerpt.each_frame(all_fields, [&](const Snapshot& frame) {
    const fs::path file = frame_file(path, count++);
    write_file(path.parent_path() / file, polydata_text(excerpt, frame));
    index += fmt::format("    <DataSet timestep=\"{:.14g}\" part=\"0\" file=\"{}\"/>\n", frame.time,
                         escaped(file.string()));
  });
  write_file(path, marked(index + "  </Collection>\n</VTKFile>\n"));
  // An earlier export may have been longer.
  while (is_earlier_output(path.parent_path() / frame_file(path, count)))
    fs::remove(path.parent_path() / frame_file(path, count++));
  return {path};
}

}  // namespace lockstep
