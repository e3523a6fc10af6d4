#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkFieldData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>
#include <vtkXMLPolyDataWriter.h>

#include "formats/formats.hpp"
#include "formats/markup.hpp"
#include "io/file.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr unsigned all_fields = velocities_field | forces_field | energies_field;

template <class Values>
vtkSmartPointer<vtkDataArray> array_of(const char* name, int type, const Values& values) {
  constexpr bool vectors = std::is_same_v<typename Values::value_type, Vec3>;
  auto array = vtkSmartPointer<vtkDataArray>::Take(vtkDataArray::CreateDataArray(type));
  array->SetName(name);
  array->SetNumberOfComponents(vectors ? 3 : 1);
  for (const auto& value : values) {
    if constexpr (vectors) {
      array->InsertNextTuple3(value.x, value.y, value.z);
    } else {
      array->InsertNextTuple1(static_cast<double>(value));
    }
  }
  return array;
}

std::string polydata_text(const Excerpt& excerpt, const Snapshot& frame) {
  const Contents& contents = excerpt.contents();
  const vtkNew<vtkPolyData> data;
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> vertices;
  const vtkNew<vtkCellArray> lines;
  const vtkNew<vtkStringArray> names;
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
  add("index", VTK_INT, excerpt.ids());
  add("species", VTK_INT, contents.species_of);
  add("mass", VTK_FLOAT, contents.masses);
  add("velocity", VTK_FLOAT, frame.velocities);
  add("force", VTK_FLOAT, frame.forces);
  add("energy", VTK_FLOAT, frame.energies);
  data->GetPointData()->SetActiveScalars("species");

  names->SetName("species_names");
  for (const std::string& name : contents.species) names->InsertNextValue(name);
  vtkFieldData* whole = data->GetFieldData();
  whole->AddArray(names);
  whole->AddArray(array_of("TimeValue", VTK_DOUBLE, std::array{frame.time}));
  whole->AddArray(array_of("step", VTK_LONG_LONG, std::array{frame.step}));
  if (contents.has_box) whole->AddArray(array_of("box", VTK_DOUBLE, frame.cell.box().vectors()));

  const vtkNew<vtkXMLPolyDataWriter> writer;
  writer->SetInputData(data);
  // Some versions of VTK cannot read appended data with a recent Expat.
  writer->SetDataModeToBinary();
  writer->SetHeaderTypeToUInt64();
  writer->SetCompressionLevel(1);
  writer->WriteToOutputStringOn();
  if (writer->Write() == 0) throw ResourceError("VTK could not encode a frame");
  return writer->GetOutputString();
}

}  // namespace

Written write_vtk_frame(const Excerpt& excerpt, const fs::path& path) {
  excerpt.each_frame(
      all_fields, [&](const Snapshot& frame) { write_file(path, polydata_text(excerpt, frame)); });
  return {path};
}

Written write_vtk_series(const Excerpt& excerpt, const fs::path& path) {
  const fs::path folder = path.stem().string() + "_frames";
  fs::create_directory(path.parent_path() / folder);
  std::string index =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n  <Collection>\n";
  std::size_t count = 0;
  const auto next_file = [&] { return folder / fmt::format("frame_{:06}.vtp", count++); };
  excerpt.each_frame(all_fields, [&](const Snapshot& frame) {
    const fs::path file = next_file();
    write_file(path.parent_path() / file, polydata_text(excerpt, frame));
    index += fmt::format("    <DataSet timestep=\"{:.14g}\" part=\"0\" file=\"{}\"/>\n", frame.time,
                         escaped(file.string()));
  });
  write_file(path, index + "  </Collection>\n</VTKFile>\n");
  // An earlier export may have been longer.
  while (fs::remove(path.parent_path() / next_file())) continue;
  return {path};
}

}  // namespace lockstep
