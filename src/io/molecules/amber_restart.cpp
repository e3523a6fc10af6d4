#include <fmt/format.h>
#include <netcdf.h>
#include <netcdf_mem.h>

#include "io/molecules/files.hpp"
#include "io/text.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// Amber's unit of velocity, in angstroms per picosecond.
constexpr double amber_speed = 20.455;

std::vector<Vec3> triples_of(std::span<const double> numbers, double scale = 1) {
  std::vector<Vec3> vectors(numbers.size() / 3);
  for (std::size_t n = 0; n < vectors.size(); ++n)
    vectors[n] = scale * Vec3{numbers[3 * n], numbers[3 * n + 1], numbers[3 * n + 2]};
  return vectors;
}

Coordinates read_text_restart(const fs::path& path) {
  LineReader reader(path);
  const auto fault = [&](const std::string& what) {
    return LocatedError({path.string(), reader.line_number(), 1}, what);
  };
  reader.next();
  const std::string second = reader.next().value_or("");
  const double count = split(second).empty() ? 0 : parse_number(split(second)[0]).value_or(0);
  if (count < 1 || count != std::floor(count) || count > static_cast<double>(most_atoms))
    throw fault("the line after the title must begin with the number of atoms");

  constexpr std::size_t width = 12;
  std::vector<double> numbers;
  while (const std::optional<std::string> line = reader.next()) {
    const std::string_view text =
        std::string_view(*line).substr(0, line->find_last_not_of(" \t") + 1);
    for (std::size_t first = 0; first < text.size(); first += width) {
      const std::optional<double> value = parse_number(trimmed(text.substr(first, width)));
      if (!value || first + width > text.size())
        throw fault(fmt::format("'{}' is not a number of 12 columns", text.substr(first, width)));
      numbers.push_back(*value);
    }
  }

  const auto block = 3 * static_cast<std::size_t>(count);
  const std::size_t blocks =
      numbers.size() == block + 6 ? 1 : std::min<std::size_t>(numbers.size() / block, 2);
  const std::vector<Vec3> box = triples_of(std::span(numbers).subspan(blocks * block));
  if (blocks == 0 || numbers.size() % 3 != 0 || box.size() > 2) {
    throw fault(
        fmt::format("the file has {} numbers, which are not the positions of {:.0f} atoms, with or "
                    "without velocities and a box",
                    numbers.size(), count));
  }
  Coordinates result{
      triples_of(std::span(numbers).first(block)),
      triples_of(std::span(numbers).subspan(block, (blocks - 1) * block), amber_speed)};
  if (!box.empty() && box[0] != Vec3{})
    result.box = cell_from(box[0], box.size() == 2 ? box[1] : Vec3{90, 90, 90});
  return result;
}

class NetcdfRestart {
 public:
  explicit NetcdfRestart(const fs::path& path)
      : name_(path.string()), bytes_(read_bytes(path, u64{1} << 36)) {
    require(nc_open_mem("restart", NC_NOWRITE, bytes_.size(), bytes_.data(), &file_));
  }
  NetcdfRestart(const NetcdfRestart&) = delete;
  ~NetcdfRestart() { nc_close(file_); }

  /// Empty if the file has no such variable. One for each atom has two axes, and others have one.
  std::vector<Vec3> vectors(const char* name, int axes) const {
    int variable = 0;
    if (nc_inq_varid(file_, name, &variable) != NC_NOERR) return {};
    int rank = 0;
    std::array<int, 2> dimensions{};
    std::array<std::size_t, 2> lengths = {1, 1};
    require(nc_inq_varndims(file_, variable, &rank));
    if (rank == axes) require(nc_inq_vardimid(file_, variable, dimensions.data()));
    for (int n = 0; rank == axes && n < axes; ++n)
      require(nc_inq_dimlen(file_, dimensions[n], &lengths[2 - axes + n]));
    if (lengths[1] != 3 || lengths[0] > bytes_.size())
      throw LocatedError(
          {name_}, fmt::format("its {} are not those of a restart. Is it a trajectory?", name));
    std::vector<double> numbers(3 * lengths[0]);
    require(nc_get_var_double(file_, variable, numbers.data()));
    double scale = 1;
    std::size_t factors = 0;
    if (nc_inq_attlen(file_, variable, "scale_factor", &factors) == NC_NOERR && factors == 1)
      require(nc_get_att_double(file_, variable, "scale_factor", &scale));
    return triples_of(numbers, scale);
  }

 private:
  void require(int status) const {
    if (status != NC_NOERR)
      throw LocatedError({name_},
                         fmt::format("this NetCDF file is damaged: {}", nc_strerror(status)));
  }

  std::string name_;
  std::string bytes_;
  int file_ = -1;
};

}  // namespace

Coordinates read_amber_restart(const fs::path& path) {
  const std::string start = read_bytes(path, 4);
  if (start != "\x89HDF" && !(start.size() == 4 && start.starts_with("CDF") && start[3] < ' '))
    return read_text_restart(path);
  const NetcdfRestart file(path);
  Coordinates result{file.vectors("coordinates", 2), file.vectors("velocities", 2)};
  if (result.positions.empty() ||
      (!result.velocities.empty() && result.velocities.size() != result.positions.size()))
    throw LocatedError({path.string()},
                       "this NetCDF file has no coordinates, or not as many as velocities");
  const std::vector<Vec3> lengths = file.vectors("cell_lengths", 1);
  const std::vector<Vec3> angles = file.vectors("cell_angles", 1);
  if (!lengths.empty() && !angles.empty() && lengths[0] != Vec3{})
    result.box = cell_from(lengths[0], angles[0]);
  return result;
}

}  // namespace lockstep
