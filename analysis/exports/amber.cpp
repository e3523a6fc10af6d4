// Amber's restart file, and the AMBER NetCDF Trajectory/Restart Convention, version 1.0.
#include <fmt/format.h>
#include <netcdf.h>

#include <map>
#include <utility>

#include "core/version.hpp"
#include "exports/columns.hpp"
#include "exports/exports.hpp"
#include "exports/fixed_units.hpp"
#include "formats/file.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

/// This is Amber's unit of velocity, in angstroms per picosecond.
constexpr double akma_speed = 20.455;

std::vector<double> flattened(const std::vector<Vec3>& vectors, double scale = 1) {
  std::vector<double> values;
  values.reserve(3 * vectors.size());
  for (const Vec3& v : vectors)
    values.insert(values.end(), {scale * v.x, scale * v.y, scale * v.z});
  return values;
}

/// A frame in Amber's units. A list is empty if the frame lacks it.
struct AmberFrame {
  /// The snapshot must have been through `align`.
  AmberFrame(const Contents& contents, const Snapshot& frame)
      : positions(flattened(frame.positions)) {
    const FixedUnits units(contents.units, "kcal/mol");
    time = frame.time / units.picosecond;
    velocities = flattened(frame.velocities, units.picosecond / akma_speed);
    forces = flattened(frame.forces, 1 / units.energy);
    if (!has_lattice(contents, frame.cell)) return;
    const auto [a, b, c, alpha, beta, gamma] = cell_parameters(frame.cell.box());
    lengths = {a, b, c};
    angles = {degrees_of(alpha), degrees_of(beta), degrees_of(gamma)};
  }

  double time = 0;
  std::vector<double> positions, velocities, forces, lengths, angles;
};

/// A trajectory has floats and a dimension of frames. A restart has doubles and one frame.
class AmberNetcdf {
 public:
  AmberNetcdf(const std::filesystem::path& path, bool restart)
      : name_(path.string()), partial_(path), restart_(restart) {
    // An absolute path cannot be taken for the address of a server.
    check(nc_create(absolute(partial_.path()).c_str(), NC_CLOBBER | NC_64BIT_OFFSET, &file_));
  }
  AmberNetcdf(const AmberNetcdf&) = delete;
  AmberNetcdf& operator=(const AmberNetcdf&) = delete;
  ~AmberNetcdf() {
    if (file_ >= 0) nc_abort(file_);
  }

  /// The first frame decides which variables the file has.
  void add(const AmberFrame& frame) {
    if (frames_ == 0) define(frame);
    put("time", {frame.time});
    put("coordinates", frame.positions);
    put("velocities", frame.velocities);
    put("forces", frame.forces);
    put("cell_lengths", frame.lengths);
    put("cell_angles", frame.angles);
    ++frames_;
  }

  void publish() {
    check(nc_close(std::exchange(file_, -1)));
    partial_.publish();
  }

 private:
  struct Variable {
    int id = 0;
    std::vector<std::size_t> counts;  ///< This is the shape of one frame's part.
  };

  void check(int status) const {
    if (status != NC_NOERR)
      throw ResourceError(fmt::format("cannot write '{}': {}", name_, nc_strerror(status)));
  }

  void set_text(int variable, const char* name, std::string_view text) const {
    check(nc_put_att_text(file_, variable, name, text.size(), text.data()));
  }

  int dimension(const char* name, std::size_t length) const {
    int id = 0;
    check(nc_def_dim(file_, name, length, &id));
    return id;
  }

  int variable(const char* name, nc_type type, const std::vector<int>& dimensions) const {
    int id = 0;
    check(
        nc_def_var(file_, name, type, static_cast<int>(dimensions.size()), dimensions.data(), &id));
    return id;
  }

  int add_series(const char* name, nc_type type, std::vector<int> dimensions, const char* units) {
    if (!restart_) dimensions.insert(dimensions.begin(), frame_dimension_);
    Variable& series = variables_[name] = {variable(name, restart_ ? NC_DOUBLE : type, dimensions)};
    for (const int id : dimensions) {
      check(nc_inq_dimlen(file_, id, &series.counts.emplace_back()));
      if (id == frame_dimension_) series.counts.back() = 1;
    }
    set_text(series.id, "units", units);
    return series.id;
  }

