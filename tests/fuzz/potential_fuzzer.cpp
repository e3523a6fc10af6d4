// A file of any potential either reads to one that can be evaluated, or is refused.
#include "forces/ace/ace_model.hpp"
#include "forces/adp/adp_model.hpp"
#include "forces/eam/eam_file.hpp"
#include "forces/meam/meam_model.hpp"
#include "forces/nep/nep_model.hpp"
#include "forces/pair/table_file.hpp"
#include "forces/pair/tabulation.hpp"
#include "forces/three_body/three_body_potential.hpp"
#include "forces/vashishta/vashishta_model.hpp"
#include "lockstep/errors.hpp"
#include "structure_file.hpp"

namespace lockstep {
namespace {

void try_eam(const PotentialText& text) {
  const EamTables tables = read_eam(text, 1);
  const std::size_t count = tables.elements.size();
  if (tables.densities.size() != count * count || tables.pair_terms.size() != count * count ||
      tables.masses.size() != count)
    std::abort();
}

void try_table(const PotentialText& text) {
  Problems problems;
  const auto table = std::make_shared<PairTable>(read_pair_table(text, {}, problems));
  tabulate(PairPotential(table_style, 1), {.cutoff = table->force.last(), .table = table}, 1);
}

template <const ThreeBodyStyle& style>
void try_three_body(const PotentialText& text) {
  read_three_body_file(text, style, 1);
}

void try_vashishta(const PotentialText& text) { read_vashishta(text, 1); }

void try_learned(const LearnedModel& model) {
  const auto last = static_cast<u32>(model.elements.size() - 1);
  model.reference_energy(0, std::array{reference::TapedNeighbor{last, 0.09, {0.6, 0, 0.8}}});
}

void try_nep(const PotentialText& text) { try_learned(*read_nep(text)); }

void try_ace(const PotentialText& text) { try_learned(*read_ace(text)); }

void try_adp(const PotentialText& text) { try_learned(AdpModel(read_adp(text))); }

void try_meam(const PotentialText& library, const PotentialText* settings) {
  const std::vector<std::string> elements = {"A", "B"};
  Problems problems;
  try_learned(MeamModel(elements, read_meam(library, elements, settings, problems)));
}

void try_meam_library(const PotentialText& text) { try_meam(text, nullptr); }

void try_meam_settings(const PotentialText& text) {
  static const PotentialText library(LOCKSTEP_SOURCE_DIR "/tests/data/potentials/library.meam");
  try_meam(library, &text);
}

}  // namespace
}  // namespace lockstep

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace lockstep;
  const std::string path = file_with({data, size});
  for (const auto reader :
       {try_eam, try_table, try_three_body<stillinger_weber_style>, try_three_body<tersoff_style>,
        try_three_body<tersoff_zbl_style>, try_three_body<tersoff_mod_style>, try_vashishta,
        try_nep, try_ace, try_adp, try_meam_library, try_meam_settings}) {
    try {
      reader(PotentialText(path));
    } catch (const InputError&) {
      continue;
    }
  }
  return 0;
}
