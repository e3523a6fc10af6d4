#include "dynamics/box/changing_box.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "dynamics/box/edges.hpp"

namespace lockstep {
namespace {

// The box is that of the last good step, so the cutoff is given some margin.
bool has_room_on_one_rank(const FaultScene& scene) {
  const double cutoff = 1.02 * scene.force_field.longest_cutoff();
  const Box& box = scene.system.box;
  return 2 * cutoff > box.smallest_width() && scene.force_field.fits(cutoff, box);
}

std::string explain_box(const FaultScene& scene) {
  switch (static_cast<kernel::host::BoxFault>(scene.culprit)) {
    case kernel::host::BOX_COLLAPSED:
      return fmt::format(
          "the box has collapsed. It is {:.4g} wide, and would be less than twice the cutoff.\n"
          "  Check the pressure or the strain, or use more atoms or a shorter cutoff.{}",
          scene.system.box.smallest_width(),
          has_room_on_one_rank(scene)
              ? "\n  If the run has several ranks, resume it on one, which allows a longer cutoff "
                "in this tilted box."
              : "");
    case kernel::host::BOX_TOO_LARGE:
      return "the box would be over a million long.\n  A gas needs a positive pressure, and too "
             "much tension tears any matter apart.";
    case kernel::host::BOX_TOO_FAST:
      return "the box would collapse or burst, since the barostat asks for a strain of over 12% at "
             "once.\n  Check the pressure and the modulus, try a longer tau, or minimise first.";
  }
  throw std::logic_error("a kernel has reported an unknown fault of the box");
}

}  // namespace

ChangingBox::ChangingBox(DynamicsState& dynamics)
    : StepPart(dynamics), fault_(state_.faults.declare({"box", Fault::Origin::box, explain_box})) {}

void ChangingBox::renew() {
  for (auto& [setting, system, stage, record] : dynamics_.replicas) {
    std::ranges::copy(in_edge_quanta(upper_of(system.box.aligned())), record.edges);
    std::ranges::copy(stage.pressure_target().partners, record.partners);
    for (u32 tilt = 3; tilt < 6; ++tilt) record.flippable |= u32{stage.drives(tilt)} << tilt;
    record.box_fault = fault_;
  }
}

void ChangingBox::read_back(u32 replica) {
  const ReplicaDynamics& own = dynamics_.replicas[replica];
  if (own.stage.changes_box())
    state_.metadata[replica].box =
        own.system.box.reshaped(vectors_of(from_edge_quanta(own.record.edges)));
}

// The test is the device's own, so that one replica's flag changes nothing in another.
void ChangingBox::refit(System& system, u32 replica) const {
  const kernel::host::DynamicsRecord& record = dynamics_.replicas[replica].record;
  bool leaning = false;
  for (u32 tilt = 3; tilt < 6; ++tilt) {
    leaning |= kernel::host::has_bit(record.flippable, tilt) &&
               kernel::host::leans_too_far(record.edges[tilt], record.edges[upper_row[tilt]]);
  }
  if (leaning) flip_tilts(system);
}

}  // namespace lockstep
