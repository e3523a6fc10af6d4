#include "forces/pair/pair_programs.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace lockstep {
namespace {

/// Nine digits keep every bit. fmt would write hexadecimal with the locale's decimal point.
std::string initializer_of(const kernel::Screening& s) {
  return fmt::format("{{{:.8e}f, {{0}}, {{{:.8e}f}}, {{{:.8e}f}}}}",
                     fmt::join({s.cutoff2, s.strength, s.scale, s.linear, s.knee2}, "f, "),
                     fmt::join(s.force, "f, "), fmt::join(s.energy, "f, "));
}

}  // namespace

Program pair_program(Backend backend, kernel::PairForm form, u32 threads_per_atom, u32 group_size) {
  return {
      variant_file(backend, "forces/pair", "pair_forces"),
      {{"PAIR_POTENTIAL", std::to_string(form.potential)},
       {"PAIR_TRUNCATION", std::to_string(form.truncation)},
       {"PAIR_FORM",
        fmt::format("PAIR_POTENTIAL, PAIR_TRUNCATION, {}u, {}u, {}u, {}u, {}u, {}u", form.species,
                    form.tilted, form.tight, form.charged, form.terms, form.linear)},
       {"THREADS_PER_ATOM", std::to_string(std::min(threads_per_atom, group_size))},
       {"GROUP_SIZE", std::to_string(group_size)}}};
}

Program tile_program(kernel::PairForm form, u32 threads_per_atom, u32 group_size,
                     const kernel::Screening* screening) {
  Program program = {"forces/pair/gpu/tile_forces.h",
                     pair_program(Backend::cuda, form, threads_per_atom, group_size).defines};
  if (screening != nullptr) program.defines["KNOWN_SCREENING"] = initializer_of(*screening);
  return program;
}

Program tile_steps_program(kernel::PairForm form, u32 threads_per_atom, u32 group_size) {
  Program program = tile_program(form, threads_per_atom, group_size);
  program.defines["MANY_STEPS"] = "";
  program.defines["REGISTER_THREADS"] = std::to_string(stepping_threads);
  return program;
}

}  // namespace lockstep
