#include "forces/learned/learned_force.hpp"

#include <fmt/format.h>

#include "core/portable_math.hpp"
#include "forces/scattering.hpp"

namespace lockstep {
namespace {

// A GPU's kernels are compiled again when the rows outgrow a multiple of this.
constexpr u32 row_room_step = 64;

std::vector<u32> elements_by_species(const LearnedPotential& entry) {
  std::vector<u32> elements;
  for (const std::optional<u32>& element : entry.elements)
    elements.push_back(element.value_or(NEVER));
  return elements;
}

std::vector<kernel::host::PairRanges> ranges_of(const LearnedPotential& entry) {
  std::vector<kernel::host::PairRanges> ranges;
  for (const u32 a : entry.used) {
    for (const u32 b : entry.used) {
      const auto [outer, inner] = entry.model->ranges(a, b);
      ranges.push_back({{portable::to_float(outer * outer), portable::to_float(inner * inner)}});
    }
  }
  return ranges;
}

}  // namespace

Program learned_rows_program(u32 row_room) {
  return {"forces/learned/gpu/rows.h", {{"ROW_ROOM", fmt::format("{}u", row_room)}}};
}

Program learned_program(const std::string& type, const ModelSizes& sizes, u32 elements,
                        u32 row_room, u32 group_size, bool gpu) {
  Program program = learned_rows_program(row_room);
  program.file = fmt::format("forces/{}/gpu/forces.h", type);
  program.defines["ELEMENTS"] = fmt::format("{}u", elements);
  program.defines["GROUP_SIZE"] = std::to_string(group_size);
  if (gpu) program.defines.emplace("UNROLL_ALL", "1");
  for (const auto& [name, size] : sizes)
    program.defines[fmt::format("SIZE_{}", name)] = fmt::format("{}u", size);
  return program;
}

LearnedForce::LearnedForce(const ForceContext& context, const LearnedPotential& entry)
    : Force(context),
      entry_(entry),
      form_{kernel::host::mask_for(static_cast<u32>(entry.elements.size())),
            static_cast<u32>(entry.used.size())},
      elements_(uploaded(state_.device, elements_by_species(entry))),
      ranges_(uploaded(state_.device, ranges_of(entry))) {}

std::vector<Launch> LearnedForce::bind(const Lists& lists) {
  search_ = lists.search.get();
  scattered_.reallocate(state_.references.size());
  rows_.reset();
  rows_ = rows_within(state_, lists, entry_.longest_cutoff());
  fit_kernels();
  const auto evaluate = [this](const kernel::ForcePass& pass) {
    if (search_ == nullptr) {
      launch(*fill_, pass);
      launch(*order_, pass);
    }
    scatter(pass);
  };
  return scattering_launches(context_, evaluate, scattered_);
}

void LearnedForce::follow_search(u32 elapsed) {
  rows_->build(search_->cell_starts(), elapsed);
  launch(*order_, context_.pass);
}

void LearnedForce::grow(const kernel::Flags& flags) {
  rows_->grow(flags);
  fit_kernels();
}

void LearnedForce::fit_kernels() {
  const u32 capacity = std::max(rows_->parts().front().shape.capacity, 1u);
  if (capacity <= row_room_) return;
  row_room_ = round_up(capacity, row_room_step);
  order_ =
      std::make_unique<RowsKernel>(state_.device, learned_rows_program(row_room_), "order_rows");
  fill_ = std::make_unique<RowsKernel>(state_.device, learned_rows_program(row_room_), "fill_rows");
  load(row_room_);
}

}  // namespace lockstep
