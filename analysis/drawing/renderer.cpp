#include "drawing/renderer.hpp"

#include <fmt/format.h>
#include <vtkActor.h>
#include <vtkActor2D.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkCullerCollection.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkImageMapper.h>
#include <vtkNew.h>
#include <vtkOpenGLSphereMapper.h>
#include <vtkOpenGLStickMapper.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkProperty.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkShaderProperty.h>
#include <vtkUnsignedCharArray.h>

#include <numbers>

#include "drawing/occlusion.hpp"
#include "formats/text.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

constexpr int longest_side = 8192;

// There is a light from the upper left, a soft light from the sky, and a darker rim that sets
// neighbours apart.
constexpr const char* shading = R"(
  vec3 facing = normalVCVSOutput;
  float lit = max(dot(facing, vec3(-0.39, 0.50, 0.77)), 0.0);
  float gleam = pow(max(dot(facing, vec3(-0.21, 0.27, 0.94)), 0.0), 60.0);
  float rim = mix({}, 1.0, smoothstep(0.05, 0.45, abs(facing.z)));
  gl_FragData[0] = vec4(diffuseColor * rim * (0.56 + 0.08 * facing.y + 0.54 * lit) + 0.3 * gleam, 1.0);
)";

/// `rim` is the brightness of a surface that is seen edge on.
void set_shading(vtkActor* actor, double rim) {
  actor->GetShaderProperty()->AddFragmentShaderReplacement("//VTK::Light::Impl", true,
                                                           fmt::format(shading, rim), false);
}

/// The points of one of the impostors' mappers.
class Impostors {
 public:
  Impostors(vtkPolyDataMapper* mapper, vtkRenderer* renderer, int size_components) {
    const auto prepare = [](vtkDataArray* array, const char* name, int components) {
      array->SetName(name);
      array->SetNumberOfComponents(components);
      return array;
    };
    const vtkNew<vtkPoints> points;
    points->SetData(prepare(centres_, "centres", 3));
    data_->SetPoints(points);
    data_->GetPointData()->SetScalars(prepare(colors_, "colors", 3));
    data_->GetPointData()->AddArray(prepare(sizes_, "sizes", size_components));
    data_->GetPointData()->AddArray(prepare(directions_, "directions", 3));
    mapper->SetInputData(data_);
    actor_->SetMapper(mapper);
    set_shading(actor_, 0.55);
    renderer->AddActor(actor_);
  }

  void clear() {
    for (vtkDataArray* array :
         std::initializer_list<vtkDataArray*>{centres_, colors_, sizes_, directions_}) {
      array->Reset();
      array->Modified();
    }
    data_->Modified();
    actor_->VisibilityOff();
  }

  void add_sphere(Vec3 centre, double radius, const Rgb& color) {
    centres_->InsertNextTuple3(centre.x, centre.y, centre.z);
    colors_->InsertNextTypedTuple(color.data());
    sizes_->InsertNextValue(static_cast<float>(radius));
    actor_->VisibilityOn();
  }

  /// A stick's three sizes are its length, and its radius twice.
  void add_stick(Vec3 from, Vec3 to, double radius, const Rgb& color) {
    const double length = norm(to - from);
    if (!(length > 0)) return;
    const Vec3 direction = (to - from) / length;
    add_sphere(0.5 * (from + to), length, color);
    for (int twice = 0; twice < 2; ++twice) sizes_->InsertNextValue(static_cast<float>(radius));
    directions_->InsertNextTuple3(direction.x, direction.y, direction.z);
  }

 private:
  vtkNew<vtkFloatArray> centres_, sizes_, directions_;
  vtkNew<vtkUnsignedCharArray> colors_;
  vtkNew<vtkPolyData> data_;
  vtkNew<vtkActor> actor_;
};

void set_lines(vtkActor* actor, const std::vector<Segment>& segments) {
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkCellArray> lines;
  for (const auto& [from, to] : segments)
    lines->InsertNextCell({points->InsertNextPoint(from.x, from.y, from.z),
                           points->InsertNextPoint(to.x, to.y, to.z)});
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  data->SetLines(lines);
  actor->GetMapper()->SetInputDataObject(data);
}

void set_surface(vtkActor* actor, const TriangleMesh& mesh) {
  const vtkNew<vtkPoints> points;
  const vtkNew<vtkFloatArray> normals;
  const vtkNew<vtkUnsignedCharArray> colors;
  normals->SetNumberOfComponents(3);
  colors->SetNumberOfComponents(3);
  for (const auto& [place, normal, color] : mesh.vertices) {
    points->InsertNextPoint(place.x, place.y, place.z);
    normals->InsertNextTuple3(normal.x, normal.y, normal.z);
    colors->InsertNextTypedTuple(color.data());
  }
  const vtkNew<vtkCellArray> triangles;
  for (const auto& [a, b, c] : mesh.triangles) triangles->InsertNextCell({a, b, c});
  const vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  data->SetPolys(triangles);
  data->GetPointData()->SetNormals(normals);
  data->GetPointData()->SetScalars(colors);
  actor->GetMapper()->SetInputDataObject(data);
  actor->SetVisibility(mesh.triangles.empty() ? 0 : 1);
}

}  // namespace

