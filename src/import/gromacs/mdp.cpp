#include "import/gromacs/mdp.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "formats/text.hpp"

namespace lockstep::import {
namespace {

/// These choose an algorithm, its accuracy or a file that Lockstep does not write.
constexpr std::string_view unneeded_settings =
    "title cpp tinit init-step simulation-part emstep niter fcstep nstcgsteep nbfgscorr rtpi "
    "bd-fric bd-temp "
    "nstlog nstcalcenergy compressed-x-precision energygrps nstcheckpoint cutoff-scheme nstlist "
    "ns-type periodic-molecules verlet-buffer-tolerance verlet-buffer-pressure-tolerance rlist "
    "rlistlong nstcalclr table-extension rcoulomb-switch pme-order optimize-fft ewald-rtol-lj "
    "lj-pme-comb-rule nsttcouple nh-chain-length print-nose-hoover-chain-variables andersen-seed "
    "constraint-algorithm continuation shake-sor shake-tol lincs-* domain-decomposition dihre* "
    "nstdihreout imd-group user* gb-* sa-* nstgbradii rgbradii ensemble-temperature-setting";

/// A method that Lockstep lacks, or that a deck must be given by hand.
struct Feature {
  const char* key;
  const char* off;        ///< The values that leave it out.
  const char* followers;  ///< Settings that count only with it.
  const char* advice = "Lockstep does not have this method";
};

void refuse_features(Settings& mdp, Problems& problems) {
  static const std::vector<Feature> features = {
      {"pull", "no", "pull-*",
       "import does not translate the pull code. Take it out, and give the deck 'variables' and a "
       "stage's 'bias'"},
      {"colvars-active", "no false", "colvars-*",
       "Lockstep does not read Colvars' files. Take it out, and give the deck 'variables' and a "
       "stage's 'bias'"},
      {"nwall", "0", "wall-*",
       "import does not translate walls. Take them out, and give the deck 'walls'"},
      {"deform", "0", "deform-init-flow",
       "import does not translate this. Take it out, and give the stage 'deform'"},
      {"accelerate", "0", "acc-grps",
       "import does not translate this. Take it out, and give the stage 'pull'"},
      {"mts", "no", "mts-*"},
      {"awh", "no", "awh*"},
      {"rotation", "no", "rot-*"},
      {"disre", "no", "disre-* nstdisreout"},
      {"orire", "no", "orire-* nstorireout"},
      {"qmmm-cp2k-active", "no false", "qmmm-cp2k-*"},
      {"QMMM", "no",
       "qmmm-grps qmmmscheme qmmethod qmbasis qmcharge qmmult mmchargescalefactor sh casorbitals "
       "caselectrons saon saoff sasteps bopt bts"},
      {"nnpot-active", "no false", "nnpot-*"},
      {"density-guided-simulation-active", "no false", "density-guided-simulation-*"},
      {"fmm-backend", "inactive", "fmm-*"},
      {"implicit-solvent", "no", ""},
      {"morse", "no", ""},
      {"adress", "no", "adress*"},
      {"swapcoords", "no", ""},
      {"simulated-tempering", "no", "simulated-tempering-scaling sim-temp-*"},
      {"cos-acceleration", "0", ""},
      {"energygrp-excl", "", ""},
      {"energygrp-table", "", ""},
      {"epsilon-surface", "0", ""},
      {"ewald-geometry", "3d", ""},
      {"electric-field-x", "0", "e-x e-xt"},
      {"electric-field-y", "0", "e-y e-yt"},
      {"electric-field-z", "0", "e-z e-zt"}};
  for (const Feature& feature : features) {
    const std::vector<std::string_view> off = split(feature.off);
    const auto is_off = [&](const std::string& word) {
      return std::ranges::count(off, parse_number(word) == 0 ? "0" : lowercase(word)) > 0;
    };
    if (!std::ranges::all_of(mdp.words(feature.key), is_off))
      problems.add(mdp.where(feature.key), mdp.quoted(feature.key) + ": " + feature.advice);
    mdp.pass_over(feature.followers);
  }
}

void translate_output(const MdpStage& own) {
  Settings& mdp = own.mdp;
  StageDraft& stage = own.stage;
  const auto period = [&](const char* key, i64 fallback) {
    return static_cast<u64>(std::max<i64>(mdp.whole(key, fallback), 0));
  };
  const u64 energies = period("nstenergy", 1000);
  if (stage.thermo_every == 0) stage.thermo_every = energies;
  const u64 compressed = period("nstxout-compressed", 0), exact = period("nstxout", 0);
  stage.frames_every =
      compressed > 0 && exact > 0 ? std::min(compressed, exact) : std::max(compressed, exact);
  for (const auto& [key, field] :
       {std::pair("nstvout", "velocity"), std::pair("nstfout", "force")}) {
    const u64 every = period(key, 0);
    if (every == 0 || stage.minimizes) continue;
    stage.fields.insert(field);
    if (stage.frames_every == 0 || every < stage.frames_every) stage.frames_every = every;
  }
  if (stage.minimizes) stage.frames_every = 0;
  const std::vector<std::string> groups = mdp.words("compressed-x-grps");
  const bool has_trr = exact > 0 || !stage.fields.empty();
  if (has_trr && compressed > 0 && !stage.minimizes)
    stage.remarks.push_back(
        fmt::format("One trajectory stands for the xtc and the trr file. It has all atoms and all "
                    "their fields, every {} steps.",
                    stage.frames_every));
  if (groups.size() != 1 || stage.frames_every == 0 || has_trr) return;
  const std::string group = own.group("compressed-x-grps", groups[0]);
  if (group != "all") stage.frame_group = group;
}

void add_include_folders(Settings& mdp, Project& project) {
  for (const std::string& word : mdp.words("include")) {
    if (!word.starts_with("-I") || word.size() == 2)
      mdp.refuse("include", "each folder must follow -I, with no space");
    const std::filesystem::path folder = word.substr(2);
    if (std::ranges::count(project.include_folders, folder) == 0)
      project.include_folders.push_back(folder);
  }
}

}  // namespace

DeckDraft import_mdp_files(Project& project) {
  std::vector<Settings> files;
  for (const std::filesystem::path& path : project.mdp_files)
    add_include_folders(files.emplace_back(read_mdp(path)), project);
  const System system = project.read_system().model.system;
  DeckDraft deck{
      "Imported from GROMACS's files. What an mdp file leaves out has GROMACS's default.",
      project.system_lines()};
  Problems problems;
  for (std::size_t n = 0; n < files.size(); ++n) {
    Settings& mdp = files[n];
    StageDraft stage{.source = project.mdp_files[n].filename()};
    const MdpStage own = {mdp, project, system, deck, stage};
    refuse_features(mdp, problems);
    bool whole = true;
    for (const auto translate : {translate_dynamics, translate_forces, translate_defines,
                                 translate_free_energy, translate_output})
      whole = problems.attempt(mdp.where(""), [&] { translate(own); }) && whole;
    stage.unneeded = mdp.pass_over(unneeded_settings);
    // A part that has failed has not asked for all of its keys.
    if (whole) mdp.refuse_the_rest(problems);
    deck.stages.push_back(std::move(stage));
  }
  problems.throw_if_any();
  return deck;
}

}  // namespace lockstep::import
