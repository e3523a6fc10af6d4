// A file of any potential either reads to one that can be evaluated, or is refused.
#include "forces/ace/ace_model.hpp"
#include "forces/eam/eam_file.hpp"
#include "forces/nep/nep_model.hpp"
#include "forces/pair/table_file.hpp"
#include "forces/pair/tabulation.hpp"
#include "forces/three_body/three_body_potential.hpp"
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

void try_tersoff(const PotentialText& text) { read_three_body_file(text, tersoff_style, 1); }

void try_stillinger_weber(const PotentialText& text) {
  read_three_body_file(text, stillinger_weber_style, 1);
}

void try_learned(const LearnedModel& model) {
  const auto last = static_cast<u32>(model.elements.size() - 1);
  model.reference_energy(0, std::array{reference::TapedNeighbor{last, 0.09, {0.6, 0, 0.8}}});
}

void try_nep(const PotentialText& text) { try_learned(*read_nep(text)); }

void try_ace(const PotentialText& text) { try_learned(*read_ace(text)); }

}  // namespace
}  // namespace lockstep

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace lockstep;
  const std::string path = file_with({data, size});
  for (const auto reader :
       {try_eam, try_table, try_tersoff, try_stillinger_weber, try_nep, try_ace}) {
    try {
      reader(PotentialText(path));
    } catch (const InputError&) {
      continue;
    }
  }
  return 0;
}
