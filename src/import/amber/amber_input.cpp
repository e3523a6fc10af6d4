// Amber's units are angstroms, picoseconds, kcal/mol and bar, and its defaults are those of pmemd.
#include "import/amber/amber_input.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "formats/text.hpp"

namespace lockstep::import {
namespace {

/// These choose an algorithm, its accuracy or a file that Lockstep does not write.
constexpr std::string_view unneeded_control =
    "t ntxo ntwr ntwe ntave ioutfm iwrap ntrx nsnb ncyc ntmin dx0 dxm tol jfastw watnam owtnm "
    "hwtnm1 "
    "hwtnm2 mcbarint vlimit mdinfo_flush_interval mdout_flush_interval pencut ionstepvelocities "
    "extdiel intdiel rgbmax saltcon lastist lastrst";
constexpr std::string_view unneeded_ewald =
    "skinnb nbflag nbtell netfrc order verbose eedmeth eedtbdns column_fft skin_permit";

/// Each of these turns on a method that Lockstep lacks, unless it is 0.
constexpr std::string_view other_methods =
    "icfe ifsc ifmbar ifqnt icnstph icnste iamd igamd isgld ipol ips ivcap iscale itgtmd "
    "ipb irism "
    "ineb iemap plumed infe gbsa efx efy efz numexchg scaledmd gamma_ten";

class AmberStage {
 public:
  AmberStage(const Project& project, const System& system, DeckDraft& deck,
             const std::filesystem::path& path)
      : project_(project),
        system_(system),
        deck_(deck),
        input_(read_amber_input(path)),
        stage_{.source = path.filename()} {}

  StageDraft translate(Problems& problems) {
    for (const std::string_view key : split(other_methods)) {
      if (control_.number(key, 0) != 0)
        problems.add(control_.where(key),
                     control_.quoted(key) + ": Lockstep cannot import this method");
    }
    if (control_.number("ibelly", 0) != 0)
      problems.add(
          control_.where("ibelly"),
          control_.quoted("ibelly") +
              ": import does not translate this. Take it out, and give the stage 'freeze'");
    control_.pass_over("bellymask");
    bool whole = true;
    for (const auto part : {&AmberStage::translate_dynamics, &AmberStage::translate_forces,
                            &AmberStage::translate_restraints})
      whole = problems.attempt(control_.where(""), [&] { (this->*part)(); }) && whole;
    stage_.unneeded = control_.pass_over(unneeded_control);
    std::ranges::copy(input_.ewald.pass_over(unneeded_ewald), std::back_inserter(stage_.unneeded));
    if (whole) {
      control_.refuse_the_rest(problems);
      input_.ewald.refuse_the_rest(problems);
    }
    return std::move(stage_);
  }

 private:
  int option(const char* key, const std::vector<std::string>& choices) {
    return std::stoi(control_.choice(key, choices));
  }

  void translate_forces() {
    const int solvent = option("igb", {"0", "6"});
    const bool pressed = control_.whole("ntp", 0) > 0;
    const int box = option("ntb", {solvent != 0 ? "0" : pressed ? "2" : "1", "0", "1", "2"});
    if (!stage_.minimizes && pressed != (box == 2))
      control_.refuse("ntb", "this must be 2 if ntp is above 0, and only then");
    if (control_.number("dielc", 1) != 1) control_.refuse("dielc", "this must be 1");
    for (const auto& [key, usual] : {std::pair("scee", 1.2), std::pair("scnb", 2.0)}) {
      if (control_.number(key, usual) != usual)
        control_.refuse(key, "the topology decides how 1-4 pairs are scaled");
    }
    if (control_.whole("nrespa", 1) != 1)
      control_.refuse("nrespa", "Lockstep has one timestep for all forces");
    if (control_.has("lj1264") && control_.whole("lj1264", 1) != 1)
      control_.refuse("lj1264",
                      "the topology decides whether ions have the 12-6-4 term. Take this out");
    const double cutoff = control_.number("cut", solvent != 0 ? 9999 : 8);
    if (cutoff <= 0) control_.refuse("cut", "this must be above 0");
    if (box != 0) {
      require_box(system_, control_, "ntb");
      translate_periodic_forces(cutoff);
    } else {
      stage_.forces.push_back(
          {"cutoff", "none", cutoff < 99 ? "In vacuum, all pairs count, whatever cut says." : ""});
    }
    const int constraints = option("ntc", {"1", "2", "3"});
    if (option("ntf", {"1", "2", "3"}) > constraints)
      control_.refuse("ntf", "this leaves out bonds that ntc does not constrain");
    stage_.top.push_back(
        {"constraints", std::array{"none", "h-bonds", "all-bonds"}[constraints - 1]});
  }

