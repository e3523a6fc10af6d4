#include "forces/pair/pair_loop.hpp"

#include <algorithm>

#include "core/portable_math.hpp"
#include "forces/pair/pair_programs.hpp"
#include "neighbor/clusters/cluster_list.hpp"
#include "neighbor/rows/atom_list.hpp"
#include "neighbor/tiles/tile_list.hpp"

namespace lockstep {
namespace {

/// Completes a form by what a cutoff makes of these boxes.
kernel::PairForm pair_form(kernel::PairForm form, double cutoff, const DeviceState& state) {
  form.tilted = state.pair_geometry();
  form.charged = state.topology.charge_unit > 0;
  form.tight = !state.skewed && std::ranges::any_of(state.boxes, [&](const Box& box) {
    return cutoff * (1 + 2 * rounding_margin(box)) > box.smallest_width() / 2;
  });
  return form;
}

/// Gives the function that queues a pass, for each kind of list.
class LoopLoader {
 public:
  using Queue = std::function<void(const kernel::ForcePass&)>;

  LoopLoader(const ForceContext& context, const PairLoop& loop, kernel::PairForm form,
             const Tuning& tuning)
      : arguments_{context.state, context.stripes, loop.table, loop.sites},
        device_(context.state.device),
        form_(form),
        screening_(loop.screening),
        tuning_(tuning) {}

  Queue operator()(std::monostate /*all_pairs*/) const {
    return [own = arguments_, wide = load_wide(),
            none = std::make_shared<Buffer<u32>>(device_, 0)](kernel::ForcePass pass) {
      pass.part = {0, own.state.slots};
      own.with_tallies(pass, [&](const auto&... rest) {
        own.state.launch(wide, own.state.slots, *none, *none, rest...);
      });
    };
  }

  Queue operator()(const AtomList* list) const {
    const Tuning tuning = with_row_group(tuning_);
    const auto hot = load_fitting<kernel::host::PairForcesSignature>(
        device_, "pair_forces", tuning.group_size, [&](u32 size) {
          return pair_program(device_.info().backend, form_, tuning.threads_per_atom, size);
        });
    const u64 threads = std::min(tuning.threads_per_atom, hot.group_size());
    return [own = arguments_, list, hot, threads, wide = load_wide()](kernel::ForcePass pass) {
      const Buffer<u32>& lengths = list->rows().lengths();
      for (const AtomRows::Part& part : list->rows().parts()) {
        pass.part = part.shape;
        if ((pass.actions & kernel::TALLY) != 0) {
          own.with_tallies(pass, [&](const auto&... rest) {
            own.state.launch(wide, part.shape.rows, part.entries, lengths, rest...);
          });
        } else {
          own.with_entry(pass, [&](const auto&... rest) {
            own.state.launch(hot, part.shape.rows * threads, part.entries, lengths, rest...);
          });
        }
      }
    };
  }

  Queue operator()(const TileList* list) const {
    const Tuning& tuning = list->grouped();
    const auto program_for = [&](u32 size) {
      return tile_program(form_, tuning.threads_per_atom, size, screening_);
    };
    const auto load_tally = [&](const std::string& name) {
      return load_fitting<kernel::host::TileTallySignature>(device_, name, tuning.group_size,
                                                            program_for);
    };
    return [own = arguments_, list, shared = tuning.threads_per_atom > 1,
            forces = load_fitting<kernel::host::TileForcesSignature>(
                device_, "tile_forces", tuning.group_size, program_for),
            whole = load_tally("tile_tally"),
            diagonal = load_tally("tile_diagonal")](const kernel::ForcePass& pass) mutable {
      if ((pass.actions & kernel::TALLY) != 0) {
        auto& tally = (pass.actions & TALLY_DIAGONAL) != 0 ? diagonal : whole;
        own.with_tallies(pass, [&](const auto&... rest) {
          list->launch(tally, sum_bytes(tally.group_size()), rest...);
        });
      } else {
        own.with_entry(pass, [&](const auto&... rest) {
          list->launch(forces, shared ? sum_bytes(forces.group_size()) : 0, rest...);
        });
      }
    };
  }