Size Size::parse(const std::string& text, Size usual) {
  if (text.empty()) return usual;
  std::vector<int> sides;
  for (const std::string_view word : split(text, "xX, ")) {
    const double side = parse_number(word).value_or(0);
    sides.push_back(side >= 16 && side <= longest_side && side == std::floor(side)
                        ? static_cast<int>(side)
                        : 0);
  }
  if (sides.size() != 2 || std::ranges::min(sides) == 0)
    throw InputError(fmt::format(
        "--size takes a width and a height from 16 to {} pixels, as in 1600x1200, and not '{}'",
        longest_side, text));
  return {sides[0], sides[1]};
}

Theme Theme::named(const std::string& name) {
  return name == "white" ? Theme{{1, 1, 1}, Color::of(0x1a1a1a)} : Theme{{}, Color::of(0xe8e8e8)};
}

struct Renderer::Parts {
  vtkNew<vtkRenderWindow> window;
  vtkNew<vtkRenderer> renderer;
  vtkNew<vtkOpenGLSphereMapper> sphere_mapper;
  vtkNew<vtkOpenGLStickMapper> bond_mapper;
  Impostors spheres{sphere_mapper, renderer, 1};
  Impostors bonds{bond_mapper, renderer, 3};
  vtkNew<vtkActor> box, cut, surface;
  vtkNew<vtkImageData> layer;
  vtkNew<vtkActor2D> layer_actor;
};

Renderer::Renderer(Size size, Theme theme, bool hidden)
    : parts_(std::make_unique<Parts>()),
      paper_(theme.paper),
      oversampling_(hidden && 2 * std::max(size.width, size.height) <= longest_side ? 2 : 1) {
  parts_->sphere_mapper->SetScaleArray("sizes");
  parts_->bond_mapper->SetScaleArray("sizes");
  parts_->bond_mapper->SetOrientationArray("directions");
  for (const auto& [actor, color] :
       {std::pair(parts_->box.Get(), theme.ink), std::pair(parts_->cut.Get(), distinct_color(4))}) {
    actor->SetMapper(vtkNew<vtkPolyDataMapper>());
    actor->GetProperty()->SetColor(color.red, color.green, color.blue);
    actor->GetProperty()->LightingOff();
    parts_->renderer->AddActor(actor);
  }
  parts_->surface->SetMapper(vtkNew<vtkPolyDataMapper>());
  // A whole band can be nearly edge on, and must not turn black.
  set_shading(parts_->surface, 0.8);
  parts_->renderer->AddActor(parts_->surface);
  const vtkNew<vtkImageMapper> layer_mapper;
  layer_mapper->SetInputData(parts_->layer);
  layer_mapper->SetColorWindow(255);
  layer_mapper->SetColorLevel(127.5);
  parts_->layer_actor->SetMapper(layer_mapper);
  parts_->renderer->AddViewProp(parts_->layer_actor);
  parts_->renderer->SetBackground(theme.paper.red, theme.paper.green, theme.paper.blue);
  // Points with no cells have no bounds, and would be culled.
  parts_->renderer->GetCullers()->RemoveAllItems();
  parts_->renderer->SetUseFXAA(oversampling_ == 1);
  window()->SetMultiSamples(0);
  window()->SetOffScreenRendering(hidden ? 1 : 0);
  window()->SetSize(oversampling_ * size.width, oversampling_ * size.height);
  window()->AddRenderer(parts_->renderer);
}

Renderer::~Renderer() = default;

vtkRenderWindow* Renderer::window() const { return parts_->window; }

Size Renderer::size() const {
  return {window()->GetSize()[0] / oversampling_, window()->GetSize()[1] / oversampling_};
}

void Renderer::set_scene(const Scene& scene, const std::optional<ClipPlane>& plane) {
  parts_->spheres.clear();
  parts_->bonds.clear();
  set_surface(parts_->surface, scene.mesh);
  close_up_ = scene.close_up.has_value();
  clears_view_ = scene.close_up && scene.close_up->clears_view;
  // A ribbon casts as much shade as a sphere of 1 Å.
  largest_radius_ = scene.mesh.triangles.empty() ? 0 : 1;
  for (const Sphere& sphere : scene.spheres) {
    if (sphere.radius == 0) continue;
    parts_->spheres.add_sphere(sphere.centre, sphere.radius, sphere.color);
    largest_radius_ = std::max<double>(largest_radius_, sphere.radius);
  }
  // Each atom has its half of a bond, so a bond across a face of the box shows as two stubs.
  for (const Bond& bond : scene.bonds) {
    const Sphere& first = scene.spheres[bond[0]];
    const Sphere& second = scene.spheres[bond[1]];
    const Vec3 half = scene.cell.nearest_image(second.centre - first.centre) / 2;
    const double radius = scene.bond_width * std::min(first.radius, second.radius);
    parts_->bonds.add_stick(first.centre, first.centre + half, radius, first.color);
    parts_->bonds.add_stick(second.centre, second.centre - half, radius, second.color);
  }

  set_lines(parts_->box, scene.has_box ? scene.edges() : std::vector<Segment>());
  set_lines(parts_->cut, plane ? plane->outline(scene) : std::vector<Segment>());
}