  void define(const AmberFrame& frame) {
    set_text(NC_GLOBAL, "title", title_mark);
    set_text(NC_GLOBAL, "program", "Lockstep");
    set_text(NC_GLOBAL, "programVersion", version());
    set_text(NC_GLOBAL, "Conventions", restart_ ? "AMBERRESTART" : "AMBER");
    set_text(NC_GLOBAL, "ConventionVersion", "1.0");
    if (!restart_) frame_dimension_ = dimension("frame", NC_UNLIMITED);
    const int spatial = dimension("spatial", 3);
    const std::vector<int> by_atom = {dimension("atom", frame.positions.size() / 3), spatial};
    std::map<int, const char*> labels = {{variable("spatial", NC_CHAR, {spatial}), "xyz"}};
    add_series("time", NC_FLOAT, {}, "picosecond");
    add_series("coordinates", NC_FLOAT, by_atom, "angstrom");
    if (!frame.velocities.empty()) {
      const int id = add_series("velocities", NC_FLOAT, by_atom, "angstrom/picosecond");
      check(nc_put_att_double(file_, id, "scale_factor", restart_ ? NC_DOUBLE : NC_FLOAT, 1,
                              &akma_speed));
    }
    if (!frame.forces.empty()) add_series("forces", NC_FLOAT, by_atom, "kilocalorie/mole/angstrom");
    if (!frame.lengths.empty()) {
      const int edges = dimension("cell_spatial", 3);
      const int angles = dimension("cell_angular", 3);
      labels[variable("cell_spatial", NC_CHAR, {edges})] = "abc";
      labels[variable("cell_angular", NC_CHAR, {angles, dimension("label", 5)})] =
          "alphabeta gamma";
      add_series("cell_lengths", NC_DOUBLE, {edges}, "angstrom");
      add_series("cell_angles", NC_DOUBLE, {angles}, "degree");
    }
    int earlier_mode = 0;
    check(nc_set_fill(file_, NC_NOFILL, &earlier_mode));
    check(nc_enddef(file_));
    for (const auto& [id, text] : labels) check(nc_put_var_text(file_, id, text));
  }

  void put(const std::string& name, const std::vector<double>& values) const {
    if (values.empty()) return;
    const Variable& series = variables_.at(name);
    const std::array<std::size_t, 3> start = {frames_};
    check(nc_put_vara_double(file_, series.id, start.data(), series.counts.data(), values.data()));
  }

  std::string name_;
  PartialFile partial_;
  bool restart_;
  int file_ = -1;
  int frame_dimension_ = -1;
  std::size_t frames_ = 0;
  std::map<std::string, Variable> variables_;
};

std::string restart_text(const AmberFrame& frame) {
  std::string text =
      fmt::format("{}\n{:6}{:15.7E}\n", title_mark, frame.positions.size() / 3, frame.time);
  std::vector<double> box = frame.lengths;
  box.insert(box.end(), frame.angles.begin(), frame.angles.end());
  for (const std::vector<double>* block :
       {&frame.positions, &frame.velocities, &std::as_const(box)}) {
    for (std::size_t n = 0; n < block->size(); ++n) {
      text += fixed_field((*block)[n], 12, 7);
      if (n % 6 == 5 || n + 1 == block->size()) text += '\n';
    }
  }
  return text;
}

/// A structure at rest gets no velocities, so that Amber refuses to restart from it.
AmberFrame restart_frame(const Excerpt& excerpt) {
  std::optional<AmberFrame> result;
  excerpt.each_frame(velocities_field, [&](Snapshot& frame) {
    align(frame, any_tilt, !excerpt.unwrapped());
    if (at_rest(frame.velocities)) frame.velocities.clear();
    result.emplace(excerpt.contents(), frame);
  });
  return std::move(result).value();
}

}  // namespace

Written write_amber_trajectory(const Excerpt& excerpt, const std::filesystem::path& path) {
  CompanionStructure structure(path);
  AmberNetcdf file(path, false);
  excerpt.each_frame(excerpt.in_all_frames(velocities_field, "velocities") |
                         excerpt.in_all_frames(forces_field, "forces"),
                     [&](Snapshot& frame) {
                       align(frame, any_tilt, !excerpt.unwrapped());
                       structure.take_first(excerpt.contents(), frame);
                       file.add({excerpt.contents(), frame});
                     });
  file.publish();
  return {path, structure.write()};
}

Written write_amber_restart(const Excerpt& excerpt, const std::filesystem::path& path) {
  write_file(path, restart_text(restart_frame(excerpt)));
  return {path};
}

Written write_amber_netcdf_restart(const Excerpt& excerpt, const std::filesystem::path& path) {
  AmberNetcdf file(path, true);
  file.add(restart_frame(excerpt));
  file.publish();
  return {path};
}

}  // namespace lockstep
