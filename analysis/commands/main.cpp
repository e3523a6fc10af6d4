#include <fmt/ranges.h>

#include <omp.h>

#include "cli/command_line.hpp"
#include "commands/commands.hpp"
#include "core/environment.hpp"
#include "core/job_limits.hpp"
#include "exports/exports.hpp"
#include "formats/file.hpp"

namespace lockstep {
namespace {

class CompanionCommands : public CommandLine<CompanionOptions> {
 public:
  CompanionCommands()
      : CommandLine("The part of Lockstep that analyses and draws. `lockstep` starts it.") {
    CLI::App* view =
        add_listed("view", view_command, "lockstep view melt.out --color speed --follow");
    add_scene(view);
    add_fps(view);
    view->add_flag("--follow", options_.scene.follow, "Show a run as it goes");

    CLI::App* render = add_listed("render", render_command,
                                  "lockstep render melt.out --color structure --output melt.mp4");
    add_output(render,
               "A .png of the last chosen frame, or an .mp4 or .gif of all. Default: NAME.png");
    add_scene(render);
    add_fps(render);
    render->add_flag("--bare", options_.scene.bare, "Leave out the legend, the axes and the time");

    add_export();
    add_analyses();

    CLI::App* report = add_listed("report", report_command, "lockstep report melt.out");
    add_output(report, "Default: NAME-report.html");
    add_scene(report);

    add_output(add("plot-bench", plot_bench_command, "Draw what `bench --json` prints",
                   "lockstep bench --plot")
                   ->group(""),
               "The plot");
  }

 private:
  static const char* description_of(std::string_view name) {
    return std::ranges::find_if(companion_commands,
                                [&](const auto& command) { return command.first == name; })
        ->second;
  }

  CLI::App* add_listed(const std::string& name, const Command& command,
                       const std::string& example) {
    CLI::App* added = add(name, command, description_of(name), example);
    add_input(added, true);
    return added;
  }

  void add_input(CLI::App* command, bool with_atoms) {
    Input& input = options_.input;
    FrameChoice& choice = options_.settings.frames;
    command
        ->add_option("path", input.path,
                     with_atoms ? "A run's folder, a checkpoint, a deck, or a trajectory: H5MD, "
                                  "XYZ or a LAMMPS dump"
                                : "A run's folder, or its thermo.csv")
        ->required()
        ->type_name("PATH");
    command
        ->add_option("--frames,--frame", choice.frames,
                     with_atoms ? "N or START:STOP:STEP, from 0, with STOP left out"
                                : "Rows: START:STOP:STEP, from 0, with STOP left out")
        ->type_name("RANGE");
    command->add_option("--time", choice.time, "Only between these times")->type_name("FROM:TO");
    command->add_option("--stage", choice.stage, "Only this stage, by name or index")
        ->type_name("NAME");
    command->add_option("--units", input.units, "For another program's file that does not say")
        ->check(CLI::IsMember({"lj", "metal", "real"}));
    if (with_atoms) {
      command
          ->add_option("--timestep", input.timestep,
                       "The time of a step, for a file that has no times")
          ->check(CLI::Range(1e-12, 1e12).description(""))
          ->type_name("TIME");
    }
    command->add_flag("--anyway", input.anyway,
                      "Give even a result that does not hold for this run");
    if (!with_atoms) return;
    add_list(command, "--species", options_.settings.atoms.species, "Only atoms of these species");
    add_selection(command, "--select", options_.settings.atoms.selection,
                  "Only these atoms, as in 'protein and name CA'");
    command->add_option("--group", input.group, "For an H5MD file with several groups of particles")
        ->type_name("NAME");
    command->add_option("--set", input.overrides, "Change a key of a deck. Repeatable")
        ->type_name("PATH=VALUE")
        ->allow_extra_args(false);
    command->add_option_function<int>("--threads", omp_set_num_threads, "Default: the job's cores")
        ->check(CLI::Range(1, 4096));
  }

  static CLI::Option* add_list(CLI::App* command, const std::string& name,
                               std::vector<std::string>& list, const std::string& description) {
    return command->add_option(name, list, description)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("A,B");
  }

  /// An empty selection is refused, since it would otherwise pass for all atoms.
  static CLI::Option* add_selection(CLI::App* command, const std::string& name,
                                    std::string& selection, const std::string& description) {
    const auto take = [name, &selection](const std::string& text) {
      if (text.empty()) throw InputError(name + ": the selection is empty");
      selection = text;
    };
    return command->add_option_function<std::string>(name, take, description)
        ->type_name("SELECTION");
  }