void Renderer::render(const Camera& camera) {
  for (vtkActor* lines : {parts_->box.Get(), parts_->cut.Get()})
    lines->GetProperty()->SetLineWidth(
        static_cast<float>(oversampling_ * std::max(1.0, size().height / 600.0)));
  const double height = size().height / camera.pixels_per_length();
  vtkCamera* view = parts_->renderer->GetActiveCamera();
  const Vec3 focus = camera.focus();
  const Vec3 eye = focus + camera.distance() * camera.backward();
  const Vec3 up = camera.up();
  view->SetFocalPoint(focus.x, focus.y, focus.z);
  view->SetPosition(eye.x, eye.y, eye.z);
  view->SetViewUp(up.x, up.y, up.z);
  view->SetParallelProjection(camera.perspective ? 0 : 1);
  view->SetParallelScale(height / 2);
  view->SetViewAngle(2 * std::atan(height / 2 / camera.distance()) * 180 / std::numbers::pi);
  view->SetClippingRange(
      clears_view_ ? camera.distance() - camera.radius() : 0.2 * camera.distance(),
      (clears_view_ ? 4 : 1.8) * camera.distance());
  window()->Render();
}

void Renderer::show(const Camera& camera, Canvas& layer) {
  const auto [width, height] = size();
  parts_->layer->SetDimensions(width, height, 1);
  parts_->layer->AllocateScalars(VTK_UNSIGNED_CHAR, 4);
  auto* to = static_cast<unsigned char*>(parts_->layer->GetScalarPointer());
  const std::span<const u32> from = layer.pixels();
  for (int row = height; row-- > 0;) {
    for (const u32 pixel : from.subspan(static_cast<std::size_t>(row) * width, width)) {
      const u32 opacity = pixel >> 24;
      for (const int shift : {16, 8, 0})
        *to++ = opacity > 0 ? (pixel >> shift & 255) * 255 / opacity : 0;
      *to++ = opacity;
    }
  }
  parts_->layer->Modified();
  parts_->layer_actor->VisibilityOn();
  render(camera);
}

std::vector<float> Renderer::read_depths(const Camera& camera) const {
  const auto [width, height] = size();
  const int fine = oversampling_;
  std::vector<float> buffer(static_cast<std::size_t>(fine * width) * fine * height);
  window()->GetZbufferData(0, 0, fine * width - 1, fine * height - 1, buffer.data());
  const double* planes = parts_->renderer->GetActiveCamera()->GetClippingRange();
  std::vector<float> depths;
  for (i64 row = height; row-- > 0;) {
    for (i64 column = 0; column < width; ++column) {
      // A pixel on an outline takes the depth of its nearest sample.
      const float* first = &buffer[fine * (row * fine * width + column)];
      const float* last = first + (fine - 1) * fine * width;
      const double part = std::min({first[0], first[fine - 1], last[0], last[fine - 1]});
      const double depth = camera.perspective ? 1 / std::lerp(1 / planes[0], 1 / planes[1], part)
                                              : std::lerp(planes[0], planes[1], part);
      depths.push_back(
          static_cast<float>(part < 1 ? depth * camera.pixels_per_length() : HUGE_VAL));
    }
  }
  return depths;
}

void Renderer::capture(const Camera& camera, Canvas& canvas) {
  const auto [width, height] = size();
  const int fine = oversampling_;
  parts_->layer_actor->VisibilityOff();
  window()->SwapBuffersOff();
  render(camera);
  const vtkNew<vtkUnsignedCharArray> rendered;
  window()->GetPixelData(0, 0, fine * width - 1, fine * height - 1, 0, rendered);
  const std::vector<float> depths = read_depths(camera);
  window()->SwapBuffersOn();

  const unsigned char* from = rendered->GetPointer(0);
  u32* to = canvas.pixels().data();
  for (i64 row = height; row-- > 0;) {
    for (i64 column = 0; column < width; ++column) {
      u32 pixel = 255;
      for (int channel = 0; channel < 3; ++channel) {
        int sum = 0;
        for (int sample = 0; sample < fine * fine; ++sample)
          sum += from[3 * ((fine * row + sample / fine) * fine * width + fine * column +
                           sample % fine) +
                      channel];
        pixel = pixel << 8 | static_cast<u32>(sum / (fine * fine));
      }
      *to++ = pixel;
    }
  }
  shade_hollows(canvas.pixels(), depths, width,
                std::max(5 * largest_radius_ * camera.pixels_per_length(), 6.0));
  if (close_up_) {
    const double scale = camera.pixels_per_length();
    fade_with_depth(canvas.pixels(), depths, scale * (camera.distance() - 0.2 * camera.radius()),
                    scale * camera.radius(), paper_);
  }
  canvas.pixels_changed();
}

}  // namespace lockstep
