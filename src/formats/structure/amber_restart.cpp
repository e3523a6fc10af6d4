#include <fmt/format.h>
#include <netcdf.h>
#include <netcdf_mem.h>

#include <algorithm>
#include <cmath>

#include "formats/structure/column_reader.hpp"
#include "formats/structure/file_text.hpp"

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

/// Three lengths, with or without three angles. No atom is as fast as the least of these angles.
bool is_restart_box(std::span<const double> numbers) {
  if (numbers.size() != 3 && numbers.size() != 6) return false;
  return std::ranges::all_of(numbers.first(3), [](double length) { return length > 2; }) &&
         std::ranges::all_of(numbers.subspan(3), [](double angle) { return angle > 10; });
}

Coordinates read_text_restart(const fs::path& path, Problems& problems) {
  ColumnReader file(path);
  file.next();
  file.next();
  const std::vector<std::string_view> words = split(file.line);
  const double count = words.empty() ? 0 : parse_number(words[0]).value_or(0);
  if (count < 1 || count != std::floor(count))
    throw file.fault("the line after the title must begin with the number of atoms");
  require_room_in(path, file.where(), count);

  constexpr std::size_t width = 12;
  const auto block = 3 * static_cast<std::size_t>(count);
  std::vector<double> numbers;
  while (numbers.size() <= 2 * block + 6 && file.next()) {
    const std::size_t end = file.line.find_last_not_of(" \t") + 1;
    for (std::size_t first = 0; first < end; first += width)
      numbers.push_back(file.number(first, width));
  }
  const auto unfit = [&] {
    return file.fault(fmt::format(
        "the {} numbers up to here are not the positions of {:.0f} atoms, with or without "
        "velocities and a box. Is the file cut short, or is it a trajectory?",
        numbers.size(), count));
  };
  if (numbers.size() < block) throw unfit();
  Coordinates result{triples_of(std::span(numbers).first(block))};
  std::span<const double> rest = std::span(numbers).subspan(block);
  // The velocities of one or two atoms are as many numbers as a box.
  if (rest.size() >= block && !is_restart_box(rest)) {
    result.velocities = triples_of(rest.first(block), amber_speed);
    rest = rest.subspan(block);
  }
  if (rest.size() % 3 != 0 || rest.size() > 6) throw unfit();
  const std::vector<Vec3> box = triples_of(rest);
  if (box.empty() || box[0] == Vec3{}) return result;
  if (!is_restart_box(rest)) throw unfit();
  if (box.size() == 1 && file.unended())
    problems.object(file.where(),
                    "the file is cut short before the angles of its box. If they are all 90 "
                    "degrees, end its line");
  result.box = located(file.where(), [&] {
    return cell_from(box[0], box.size() == 2 ? box[1] : Vec3{90, 90, 90});
  });
  return result;
}

class NetcdfRestart {
 public:
  NetcdfRestart(const fs::path& path, Problems& problems)
      : name_(path.string()), bytes_(read_unpacked(path, 20)), problems_(problems) {
    require(nc_open_mem("restart", NC_NOWRITE, bytes_.size(), bytes_.data(), &file_));
  }
  NetcdfRestart(const NetcdfRestart&) = delete;
  ~NetcdfRestart() { nc_close(file_); }

  /// Empty if the file has no such variable. One for each atom has two axes, and others have one.
  std::vector<Vec3> vectors(const char* name, int axes, std::string_view unit) const {
    int variable = 0;
    if (nc_inq_varid(file_, name, &variable) != NC_NOERR) return {};
    int rank = 0;
    std::array<int, 2> dimensions{};
    std::array<std::size_t, 2> lengths = {1, 1};
    require(nc_inq_varndims(file_, variable, &rank));
    if (rank == axes) require(nc_inq_vardimid(file_, variable, dimensions.data()));
    for (int n = 0; rank == axes && n < axes; ++n)
      require(nc_inq_dimlen(file_, dimensions[n], &lengths[2 - axes + n]));
    if (lengths[1] != 3)
      throw LocatedError(
          {name_}, fmt::format("its {} are not those of a restart. Is it a trajectory?", name));
    require_room_in(name_, {name_}, static_cast<double>(lengths[0]));
    check_unit(variable, name, unit);
    std::vector<double> numbers(3 * lengths[0]);
    require(nc_get_var_double(file_, variable, numbers.data()));
    // Where nothing was written, NetCDF gives 1e37.
    if (!std::ranges::all_of(numbers, [](double value) { return std::abs(value) < 1e30; }))
      throw LocatedError({name_}, fmt::format("some of its {} are missing or not finite", name));
    double scale = 1;
    std::size_t factors = 0;
    if (nc_inq_attlen(file_, variable, "scale_factor", &factors) == NC_NOERR && factors == 1)
      require(nc_get_att_double(file_, variable, "scale_factor", &scale));
    return triples_of(numbers, scale);
  }

 private:
  /// The convention has one unit for each variable. Programs differ in its case and its plural.
  void check_unit(int variable, const char* name, std::string_view unit) const {
    nc_type type = NC_NAT;
    std::size_t length = 0;
    if (nc_inq_att(file_, variable, "units", &type, &length) != NC_NOERR || type != NC_CHAR) return;
    std::string given(length, ' ');
    require(nc_get_att_text(file_, variable, "units", given.data()));
    std::erase(given, '\0');
    const auto stem = [](std::string_view text) {
      std::string lower = lowercase(trimmed(text));
      std::erase(lower, 's');
      return lower;
    };
    if (stem(given) != stem(unit))
      problems_.object({name_}, fmt::format("its {} are in '{:.40}', and those of an Amber restart "
                                            "must be in {}",
                                            name, given, unit));
  }

  void require(int status) const {
    if (status != NC_NOERR)
      throw LocatedError({name_}, fmt::format("this NetCDF file is damaged or cut short: {}",
                                              nc_strerror(status)));
  }

  std::string name_;
  std::string bytes_;
  Problems& problems_;
  int file_ = -1;
};

}  // namespace

Coordinates read_amber_restart(const fs::path& path, Problems& problems) {
  const std::string start = read_bytes(path, 4);
  if (start != "\x89HDF" && !(start.size() == 4 && start.starts_with("CDF") && start[3] < ' '))
    return read_text_restart(path, problems);
  const NetcdfRestart file(path, problems);
  Coordinates result{file.vectors("coordinates", 2, "angstrom"),
                     file.vectors("velocities", 2, "angstrom/picosecond")};
  if (result.positions.empty() ||
      (!result.velocities.empty() && result.velocities.size() != result.positions.size()))
    throw LocatedError({path.string()},
                       "this NetCDF file has no coordinates, or not as many as velocities");
  const std::vector<Vec3> lengths = file.vectors("cell_lengths", 1, "angstrom");
  const std::vector<Vec3> angles = file.vectors("cell_angles", 1, "degree");
  if (lengths.empty() || lengths[0] == Vec3{}) return result;
  if (angles.empty()) {
    problems.object({path.string()}, "this NetCDF file has cell_lengths, but no cell_angles");
  } else {
    result.box = located({path.string()}, [&] { return cell_from(lengths[0], angles[0]); });
  }
  return result;
}

}  // namespace lockstep