  /// CLI11's own range lets NaN through.
  template <class Target>
  static void add_number(CLI::App* command, const std::string& name, Target& target, double low,
                         double high, const std::string& description) {
    command->add_option_function<double>(
        name,
        [=, &target](double value) {
          if (!(value >= low && value <= high))
            throw InputError(fmt::format("{} takes a number from {:g} to {:g}, not {:g}", name, low,
                                         high, value));
          target = value;
        },
        description);
  }

  void add_output(CLI::App* command, const std::string& description) {
    command->add_option("-o,--output", options_.output, description)->type_name("FILE");
    command->add_flag("--overwrite", options_.overwrite,
                      "Replace a file that is not an earlier output");
  }

  static void add_reference(CLI::App* command, FitChoice& choice) {
    command
        ->add_option("--reference", choice.reference,
                     "Take the reference from this run, checkpoint or deck")
        ->type_name("PATH");
    command
        ->add_option("--reference-frame", choice.reference_frame,
                     "The frame of the reference, counted in the whole file")
        ->type_name("N");
  }

  /// Returns the option --fit.
  static CLI::Option* add_fit(CLI::App* command, FitChoice& choice, const std::string& description,
                              bool optional) {
    CLI::Option* fit = add_selection(command, "--fit", choice.selection, description);
    add_reference(command, choice);
    CLI::Option* weighted = command->add_flag("--mass-weighted", choice.mass_weighted,
                                              "Weigh the atoms by their masses");
    if (optional) weighted->needs(fit);
    return fit;
  }

  static void add_neighbors(CLI::App* command, PropertyOptions& properties) {
    const auto take = [&properties](u32 count) {
      if (count % 2 != 0) throw InputError("--neighbors takes an even number, as they form pairs");
      properties.neighbors = count;
    };
    command
        ->add_option_function<u32>("--neighbors", take,
                                   "For the centrosymmetry. Default: 12, or 8 in a bcc crystal")
        ->check(CLI::Range(2, 64))
        ->type_name("N");
  }

  static void add_properties(CLI::App* command, PropertyOptions& properties) {
    add_neighbors(command, properties);
    command
        ->add_option("--smooth", properties.smoothing,
                     "Average each atom's stress with so many neighbours'")
        ->check(CLI::Range(0, 500))
        ->type_name("N");
    add_number(command, "--atom-volume", properties.atom_volume, 1e-9, 1e9,
               "For stresses. Default: the volume per atom inside the material");
  }

  void add_export() {
    CLI::App* command =
        add_listed("export", export_command,
                   "lockstep export melt.out --frames ::10 --unwrap --output melt.dcd");
    std::vector<std::string> names;
    std::vector<std::string> endings;
    for (const Format& format : formats()) {
      names.push_back(format.name);
      endings.push_back(format.extensions.front());
    }
    add_output(command, fmt::format("Its extension tells the format: {} or {}, or .xvg for the "
                                    "windows of alchemy. Default: NAME-export{}",
                                    fmt::join(endings.begin(), endings.end() - 1, ", "),
                                    endings.back(), endings.front()));
    command->add_option("--format", options_.format, "For any other name")
        ->check(CLI::IsMember(names));
    ExportChoice& choice = options_.exporting;
    CLI::Option* unwrap =
        command->add_flag("--unwrap", choice.unwrap, "Follow atoms out of the box");
    command->add_flag("--whole", choice.whole, "Keep each molecule in one piece");
    add_selection(command, "--center", choice.center,
                  "Put these atoms in the middle of the box, with whole molecules around them")
        ->excludes(unwrap);
    add_fit(command, choice.fit, "Centre these atoms, and superpose them on the first frame", true)
        ->excludes(unwrap);
    command
        ->add_option_function<int>(
            "--decimals", [&](int decimals) { choice.decimals = decimals; },
            "Of the positions in nm, for .xtc and .gro. Default: 3")
        ->check(CLI::Range(1, 6))
        ->type_name("N");
    std::vector<std::string> derived(property_names.begin(), property_names.end());
    std::erase_if(derived,
                  [](const auto& name) { return !is_derived(property_named(name).value()); });
    add_list(command, "--fields", options_.fields, "Add these properties of each atom")
        ->check(CLI::IsMember(derived));
    add_properties(command, options_.settings.properties);
  }

