#include "cli/terminal.hpp"
#include "measure/conformation.hpp"
#include "source/rigid_body.hpp"
#include "source/symbols.hpp"

namespace lockstep {

Result radius_of_gyration(const Trajectory& trajectory, const Settings& settings) {
  const Contents& contents = trajectory.contents();
  const std::vector<u64> frames = choose_frames(contents.timeline, settings.frames);
  const std::vector<u32> atoms = solute_or_chosen(trajectory, settings.atoms, frames.front());
  const Assembly assembly(contents, atoms, trajectory.read(frames.front()));
  if (assembly.fills_box() && !settings.per_molecule) {
    refuse_unless(contents.anyway,
                  "these atoms fill the box, so they have no radius of gyration as a whole. Give "
                  "--per-molecule, or choose some with --select");
  }
  const std::vector<std::vector<u32>> bodies =
      settings.per_molecule ? Molecules(contents).parts_of(atoms) : std::vector(1, atoms);

  // The radius comes first, and then its three principal parts.
  std::array<std::vector<double>, 4> radii;
  Progress progress("gyration", frames.size());
  for (const u64 index : frames) {
    Snapshot frame = trajectory.read(index);
    assembly.gather(frame);
    Vec3 variances;
    for (const std::vector<u32>& body : bodies) {
      variances +=
          PrincipalAxes(positions_of(frame, body), weights_of(contents, body, true)).variances /
          static_cast<double>(bodies.size());
    }
    radii[0].push_back(std::sqrt(variances.x + variances.y + variances.z));
    for (std::size_t axis = 0; axis < 3; ++axis)
      radii[axis + 1].push_back(std::sqrt(variances[axis]));
    progress.advance();
  }

  const std::string unit = Symbols(contents.units).length;
  Result result = time_series(contents, frames, with_unit("radius of gyration", unit));
  const std::array names = {"gyration", "gyration_1", "gyration_2", "gyration_3"};
  for (std::size_t n = 0; n < radii.size(); ++n) add_series(result, names[n], radii[n], unit);
  // On one scale with its parts, the radius would look flat.
  result.figure.panels[0].curves.resize(1);
  result.atoms = atoms.size();
  return result;
}

}  // namespace lockstep