  void translate_periodic_forces(double cutoff) {
    Settings& ewald = input_.ewald;
    const double from = control_.number("fswitch", -1);
    stage_.forces = {{"cutoff", amount(cutoff, "A")},
                     {"truncation", from > 0 ? "force-switch" : "none"}};
    if (from > 0) stage_.forces.push_back({"switch_from", amount(from, "A")});
    // pmemd turns its correction off with a switch.
    const bool tail = ewald.choice("vdwmeth", {"1", "0"}) == "1" && from <= 0;
    stage_.forces.push_back({"tail_correction", tail ? "true" : "false"});
    ewald.choice("ew_type", {"0"});
    ewald.choice("use_pme", {"1"});
    const double alpha = ewald.number("ew_coeff", 0), tolerance = ewald.number("dsum_tol", 1e-5);
    const double rest = alpha > 0 ? std::erfc(alpha * cutoff) : tolerance * cutoff;
    const std::array mesh = {ewald.whole("nfft1", 0), ewald.whole("nfft2", 0),
                             ewald.whole("nfft3", 0)};
    stage_.forces.push_back(
        {"electrostatics", '{' + pme_keys(cutoff, rest, 1, mesh, system_.box) + '}'});
  }

  void translate_dynamics() {
    stage_.minimizes = option("imin", {"0", "1"}) == 1;
    const bool restarts = option("irest", {"0", "1"}) == 1;
    const bool has_velocities = control_.whole("ntx", 1) > 3;
    if (stage_.minimizes) {
      stage_.keys.push_back(
          {"minimize",
           fmt::format("{{force_tolerance: {}, max_steps: {}}}",
                       amount(control_.number("drms", 1e-4), "kcal/mol/A"),
                       control_.whole("maxcyc", 1)),
           "The minimiser is FIRE, and its tolerance is for the largest force, not the mean."});
    } else {
      stage_.steps = static_cast<u64>(std::max<i64>(control_.whole("nstlim", 1), 0));
      stage_.opening.push_back({"timestep", amount(1000 * control_.number("dt", 0.001), "fs")});
      if ((restarts || has_velocities) && system_.at_rest() &&
          std::ranges::all_of(deck_.stages, &StageDraft::minimizes))
        control_.refuse(restarts ? "irest" : "ntx",
                        "this goes on with earlier velocities, but the structure has none, and no "
                        "earlier stage makes any");
      if (!restarts && has_velocities && control_.has("tempi"))
        stage_.remarks.emplace_back(
            "tempi has no effect, since ntx takes the velocities that the atoms have.");
      if (!restarts && !has_velocities)
        stage_.opening.push_back(
            {"velocities",
             fmt::format("{{temperature: {}}}", amount(control_.number("tempi", 0), "K"))});
      if (const i64 seed = control_.whole("ig", -1); seed >= 0)
        stage_.seeds = {static_cast<u64>(seed)};
      translate_thermostat();
      translate_barostat();
      translate_output();
    }
    // Those that are left belong to something that this file has turned off.
    control_.pass_over(
        "nstlim dt tempi temp0 ig ntt gamma_ln tautp vrand nscm maxcyc drms pres0 taup comp "
        "barostat csurften ninterface ntpr ntwx ntwv ntwf ntwprt nmropt");
  }