  void add_fps(CLI::App* command) {
    add_number(command, "--fps", options_.scene.fps, 0.01, 240, "Frames per second. Default: 15");
  }

  void add_scene(CLI::App* command) {
    SceneOptions& scene = options_.scene;
    command->add_option("--style", scene.style, "Default: spheres")
        ->check(CLI::IsMember({"spheres", "sticks", "ribbon", "tube"}));
    add_selection(command, "--sticks", scene.sticks,
                  "Beside a ribbon or a tube, draw these atoms as well as the ligands");
    add_selection(command, "--focus", scene.focus, "Point the camera at these atoms");
    add_fit(command, scene.fit, "Superpose these atoms on the first frame", true);
    command->add_option("--color", scene.color, "Default: species, or chain for a ribbon or a tube")
        ->check(
            CLI::IsMember(std::vector<std::string>(property_names.begin(), property_names.end())));
    command->add_option("--range", scene.range, "The values at the ends of the colour scale")
        ->type_name("LOW:HIGH");
    add_list(command, "--hide", scene.hide,
             "Hide atoms of a class or by a value: fcc,surface or 'energy<-3.4'");
    add_list(command, "--show", scene.show, "Show only atoms that meet one of such conditions");
    add_properties(command, scene.properties);
    command->add_flag("--no-box", scene.no_box, "Leave out the edges of the box");
    command->add_option("--size", scene.size, "In pixels")->type_name("WxH");
    command
        ->add_option("--camera", scene.camera,
                     "From x, y, z, -x, -y or -z, or AZIMUTH,ELEVATION[,ZOOM]. Default: 30,20")
        ->type_name("VIEW");
    command->add_flag("--perspective", scene.perspective, "In place of a parallel projection");
    command
        ->add_option("--clip", scene.clip, "Hide atoms beyond a plane: z=0.5, -x=0.3 or 1,1,0=0.5")
        ->type_name("PLANE");
    command->add_flag("--center", scene.center, "Keep the centre of mass in the middle of the box");
    add_number(command, "--radius", scene.radius, 0.01, 100,
               "Scale the spheres, sticks and ribbons by this");
    command->add_option("--background", scene.background, "Default: white")
        ->check(CLI::IsMember({"white", "black"}));
  }

  template <class Source>
  CLI::App* add_analysis(const std::string& kind, Result (*compute)(const Source&, const Settings&),
                         const std::string& description, const std::string& example) {
    constexpr bool with_atoms = std::is_same_v<Source, Trajectory>;
    const Analysis analysis = [compute](const Input& input, const Settings& settings) {
      if constexpr (with_atoms) {
        return compute(*open_trajectory(input), settings);
      } else {
        return compute(read_thermo_table(input), settings);
      }
    };
    CLI::App* command = add_kind(kind, analysis, description, example);
    add_input(command, with_atoms);
    return command;
  }

  CLI::App* add_run_set_analysis(const std::string& kind,
                                 Result (*compute)(const std::vector<RecordedRun>&,
                                                   const Settings&),
                                 const std::string& description, const std::string& example) {
    CLI::App* command = add_kind(
        kind,
        [compute](const Input& input, const Settings& settings) {
          return compute(read_run_set(input, settings.runs), settings);
        },
        description, example);
    add_input(command, false);
    command->get_option("path")->description("The folder of a sweep, or of one run");
    command->remove_option(command->get_option("--units"));
    command->add_option("--runs", options_.settings.runs, "Of a sweep: START:STOP:STEP, from 0")
        ->type_name("RANGE");
    command->add_flag("--all-rows", options_.settings.all_rows,
                      "Do not leave out the equilibration, or rows that are close");
    return command;
  }

  CLI::App* add_kind(const std::string& kind, const Analysis& analysis,
                     const std::string& description, const std::string& example) {
    CLI::App* command =
        add(
            kind,
            [=](const CompanionOptions& options, Json& document) {
              analyze_command(kind, analysis, options, document);
            },
            description, fmt::format("lockstep analyze {} melt.out {}", kind, example), analyze_)
            ->allow_extras(false);
    add_output(command, fmt::format("The table. Default: NAME-{}.csv", kind));
    command
        ->add_option("--plot", options_.plot,
                     "A .png, .svg or .pdf. Default: the table's name with .png")
        ->type_name("FILE");
    return command;
  }