  Queue operator()(const ClusterList* list) const {
    const bool plain_lennard_jones =
        form_.potential == kernel::POTENTIAL_LENNARD_JONES && form_.charged == 0;
    const std::string stem = form_.potential == kernel::POTENTIAL_CHARGED ? "charged"
                             : plain_lennard_jones                        ? "lennard_jones"
                                                                          : "pair";
    std::vector<Kernel<kernel::host::ClusterPairsSignature>> kernels;
    for (const std::string& name : std::array<std::string, 4>{
             stem + "_energies", "finalize_energies", stem + "_forces", "finalize_forces"})
      kernels.emplace_back(device_, force_program(), name, 1);
    return [own = arguments_, list, kernels](const kernel::ForcePass& pass) {
      own.with_tallies(pass, [&](const auto&... rest) {
        for (std::size_t walk = (pass.actions & kernel::TALLY) != 0 ? 0 : 2; walk < 4; walk += 2) {
          list->launch(kernels[walk], rest...);
          list->send_sums_back();
          list->launch(kernels[walk + 1], rest...);
        }
      });
    };
  }

  /// CUDA hides the time of a launch by starting it early, and OpenCL cannot. Only for the GPUs
  /// with large groups is it known how many groups a compute unit holds.
  std::optional<Launch::Steps> steps_for(const TileList& list) const {
    const DeviceInfo& device = device_.info();
    const DeviceState& state = arguments_.state;
    const Tuning& tuning = list.grouped();
    const u64 groups = u64{list.tile_room().tiles} * state.replica_count();
    const u64 per_unit = divide_up<u64>(groups, device.compute_units);
    if (device.backend != Backend::opencl || !device.has_large_groups() || state.domain.split() ||
        per_unit * round_up(tuning.group_size, 128u) > stepping_threads)
      return std::nullopt;
    const u32 sums = tuning.threads_per_atom > 1 ? sum_bytes(tuning.group_size) : 0;
    Kernel<kernel::host::TileStepsSignature> kernel(
        device_, tile_steps_program(form_, tuning.threads_per_atom, tuning.group_size),
        "tile_steps", tuning.group_size);
    return Launch::Steps{[&list, sums, room = device.local_memory / 2 / per_unit] {
                           return list.halo_bytes() + sums <= room;
                         },
                         [own = arguments_, &list, kernel, sums, groups,
                          meeting = std::make_shared<Buffer<u32>>(device_, 1)](
                             const kernel::ForcePass& pass, u32 steps) mutable {
                           own.with_entry(pass, [&](const auto&... rest) {
                             list.launch(kernel, sums, rest..., *meeting, static_cast<u32>(groups),
                                         steps);
                           });
                         }};
  }

 private:
  struct Arguments {
    const DeviceState& state;
    const Buffer<i64>& stripes;
    const Buffer<kernel::PairRow>& table;
    const Sites& sites;

    /// Calls `launch` with the ENTRY_PARAMETERS.
    template <class Call>
    void with_entry(const kernel::ForcePass& pass, Call launch) const {
      launch(table, sites.atoms, sites.embeddings, state.topology.exclusions, pass);
    }

    /// Adds the TALLY_PARAMETERS.
    template <class Call>
    void with_tallies(const kernel::ForcePass& pass, Call launch) const {
      with_entry(pass, [&](const auto&... entry) {
        launch(entry..., stripes, state.energies, state.virials);
      });
    }
  };

  Kernel<decltype(kernel::host::wide_pair_forces)> load_wide() const {
    return {device_, force_program(), "wide_pair_forces"};
  }

  Arguments arguments_;
  Device& device_;
  kernel::PairForm form_;
  const kernel::Screening* screening_;
  Tuning tuning_;
};

}  // namespace

kernel::ForcePass pair_pass(const ForceContext& context, const PairLoop& loop) {
  kernel::ForcePass pass = context.pass;
  pass.form = pair_form(loop.form, loop.cutoff, context.state);
  pass.narrow_bound = narrow_bound(loop.cutoff);
  pass.excluding = context.state.topology.excludes;
  return pass;
}

Launch pair_launch(const ForceContext& context, const Lists& lists, const PairLoop& loop) {
  const kernel::ForcePass pass = pair_pass(context, loop);
  const LoopLoader loader(context, loop, pass.form, lists.tuning);
  Launch launch = {std::visit(loader, lists.pairs), pass, Launch::Output::finalizes};
  if (const auto* tiles = std::get_if<const TileList*>(&lists.pairs)) {
    launch.input = Launch::Input::ghosts_at_borders;
    launch.steps = loader.steps_for(**tiles);
  }
  return launch;
}

// A quarter of the range is left for the rounding of each term and of the float sum, which is
// enough for rows of four million neighbours.
float narrow_bound(double cutoff) {
  return portable::to_float(0.75 * 0x1p31 / std::max(cutoff, 1e-6));
}

}  // namespace lockstep