  /// &wt can ramp the temperature between steps that count from 1.
  Schedule temperatures() {
    const double steady = control_.number("temp0", 300);
    Schedule points;
    for (Settings& weight : input_.weights) {
      if (control_.whole("nmropt", 0) == 0) {
        stage_.remarks.emplace_back("&wt has no effect without nmropt = 1, in Amber as here.");
        break;
      }
      weight.choice("type", {"TEMP0"});
      const double first = std::max(weight.number("istep1", 0) - 1, 0.0);
      const double last = weight.number("istep2", 0), from = weight.number("value1", 0);
      if (!points.empty() && first < points.back().first - 1)
        weight.refuse("istep1", "the ranges of steps must follow each other");
      const double begin = points.empty() ? first : std::max(first, points.back().first);
      points.emplace_back(begin, points.empty() ? steady : points.back().second);
      points.emplace_back(begin, from);
      const double to = weight.number("value2", 0);
      if (last > 0) points.emplace_back(std::max(last, begin), to);
      Problems rest;
      weight.refuse_the_rest(rest);
      rest.throw_if_any();
    }
    return points.empty() ? Schedule{{0, steady}} : points;
  }

  void translate_thermostat() {
    const int method = option("ntt", {"0", "1", "3", "11"});
    const Schedule schedule = temperatures();
    const double friction = control_.number("gamma_ln", 0);
    const bool langevin = method == 3 && friction > 0;
    if (langevin) {
      stage_.baths = {{"langevin", "all", amount(1 / friction, "ps"), schedule}};
    } else if (method == 1 || method == 11) {
      stage_.baths = {{"bussi", "all", amount(control_.number("tautp", 1), "ps"), schedule}};
      if (method == 1)
        stage_.bath_remark =
            "Berendsen's thermostat becomes bussi, which has the right fluctuations.";
    }
    if (method == 3 && !langevin)
      stage_.remarks.emplace_back(
          "ntt = 3 has no friction without gamma_ln, so this stage has no thermostat.");
    // Under Langevin dynamics, Amber leaves the velocities alone, and with restraints it does
    // nothing.
    const i64 every = control_.whole("nscm", 1000);
    if (every > 0 && !langevin && control_.whole("ntr", 0) == 0)
      stage_.keys.push_back({"remove_drift", fmt::format("{{every: {}}}", every)});
  }

  void translate_barostat() {
    const int coupling = option("ntp", {"0", "1", "2", "3"});
    if (coupling == 0) return;
    const std::string pressure = amount(control_.number("pres0", 1), "bar");
    std::string target = pressure + (coupling == 2 ? ", coupling: anisotropic" : "");
    if (coupling == 3) {
      const int normal = option("csurften", {"0", "1", "2", "3"});
      if (normal == 0) control_.refuse("csurften", "ntp = 3 needs the plane that this names");
      target = fmt::format("{{{}: {}, {}: {}}}", std::array{"yz", "xz", "xy"}[normal - 1], pressure,
                           "xyz"[normal - 1], pressure);
    }
    if (stage_.baths.empty())
      target += ", temperature: " + amount(control_.number("temp0", 300), "K");
    stage_.keys.push_back(
        {"barostat",
         fmt::format("{{type: c-rescale, pressure: {}, tau: {}, compressibility: {}}}", target,
                     amount(control_.number("taup", 1), "ps"),
                     amount(1e-6 * control_.number("comp", 44.6), "/bar")),
         fmt::format("{} barostat becomes c-rescale, which samples the same pressure with the "
                     "right fluctuations.",
                     option("barostat", {"1", "2"}) == 1 ? "Berendsen's" : "The Monte Carlo")});
  }

  void translate_output() {
    stage_.thermo_every = static_cast<u64>(std::max<i64>(control_.whole("ntpr", 50), 0));
    stage_.frames_every = static_cast<u64>(std::max<i64>(control_.whole("ntwx", 0), 0));
    for (const auto& [key, field] : {std::pair("ntwv", "velocity"), std::pair("ntwf", "force")}) {
      const i64 every = control_.whole(key, 0);
      if (every != 0) stage_.fields.insert(field);
      if (every > 0 && (stage_.frames_every == 0 || static_cast<u64>(every) < stage_.frames_every))
        stage_.frames_every = static_cast<u64>(every);
    }
    if (const i64 atoms = control_.whole("ntwprt", 0); atoms > 0)
      stage_.frame_group = deck_.add_group("written", fmt::format("{{ids: [1-{}]}}", atoms));
  }