  void add_molecular_analyses() {
    Settings& settings = options_.settings;
    const auto add_superposition = [&](CLI::App* command) {
      CLI::Option* fit = add_fit(command, settings.superposition,
                                 "The atoms to superpose. Default: those measured", false);
      command->add_flag("--no-fit", settings.no_fit, "Do not superpose the frames")->excludes(fit);
      return command;
    };
    add_superposition(add_analysis("rmsd", root_mean_square_deviation,
                                   "The deviation from a reference structure over time",
                                   "--select backbone"));
    add_superposition(add_analysis("rmsf", root_mean_square_fluctuation,
                                   "Each atom's fluctuation about its mean position",
                                   "--select 'protein and name CA'"))
        ->add_flag("--per-residue", settings.per_residue, "Give a row for each residue");
    add_analysis("gyration", radius_of_gyration, "The radius of gyration over time",
                 "--select protein")
        ->add_flag("--per-molecule", settings.per_molecule,
                   "Measure each molecule apart, and give the root mean square");

    CLI::App* bonds =
        add_analysis("hbonds", hydrogen_bonds, "The number of hydrogen bonds over time",
                     "--select protein --with 'resname LIG' --pairs pairs.csv");
    HydrogenBondCriteria& criteria = settings.hydrogen_bonds;
    add_selection(bonds, "--with", criteria.with,
                  "Count the bonds between the selected atoms and these");
    add_selection(bonds, "--donors", criteria.donors, "Default: element N O");
    add_selection(bonds, "--hydrogens", criteria.hydrogens, "Default: element H");
    add_selection(bonds, "--acceptors", criteria.acceptors, "Default: element N O");
    add_number(bonds, "--distance", criteria.distance, 0.1, 100,
               "The longest from donor to acceptor. Default: 3");
    add_number(bonds, "--angle", criteria.angle, 0, 180,
               "The least at the hydrogen, in degrees. Default: 150");
    bonds->add_option("--pairs", settings.list, "Also list each bond with its occupancy")
        ->type_name("FILE");
  }

