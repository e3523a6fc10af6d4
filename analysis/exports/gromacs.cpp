// GROMACS's GRO, XTC and TRR files, as its reference manual describes them.
#include <fmt/format.h>

#include <limits>

#include "cli/terminal.hpp"
#include "exports/columns.hpp"
#include "exports/exports.hpp"
#include "exports/fixed_units.hpp"
#include "exports/xtc_compression.hpp"
#include "formats/file.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

// GROMACS allows a tilt of 0.5005. A dodecahedron's is a half, and must not flip by rounding.
constexpr double gromacs_most_tilt = 0.5004;
constexpr double nanometre = 10;
constexpr int usual_decimals = 3;

/// A frame in nm, ps and kJ/mol. A box of zeros stands for none.
struct GromacsFrame {
  /// The snapshot must have been through `align`.
  GromacsFrame(const Contents& contents, const Snapshot& frame)
      : step(frame.step),
        positions(frame.positions),
        velocities(frame.velocities),
        forces(frame.forces) {
    const FixedUnits units(contents.units, "kJ/mol");
    time = frame.time / units.picosecond;
    if (has_lattice(contents, frame.cell)) box = frame.cell.box().vectors();
    for (Vec3& vector : box) vector = vector / nanometre;
    for (Vec3& position : positions) position = position / nanometre;
    for (Vec3& velocity : velocities) velocity = units.picosecond / nanometre * velocity;
    for (Vec3& force : forces) force = nanometre / units.energy * force;
  }

  i64 step = 0;
  double time = 0;
  Mat3 box{};
  std::vector<Vec3> positions, velocities, forces;
};

std::string xtc_bytes(const GromacsFrame& frame, int decimals) {
  constexpr int magic = 1995;
  Xdr xdr;
  for (const i64 value : {i64{magic}, std::ssize(frame.positions), frame.step})
    xdr.add_integer(value);
  xdr.add_float(frame.time);
  for (const Vec3& vector : frame.box) xdr.add_vector(vector);
  add_xtc_positions(xdr, frame.positions, std::pow(10.0, decimals));
  return xdr.bytes();
}

std::string trr_bytes(const GromacsFrame& frame) {
  constexpr int magic = 1993;
  constexpr std::string_view version = "GMX_trn_file";
  const auto size = [](const auto& vectors) {
    return 3 * i64{sizeof(float)} * std::ssize(vectors);
  };
  Xdr xdr;
  xdr.add_integer(magic);
  xdr.add_integer(std::ssize(version) + 1);
  xdr.add_bytes(version);
  // The header has the size of each block, of which six are obsolete. A count of energies follows.
  for (const i64 value : std::initializer_list<i64>{
           0, 0, size(frame.box), 0, 0, 0, 0, size(frame.positions), size(frame.velocities),
           size(frame.forces), std::ssize(frame.positions), frame.step, 0})
    xdr.add_integer(value);
  xdr.add_float(frame.time);
  xdr.add_float(0);  // This is the lambda of alchemy.
  for (const std::span<const Vec3> block : std::initializer_list<std::span<const Vec3>>{
           frame.box, frame.positions, frame.velocities, frame.forces}) {
    for (const Vec3& vector : block) xdr.add_vector(vector);
  }
  return xdr.bytes();
}

Written write_gromacs_frames(const Excerpt& excerpt, const std::filesystem::path& path,
                             unsigned fields,
                             const std::function<std::string(const GromacsFrame&)>& bytes_of) {
  const Contents& contents = excerpt.contents();
  constexpr i64 most = std::numeric_limits<i32>::max();
  if (contents.atoms() > most / 13)
    throw InputError(fmt::format("this format holds at most {} atoms", most / 13));
  if (contents.timeline.steps.back() > most)
    warn("this format counts steps in 32 bits, so they wrap around. The times are not affected");
  CompanionStructure structure(path);
  StreamedFile file(path);
  excerpt.each_frame(fields, [&](Snapshot& frame) {
    align(frame, gromacs_most_tilt, !excerpt.unwrapped());
    structure.take_first(contents, frame);
    file.append(bytes_of({contents, frame}));
  });
  file.publish();
  return {path, structure.write()};
}

std::string gro_text(const Contents& contents, const GromacsFrame& frame, int decimals) {
  constexpr int wrap = 100000;
  const std::size_t width = static_cast<std::size_t>(decimals) + 5;
  const bool moving = !at_rest(frame.velocities);
  std::string text = fmt::format("{} t= {:.5f} step= {}\n{:5}\n", title_mark, frame.time,
                                 frame.step, contents.atoms());
  warn_of_long_names(contents, 5, "a GRO file");
  for (u32 atom = 0; atom < contents.atoms(); ++atom) {
    const AtomLabel label = printable_label(contents, atom);
    text += fmt::format("{:5}{:<5.5}{:>5.5}{:5}",
                        label.residue_number % (label.residue_number < 0 ? wrap / 10 : wrap),
                        label.residue, label.name, (atom + 1) % wrap);
    // Readers find the width of a field from the first atom's decimal points.
    for (std::size_t axis = 0; axis < 3; ++axis)
      text += fixed_field(frame.positions[atom][axis], width, decimals, atom == 0 ? decimals : 0);
    for (std::size_t axis = 0; moving && axis < 3; ++axis)
      text += fixed_field(frame.velocities[atom][axis], width, decimals + 1);
    text += '\n';
  }
  const auto& [a, b, c] = frame.box;
  const std::array box = {a.x, b.y, c.z, a.y, a.z, b.x, b.z, c.x, c.y};
  const bool tilted = b.x != 0 || c.x != 0 || c.y != 0;
  for (const double value : std::span(box).first(tilted ? 9 : 3))
    text += fmt::format(" {:9.{}f}", value + 0.0, std::max(5, decimals));
  return text + '\n';
}

}  // namespace

Written write_xtc(const Excerpt& excerpt, const std::filesystem::path& path) {
  return write_gromacs_frames(excerpt, path, 0, [&](const GromacsFrame& frame) {
    return xtc_bytes(frame, excerpt.decimals().value_or(usual_decimals));
  });
}

Written write_trr(const Excerpt& excerpt, const std::filesystem::path& path) {
  return write_gromacs_frames(excerpt, path, velocities_field | forces_field, trr_bytes);
}

Written write_gro(const Excerpt& excerpt, const std::filesystem::path& path) {
  const Contents& contents = excerpt.contents();
  excerpt.each_frame(velocities_field, [&](Snapshot& frame) {
    align(frame, gromacs_most_tilt, !excerpt.unwrapped());
    write_file(path,
               gro_text(contents, {contents, frame}, excerpt.decimals().value_or(usual_decimals)));
  });
  return {path};
}

}  // namespace lockstep