  /// Amber's energy is w d^2, with no half.
  std::string restraint_on(const std::string& mask, double weight, const Location& where) {
    const std::string selection = located(where, [&] { return selection_of_mask(mask, system_); });
    return fmt::format("{{group: {}, k: {}}}",
                       deck_.add_group("restrained", yaml_scalar(selection)),
                       amount(2 * weight, "kcal/mol/A2"));
  }

  /// Each group is a title, a weight, lines of RES or ATOM with pairs of numbers, and END.
  std::vector<std::string> restraints_in_tail() {
    std::vector<std::string> items;
    const auto& rows = input_.tail;
    for (std::size_t n = 0; n < rows.size() && rows[n].second != "END"; ++n) {
      const auto where = [&] {
        return Location{control_.where("").source, rows[std::min(n, rows.size() - 1)].first};
      };
      const std::optional<double> weight =
          ++n < rows.size() ? parse_number(rows[n].second) : std::nullopt;
      if (!weight)
        throw LocatedError(where(), "the weight of a group's restraint must follow its title");
      std::vector<std::string> masks;
      for (++n; n < rows.size() && rows[n].second != "END"; ++n) {
        const std::vector<std::string_view> words = split(rows[n].second);
        if ((words[0] != "RES" && words[0] != "ATOM") || words.size() % 2 == 0)
          throw LocatedError(where(),
                             "import takes only RES and ATOM with pairs of numbers in a group. Use "
                             "restraintmask instead");
        // A minus sign makes each residue a group of its own, which changes no restraint.
        for (std::size_t k = 1; k < words.size(); k += 2)
          masks.push_back(fmt::format("{}{}-{}", words[0] == "RES" ? ':' : '@',
                                      words[k].substr(words[k].starts_with('-') ? 1 : 0),
                                      words[k + 1]));
      }
      items.push_back(restraint_on(fmt::to_string(fmt::join(masks, " | ")), *weight, where()));
    }
    return items;
  }

  void translate_restraints() {
    std::erase_if(input_.tail, [&](const auto& row) {
      if (row.second.starts_with("DISANG") && control_.whole("nmropt", 0) != 0)
        throw LocatedError({control_.where("").source, row.first},
                           "Lockstep cannot import the restraints of DISANG. Take this out, and "
                           "give the deck 'variables' and a stage's 'bias'");
      return row.second.starts_with("LIST") || row.second.starts_with("DISANG") ||
             row.second.starts_with("DUMPAVE") || row.second.starts_with('#');
    });
    const std::string mask = control_.text("restraintmask");
    const double weight = control_.number("restraint_wt", 0);
    if (option("ntr", {"0", "1"}) == 0) return;
    const std::vector<std::string> items =
        mask.empty() ? restraints_in_tail()
                     : std::vector{restraint_on(mask, weight, control_.where("restraintmask"))};
    if (items.empty())
      control_.refuse("ntr", "this needs restraintmask, or groups after the namelists");
    stage_.keys.push_back(
        {"restrain", items.size() == 1 ? items[0] : fmt::format("- {}", fmt::join(items, "\n- ")),
         "k is twice Amber's weight, since the energy here is k d^2 / 2."});
    add_reference(deck_, project_, "-ref");
  }

  const Project& project_;
  const System& system_;
  DeckDraft& deck_;
  AmberInput input_;
  Settings& control_ = input_.control;
  StageDraft stage_;
};

}  // namespace

DeckDraft import_amber_inputs(const Project& project) {
  const System system = project.read_system().model.system;
  DeckDraft deck{"Imported from Amber's files. What an input file leaves out has Amber's default.",
                 project.system_lines()};
  Problems problems;
  for (const std::filesystem::path& path : project.amber_inputs)
    deck.stages.push_back(AmberStage(project, system, deck, path).translate(problems));
  problems.throw_if_any();
  return deck;
}

}  // namespace lockstep::import