  void add_analyses() {
    Settings& settings = options_.settings;
    analyze_ = app_.add_subcommand("analyze", description_of("analyze"))
                   ->footer("Example: lockstep analyze rdf melt.out --frames 10:");
    analyze_->require_subcommand(0, 1)->allow_extras()->callback([this] {
      if (analyze_->get_subcommands().empty() || !analyze_->remaining().empty())
        throw InputError(analyze_->help("lockstep") +
                         "Name one of these analyses first, and then the path.");
    });
    const auto add_bins = [&](CLI::App* command, const char* description) {
      command
          ->add_option_function<u32>(
              "--bins", [&](u32 bins) { settings.bins = bins; }, description)
          ->check(CLI::Range(1, 20000))
          ->type_name("N");
    };
    const auto add_lag = [&](CLI::App* command) {
      add_number(command, "--max-lag", settings.max_lag, 1e-12, 1e18,
                 "The longest time to correlate over");
    };
    const auto add_series = [&](CLI::App* command) {
      add_lag(command);
      command->add_flag("--keep-drift", settings.keep_drift,
                        "Count the motion of the centre of mass as diffusion");
      add_number(command, "--memory", settings.megabytes, 1e-3, 1e9,
                 "Megabytes for the atoms' series. Default: 1000");
    };

    CLI::App* rdf = add_analysis("rdf", radial_distribution,
                                 "Radial distribution functions and coordination numbers",
                                 "--frames 10: --r-max 4");
    add_number(rdf, "--r-max", settings.r_max, 1e-3, 1e7,
               "Default: four times the first shell's distance");
    add_bins(rdf, "Default: 200");

    CLI::App* sq =
        add_analysis("sq", structure_factor, "The static structure factor", "--q-max 15");
    add_number(sq, "--q-max", settings.q_max, 1e-7, 1e4,
               "Default: about three times the main peak's");
    add_number(sq, "--r-max", settings.r_max, 1e-3, 1e7,
               "The range of the g(r) that gives high q in a large box");
    add_bins(sq, "Default: 200");
    sq->add_flag("--exact", settings.exact,
                 "Sum over every wave vector, in a time that goes with the square of the atoms");

    CLI::App* msd =
        add_analysis("msd", mean_square_displacement,
                     "Mean square displacement and the diffusion coefficient", "--time 10:");
    msd->add_option("--fit", settings.fit, "The lags to fit. Default: the first that are diffusive")
        ->type_name("FROM:TO");
    add_series(msd);
    add_series(add_analysis("vacf", velocity_autocorrelation,
                            "Velocity autocorrelation and its spectrum", "--max-lag 2"));

    CLI::App* slabs = add_analysis(
        "profile", profile, "Density, temperature and flow along an axis", "--axis x --center");
    slabs->add_option("--axis", settings.axis, "Default: z")->check(CLI::IsMember({"x", "y", "z"}));
    slabs->add_flag("--center", settings.center, "Keep the centre of mass in the middle");
    add_bins(slabs, "Default: up to 100");

    add_analysis("structure", structure_fractions,
                 "Fractions of atoms in fcc, hcp, bcc and diamond crystals", "--frames ::5");
    CLI::App* symmetry =
        add_analysis("centrosymmetry", centrosymmetry_distribution,
                     "The distribution of the centrosymmetry parameter", "--frame -1");
    add_neighbors(symmetry, settings.properties);
    add_bins(symmetry, "Default: 200");
    CLI::App* defects =
        add_analysis("defects", point_defects, "Vacancies and interstitials, by Wigner-Seitz cells",
                     "--list defects.csv");
    add_reference(defects, settings.superposition);
    defects->add_option("--list", settings.list, "Also list each defect with its position")
        ->type_name("FILE");
    add_molecular_analyses();
    add_lag(add_analysis("viscosity", viscosity, "Shear viscosity by Green and Kubo",
                         "--stage measure"));
    CLI::App* thermal = add_kind("conductivity", conductivity,
                                 "Thermal conductivity, from the heat flux or between two baths",
                                 "--stage measure");
    add_input(thermal, false);
    add_lag(thermal);
    add_bins(thermal, "Slabs of the profile between two baths");
    add_run_set_analysis("elastic", elastic_constants, "Elastic constants and moduli", "--json");
    add_run_set_analysis("barrier", barrier, "The energy along a nudged elastic band", "--json");

    CLI::App* curves = add_analysis("plot", column_curves, "Columns of thermo.csv against another",
                                    "--columns stress_xx --against strain_x");
    add_list(curves, "-y,--columns", settings.columns,
             "The columns to plot. stress_xx is -pxx in GPa")
        ->required();
    curves->add_option("-x,--against", settings.against, "Default: time")->type_name("COLUMN");

    CLI::App* thermo =
        add_analysis("thermo", thermo_statistics, "Means with errors, equilibration and drift",
                     "--columns pressure");
    add_list(thermo, "--columns", settings.columns, "Default: all");
    thermo->add_flag("--all-rows", settings.all_rows,
                     "Do not leave out each stage's equilibration");

    add_number(add_run_set_analysis(
                   "free-energy", free_energy,
                   "The free energy of alchemy by MBAR, BAR and TI, or that of a solid", "--json"),
               "--known", settings.known, -1e12, 1e12,
               "For reversible scaling: the free energy per atom at the thermostat's temperature");
    CLI::App* pmf = add_run_set_analysis(
        "pmf", potential_of_mean_force,
        "The free energy along variables, from umbrellas or metadynamics", "--output F.csv");
    add_list(pmf, "--variables", settings.variables, "Up to three. Default: those that are biased");
    add_bins(pmf, "Along each variable. Default: 72 for one, and the grid of metadynamics");

    CLI::App* sweep = add_kind(
        "sweep",
        [](const Input& input, const Settings& chosen) {
          return sweep_curves(read_sweep_results(input), chosen);
        },
        "A sweep's means against one of its parameters", "--against density --columns pressure");
    sweep->add_option("path", options_.input.path, "A sweep's folder, or its sweep.csv")
        ->required()
        ->type_name("PATH");
    sweep
        ->add_option("--against", settings.against,
                     "The end of a swept path. Default: that with most values")
        ->type_name("KEY");
    add_list(sweep, "--columns", settings.columns, "Default: potential,pressure");
  }

  CLI::App* analyze_ = nullptr;
};

}  // namespace
}  // namespace lockstep

// NOLINTNEXTLINE(bugprone-exception-escape): only if the error cannot be printed
int main(int count, char** words) {
  if (!lockstep::environment("OMP_NUM_THREADS"))
    omp_set_num_threads(static_cast<int>(lockstep::job_cores(omp_get_num_procs())));
  lockstep::PartialFile::remove_on_stop_signals();
  return lockstep::CompanionCommands().run(count, words);
}
