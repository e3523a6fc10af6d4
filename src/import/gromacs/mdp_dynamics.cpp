// The integrator, the couplings and the frozen groups of an mdp file.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "formats/text.hpp"
#include "import/gromacs/mdp.hpp"

namespace lockstep::import {
namespace {

std::vector<double> numbers_for(Settings& mdp, const char* key, std::size_t count) {
  std::vector<double> values = mdp.numbers(key);
  if (values.size() != count)
    mdp.refuse(key, fmt::format("this needs {} number{}", count, count == 1 ? "" : "s"));
  return values;
}

/// Replaces the temperatures of the groups that are annealed. Its times count from tinit.
void translate_annealing(Settings& mdp, std::vector<Schedule>& schedules, double timestep,
                         u64 steps) {
  const std::vector<std::string> kinds = mdp.words("annealing");
  const auto is_off = [](const std::string& kind) { return lowercase(kind) == "no"; };
  if (std::ranges::all_of(kinds, is_off)) return;
  if (kinds.size() != schedules.size())
    mdp.refuse("annealing", "this needs a word for each of tc-grps");
  const std::vector<double> counts = numbers_for(mdp, "annealing-npoints", kinds.size());
  const std::vector<double> times = mdp.numbers("annealing-time");
  const std::vector<double> temperatures = numbers_for(mdp, "annealing-temp", times.size());
  const double start = mdp.number("tinit", 0) / timestep + mdp.number("init-step", 0);
  std::size_t next = 0;
  for (std::size_t n = 0; n < kinds.size(); ++n) {
    if (counts[n] < (is_off(kinds[n]) ? 0 : 2) ||
        counts[n] > static_cast<double>(times.size() - next))
      mdp.refuse(
          "annealing-npoints",
          "each annealed group needs two points or more, and annealing-time must have them all");
    const std::size_t first = std::exchange(next, next + static_cast<std::size_t>(counts[n]));
    if (is_off(kinds[n])) continue;
    const bool periodic = lowercase(kinds[n]) == "periodic";
    if (!periodic && lowercase(kinds[n]) != "single")
      mdp.refuse("annealing", "each word is no, single or periodic");
    if (!std::is_sorted(&times[first], &times[next - 1] + 1))
      mdp.refuse("annealing-time", "a group's times must rise");
    const double period = times[next - 1] / timestep;
    constexpr double most_cycles = 1000;
    const double cycles = periodic ? std::ceil((start + static_cast<double>(steps)) / period) : 1;
    if (!(cycles <= most_cycles))
      mdp.refuse("annealing", fmt::format("the limit is {} cycles", most_cycles));
    schedules[n].clear();
    for (int cycle = 0; cycle < std::max(cycles, 1.0); ++cycle) {
      for (std::size_t k = first; k < next; ++k)
        schedules[n].emplace_back(std::round(cycle * period + times[k] / timestep - start),
                                  temperatures[k]);
    }
  }
}

void translate_thermostats(const MdpStage& own, bool langevin, double timestep) {
  Settings& mdp = own.mdp;
  StageDraft& stage = own.stage;
  const std::string method =
      mdp.choice("tcoupl", {"no", "V-rescale", "Berendsen", "yes", "Nose-Hoover"});
  if (!langevin && method == "no") return;
  const std::vector<std::string> groups = mdp.words("tc-grps");
  if (groups.empty())
    mdp.refuse("tc-grps", "a thermostat needs at least one group, such as System");
  if (const std::size_t missed = own.atoms_outside("tc-grps"); missed > 0)
    mdp.refuse(
        "tc-grps",
        fmt::format("{} atoms are in none of these groups. grompp stops at this too", missed));
  std::vector<double> taus = numbers_for(mdp, "tau-t", groups.size());
  std::vector<Schedule> schedules;
  for (const double temperature : numbers_for(mdp, "ref-t", groups.size()))
    schedules.push_back({{0, temperature}});
  translate_annealing(mdp, schedules, timestep, stage.steps);
  const bool chain = !langevin && method == "Nose-Hoover";
  if (chain)
    stage.bath_remark =
        "Nose-Hoover becomes a chain of three, and tau is tau-t over 2 pi, since tau-t is a "
        "period.";
  if (!langevin && (method == "Berendsen" || method == "yes"))
    stage.bath_remark =
        "Berendsen's thermostat becomes bussi, which is V-rescale and has the right fluctuations.";
  for (std::size_t n = 0; n < groups.size(); ++n) {
    if (taus[n] == 0 && method == "V-rescale" && !langevin) {
      taus[n] = timestep;
      stage.bath_remark = "A tau-t of 0 rescales at once, and becomes a tau of one step.";
    } else if (taus[n] <= 0) {
      stage.remarks.push_back(fmt::format("The group {} has no thermostat, since its tau-t is {}.",
                                          groups[n], amount(taus[n])));
      continue;
    }
    stage.baths.push_back({langevin ? "langevin"
                           : chain  ? "nose-hoover"
                                    : "bussi",
                           own.group("tc-grps", groups[n]),
                           amount(chain ? taus[n] / (2 * std::numbers::pi) : taus[n], "ps"),
                           schedules[n]});
  }
}

/// The value of `pressure`, where a compressibility of zero keeps an element of the box as it is.
std::string pressure_of(Settings& mdp, const std::vector<std::string>& axes,
                        const std::vector<double>& compressibilities) {
  const std::vector<double> pressures = numbers_for(mdp, "ref-p", axes.size());
  if (axes.size() == 1) return amount(pressures[0], "bar");
  std::vector<std::string> items;
  for (std::size_t n = 0; n < axes.size(); ++n) {
    if (compressibilities[n] == 0) continue;
    if (n >= 3 && std::count(compressibilities.begin(), compressibilities.begin() + 3, 0) > 0)
      mdp.refuse("compressibility", "a tilt can follow the pressure only if all three edges do");
    items.push_back(axes[n] + ": " + amount(pressures[n], "bar"));
  }
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

void translate_barostat(const MdpStage& own) {
  Settings& mdp = own.mdp;
  const std::string method = mdp.choice(
      "pcoupl", {"no", "C-rescale", "Parrinello-Rahman", "Berendsen", "isotropic", "MTTK"});
  if (method == "no") return;
  static const std::map<std::string, std::vector<std::string>> shapes = {
      {"isotropic", {"xyz"}},
      {"semiisotropic", {"xy", "z"}},
      {"anisotropic", {"x", "y", "z", "xy", "xz", "yz"}}};
  const std::vector<std::string>& axes =
      shapes.at(mdp.choice("pcoupltype", {"isotropic", "semiisotropic", "anisotropic"}));
  const std::vector<double> compressibilities = numbers_for(mdp, "compressibility", axes.size());
  const double most = std::ranges::max(compressibilities);
  if (most <= 0) return;
  std::string remark =
      method == "C-rescale"
          ? ""
          : mdp.quoted("pcoupl") +
                " becomes c-rescale, which samples the same pressure with the right fluctuations. ";
  if (std::ranges::any_of(compressibilities, [&](double one) { return one != 0 && one != most; }))
    remark +=
        "All axes relax with the largest compressibility, which does not change the ensemble.";
  std::string keys = fmt::format("type: c-rescale, pressure: {}, tau: {}, compressibility: {}",
                                 pressure_of(mdp, axes, compressibilities),
                                 amount(mdp.number("tau-p", 5), "ps"), amount(most, "/bar"));
  if (const i64 every = mdp.whole("nstpcouple", -1); every > 0)
    keys += fmt::format(", every: {}", every);
  const std::vector<Bath>& baths = own.stage.baths;
  const auto differs = [&](const Bath& bath) { return bath.temperatures != baths[0].temperatures; };
  if (baths.empty() || std::ranges::any_of(baths, differs)) {
    const double given = mdp.number("ensemble-temperature", -1);
    if (given < 0)
      mdp.refuse("pcoupl",
                 "the barostat needs one temperature. Give all groups the same, or set "
                 "ensemble-temperature");
    keys += ", temperature: " + amount(given, "K");
  }
  own.stage.keys.push_back({"barostat", '{' + keys + '}', remark});
}

void translate_drift_removal(const MdpStage& own) {
  Settings& mdp = own.mdp;
  const i64 every = mdp.whole("nstcomm", 100);
  if (mdp.choice("comm-mode", {"Linear", "None"}) == "None" || every <= 0) return;
  std::vector<std::string> groups;
  for (const std::string& name : mdp.words("comm-grps"))
    groups.push_back(own.group("comm-grps", name));
  if (groups == std::vector<std::string>{"all"}) groups.clear();
  own.stage.keys.push_back(
      {"remove_drift",
       fmt::format("{{{}every: {}}}", groups.empty() ? "" : "groups: " + yaml_list(groups) + ", ",
                   every)});
}

void translate_frozen_groups(const MdpStage& own) {
  const std::vector<std::string> groups = own.mdp.words("freezegrps"),
                                 answers = own.mdp.words("freezedim");
  if (answers.size() != 3 * groups.size())
    own.mdp.refuse("freezedim", "this needs Y or N three times for each of freezegrps");
  std::vector<std::string> items;
  for (std::size_t n = 0; n < groups.size(); ++n) {
    std::vector<char> axes;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::string answer = lowercase(answers[3 * n + axis]);
      if (answer[0] != 'y' && answer[0] != 'n') own.mdp.refuse("freezedim", "each word is Y or N");
      if (answer[0] == 'y') axes.push_back("xyz"[axis]);
    }
    if (!axes.empty())
      items.push_back(fmt::format("{{group: {}, axes: [{}]}}", own.group("freezegrps", groups[n]),
                                  fmt::join(axes, ", ")));
  }
  if (!items.empty())
    own.stage.keys.push_back({"freeze", fmt::format("[{}]", fmt::join(items, ", "))});
}

}  // namespace

void translate_dynamics(const MdpStage& own) {
  Settings& mdp = own.mdp;
  StageDraft& stage = own.stage;
  const std::string integrator =
      mdp.choice("integrator", {"md", "md-vv", "md-vv-avek", "sd", "steep", "cg", "l-bfgs"});
  stage.minimizes = !integrator.starts_with("md") && integrator != "sd";
  const i64 steps = mdp.whole("nsteps", 0);
  if (steps < 0 && !stage.minimizes)
    mdp.refuse("nsteps", "a stage needs a length. A later run can make it longer");
  const double tolerance = mdp.number("emtol", 10), timestep = mdp.number("dt", 0.001);
  if (stage.minimizes) {
    stage.keys.push_back(
        {"minimize",
         fmt::format("{{force_tolerance: {}, max_steps: {}}}", amount(tolerance, "kJ/mol/nm"),
                     steps < 0 ? 1000000000 : steps),
         mdp.quoted("integrator") + " becomes the minimiser FIRE."});
  } else {
    if (timestep <= 0) mdp.refuse("dt", "this must be above 0");
    stage.steps = static_cast<u64>(steps);
    stage.opening.push_back({"timestep", amount(1000 * timestep, "fs")});
    if (integrator != "md-vv") stage.opening.push_back({"kinetic_energy", "half-step"});
    const bool draws = mdp.yes("gen-vel");
    if (draws)
      stage.opening.push_back(
          {"velocities",
           fmt::format("{{temperature: {}}}", amount(mdp.number("gen-temp", 300), "K"))});
    for (const char* key : {"gen-seed", "ld-seed"}) {
      if (const i64 seed = mdp.whole(key, -1); seed != -1 && (draws || key[0] == 'l'))
        stage.seeds.push_back(static_cast<u64>(std::abs(seed)));
    }
    translate_thermostats(own, integrator == "sd", timestep);
    translate_barostat(own);
    translate_drift_removal(own);
  }
  translate_frozen_groups(own);
  // Those that are left belong to something that this file has turned off.
  mdp.pass_over(
      "gen-vel gen-temp gen-seed ld-seed tcoupl tc-grps tau-t ref-t annealing* pcoupl pcoupltype "
      "nstpcouple tau-p compressibility ref-p ensemble-temperature comm-mode comm-grps nstcomm");
}

}  // namespace lockstep::import
