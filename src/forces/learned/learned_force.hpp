#pragma once

#include <tuple>

#include "forces/force.hpp"
#include "forces/learned/host.hpp"
#include "forces/learned/learned_potential.hpp"
#include "forces/scattering.hpp"

namespace lockstep {

/// The sizes of a model, by the names that its kernels give to SIZE.
using ModelSizes = std::map<std::string, u32>;

/// The program of kernels/forces/TYPE/gpu/forces.h, for rows of up to `row_room` neighbours.
Program learned_program(const std::string& type, const ModelSizes& sizes, u32 elements,
                        u32 row_room, u32 group_size, bool gpu);
Program learned_rows_program(u32 row_room);

/// Keeps rows of neighbours in the order that a learned potential needs, and launches its kernel.
class LearnedForce : public Force {
 public:
  LearnedForce(const ForceContext& context, const LearnedPotential& entry);

  ListNeed needs() const override { return ListNeed::cells; }
  std::vector<Launch> bind(const Lists& lists) override;
  void follow_search(u32 elapsed) override;
  void grow(const kernel::Flags& flags) override;

 protected:
  /// Calls a kernel with LEARNED_PARAMETERS and the rest.
  template <class Kernel, class... Rest>
  void launch_for_model(const Kernel& kernel, const kernel::ForcePass& pass,
                        const Rest&... rest) const {
    launch(kernel, pass, scattered_, state_.all_velocities, context_.stripes, state_.energies,
           state_.virials, rest...);
  }

  const LearnedPotential& entry_;

 private:
  using RowsKernel = Kernel<kernel::host::NeighborRowsSignature>;

  virtual void load(u32 row_room) = 0;
  virtual void scatter(const kernel::ForcePass& pass) const = 0;

  void fit_kernels();

  /// Calls a kernel with NEIGHBOR_PARAMETERS and the rest.
  template <class Kernel, class... Rest>
  void launch(const Kernel& kernel, kernel::ForcePass pass, const Rest&... rest) const {
    for (const AtomRows::Part& part : rows_->parts()) {
      pass.part = part.shape;
      kernel(part.shape.rows, state_.replica_count(), state_.replicas, state_.now.positions,
             state_.now.fine_positions, state_.references, part.entries, rows_->lengths(),
             elements_, ranges_, form_, pass, rest...);
    }
  }

  kernel::host::ElementForm form_;
  Buffer<u32> elements_;
  Buffer<kernel::host::PairRanges> ranges_;
  Buffer<kernel::Force> scattered_{state_.device, 0};
  const NeighborSearch* search_ = nullptr;
  std::unique_ptr<AtomRows> rows_;
  u32 row_room_ = 0;
  std::unique_ptr<RowsKernel> order_, fill_;
};

/// `Parameters` are those that the kernel TYPE_forces has after LEARNED_PARAMETERS.
template <class Signature, class... Parameters>
class ModelForce final : public LearnedForce {
 public:
  ModelForce(const ForceContext& context, const LearnedPotential& entry, ModelSizes sizes,
             Parameters... parameters)
      : LearnedForce(context, entry),
        sizes_(std::move(sizes)),
        parameters_(std::move(parameters)...) {}

 private:
  // A thread takes nearly all the registers that it can have, so a compute unit holds few.
  static constexpr u32 group_size = 64;

  void load(u32 row_room) override {
    kernel_ = std::make_unique<Kernel<Signature>>(
        load_fitting<Signature>(state_.device, entry_.type + "_forces", group_size, [&](u32 size) {
          return with_heat_flux(
              learned_program(entry_.type, sizes_, static_cast<u32>(entry_.used.size()), row_room,
                              size, state_.device.info().gpu),
              state_.measures_heat_flux);
        }));
  }

  void scatter(const kernel::ForcePass& pass) const override {
    std::apply([&](const auto&... own) { launch_for_model(*kernel_, pass, own...); }, parameters_);
  }

  ModelSizes sizes_;
  std::tuple<Parameters...> parameters_;
  std::unique_ptr<Kernel<Signature>> kernel_;
};

template <class Signature, class... Parameters>
std::unique_ptr<Force> make_model_force(const ForceContext& context, const LearnedPotential& entry,
                                        ModelSizes sizes, Parameters... parameters) {
  return std::make_unique<ModelForce<Signature, Parameters...>>(context, entry, std::move(sizes),
                                                                std::move(parameters)...);
}

}  // namespace lockstep
