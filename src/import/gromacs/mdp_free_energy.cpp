// The free-energy settings of an mdp file, which become the deck's `alchemy`.
#include <fmt/ranges.h>

#include <algorithm>

#include "import/gromacs/mdp.hpp"

namespace lockstep::import {
namespace {

constexpr std::string_view free_energy_settings =
    "couple-moltype couple-lambda0 couple-lambda1 couple-intramol init-lambda init-lambda-state "
    "delta-lambda nstdhdl fep-lambdas mass-lambdas coul-lambdas vdw-lambdas bonded-lambdas "
    "restraint-lambdas temperature-lambdas calc-lambda-neighbors init-lambda-weights "
    "init-lambda-counts init-wl-histogram-counts dhdl-print-energy dhdl-derivatives "
    "separate-dhdl-file dh-hist-size dh-hist-spacing sc-function sc-alpha sc-power sc-r-power "
    "sc-sigma sc-coul sc-gapsys-*";

using Lambdas = std::vector<double>;

/// A part that has no list of its own follows fep-lambdas.
std::map<std::string, Lambdas> windows_in(Settings& mdp) {
  std::map<std::string, Lambdas> windows;
  Lambdas common = mdp.numbers("fep-lambdas");
  const double only = mdp.number("init-lambda", -1);
  if (only >= 0) {
    // The list then has the neighbours that this value is compared with.
    std::set<double> all(common.begin(), common.end());
    all.insert(only);
    common.assign(all.begin(), all.end());
  }
  std::size_t count = common.size();
  for (const std::string part : {"coul", "vdw", "bonded"}) {
    windows[part] = mdp.numbers(part + "-lambdas");
    if (only >= 0 && !windows[part].empty())
      mdp.refuse("init-lambda", "with a list for each part, give init-lambda-state instead");
    count = std::max(count, windows[part].size());
  }
  if (count == 0) mdp.refuse("free-energy", "this needs init-lambda, or lists such as vdw-lambdas");
  if (common.empty()) common.resize(count);
  for (auto& [part, lambdas] : windows) {
    if (lambdas.empty()) lambdas = common;
    if (lambdas.size() != count)
      mdp.refuse(part + "-lambdas", "all lists of lambdas must be of one length");
  }
  return windows;
}

/// GROMACS says what each end state has, and a deck how far each part is gone.
void count_as_decoupling(Settings& mdp, std::map<std::string, Lambdas>& windows) {
  const std::vector<std::string> states = {"vdw-q", "vdw", "q", "none"};
  const std::string first = mdp.choice("couple-lambda0", states),
                    last = mdp.choice("couple-lambda1", states);
  for (const auto& [part, word] : {std::pair("coul", "q"), std::pair("vdw", "vdw")}) {
    const auto gone = [word = word](const std::string& state) {
      return state.find(word) == std::string::npos ? 1.0 : 0.0;
    };
    for (double& lambda : windows[part]) lambda = std::lerp(gone(first), gone(last), lambda);
  }
}

}  // namespace

void translate_free_energy(const MdpStage& own) {
  Settings& mdp = own.mdp;
  if (mdp.choice("free-energy", {"no", "yes"}) == "yes") {
    if (mdp.number("delta-lambda", 0) != 0)
      mdp.refuse("delta-lambda", "Lockstep has no slow growth. Use windows");
    mdp.choice("sc-function", {"beutler"});
    if (mdp.number("sc-r-power", 6) != 6) mdp.refuse("sc-r-power", "this must be 6");
    std::map<std::string, Lambdas> windows = windows_in(mdp);
    std::string text;
    if (mdp.has("couple-moltype")) {
      text = fmt::format("decouple: {}\nintramolecular: {}\n",
                         yaml_scalar(mdp.text("couple-moltype")), mdp.yes("couple-intramol"));
      count_as_decoupling(mdp, windows);
    }
    text += fmt::format("soft_core: {{alpha: {}, power: {}, sigma: {}, coulomb: {}}}\nwindows:",
                        amount(mdp.number("sc-alpha", 0)), mdp.whole("sc-power", 1),
                        amount(mdp.number("sc-sigma", 0.3), "nm"), mdp.yes("sc-coul"));
    for (const char* part : {"coul", "vdw", "bonded"})
      text += fmt::format("\n  {}: [{:.8g}]", part, fmt::join(windows[part], ", "));
    own.stage.top.push_back(
        {"alchemy", text,
         "All windows run together, whichever one the file begins with. Each row "
         "of thermo.csv is a sample."});
    own.stage.thermo_every = static_cast<u64>(std::max<i64>(mdp.whole("nstdhdl", 50), 0));
  }
  mdp.pass_over(free_energy_settings);
}

}  // namespace lockstep::import
