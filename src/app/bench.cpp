#include <fmt/ranges.h>

#include <cmath>

#include "app/bench_cases.hpp"
#include "app/commands.hpp"
#include "app/companion.hpp"
#include "app/console.hpp"
#include "cli/output_path.hpp"
#include "cli/terminal.hpp"
#include "core/hash.hpp"
#include "core/stopwatch.hpp"
#include "engine/benchmark.hpp"
#include "forces/alchemy/alchemy_potential.hpp"
#include "formats/problems.hpp"
#include "lockstep/errors.hpp"
#include "model/stage_start.hpp"
#include "run/known_cases.hpp"
#include "run/summary.hpp"

namespace lockstep {
namespace {

Deck read_case(const Options& options, const std::vector<std::string>& overrides, u32 window = 0) {
  const std::string& name = options.deck;
  if (!bench_cases().contains(name) && !std::filesystem::exists(name)) {
    std::vector<std::string> names;
    for (const auto& one : bench_cases()) names.push_back(one.first);
    throw InputError(fmt::format("'{}' is neither a deck nor a case. The cases are: {}", name,
                                 fmt::join(names, ", ")));
  }
  const bool known = bench_cases().contains(name);
  if (known && options.files.empty() && bench_cases().at(name).find("file:") != std::string::npos) {
    throw InputError(fmt::format(
        "the case {} needs files that do not come with Lockstep. Name their folder with "
        "--files. Its deck is:\n{}",
        name, bench_cases().at(name)));
  }
  const DeckContext context = {.window = window};
  Deck deck = known ? parse_deck(bench_cases().at(name),
                                 std::filesystem::path(options.files) / name, overrides, context)
                    : read_deck(name, overrides, context);
  Model& model = deck.model;
  if (model.stages.empty()) throw LocatedError({name, 1, 1}, "the deck has no stage to time");
  const Stage& stage = model.stages.front();
  if (stage.instant())
    throw LocatedError({name, 1, 1},
                       "the first stage is the one that is timed, and it takes no steps");
  if (stage.adapts() || stage.swaps)
    throw LocatedError(
        {name, 1, 1},
        "a stage with 'adapt_timestep' or 'swap' has no one speed. Time it with 'lockstep run'");
  begin_stage(model.system, model, stage);
  return deck;
}

/// Adds the overrides that give a deck about this many atoms.
Options resized(Options options, double atoms) {
  const Deck deck = read_case(options, options.overrides);
  const double factor = std::cbrt(atoms / static_cast<double>(deck.model.system.atoms.size()));
  for (const auto& [key, counts] : deck.size_keys) {
    std::vector<long> scaled;
    for (const u32 count : counts)
      scaled.push_back(std::max(std::lround(factor * count), count > 0 ? 1L : 0L));
    options.overrides.push_back(fmt::format("{}=[{}]", key, fmt::join(scaled, ", ")));
  }
  return options;
}

/// A deck that names a later window is that alone.
u32 windows_to_time(const Model& model) {
  const auto* alchemy = model.force_field.find<AlchemyPotential>();
  return alchemy != nullptr && alchemy->window == 0 ? static_cast<u32>(alchemy->windows.size()) : 1;
}

Json time_on(const DeviceRequest& request, const std::vector<const Model*>& models,
             const Options& options, double reading_seconds) {
  const Stopwatch opening;
  const std::unique_ptr<Device> device = open_device(request);
  const double opening_seconds = opening.seconds();
  const DeviceInfo& info = device->info();
  const Model& model = *models.front();
  const u64 atoms = model.system.atoms.size() * models.size();
  fmt::print(stderr, "Timing {} atoms: {} on {}\n", atoms, name_of(info.backend), info.name);

  const BenchmarkResult result = run_benchmark(*device, models, options.seconds, options.profile);
  const double time_per_day = result.steps_per_second * model.stages.front().timestep * 86400;
  // Reduced units have no second. Argon's tau is 2.156 ps.
  const double nanosecond =
      model.units.reduced() ? 1000 / 2.156 : model.units.convert(1, "ns", Dimension::time);
  Json row = {{"case", options.deck},
              {"atoms", model.system.atoms.size()},
              {"replicas", models.size()},
              {"backend", name_of(info.backend)},
              {"device", info.name},
              {"driver", info.driver},
              {"compute_units", info.compute_units},
              {"atom_steps_per_second", result.steps_per_second * static_cast<double>(atoms)},
              {"ns_per_day", windows_to_time(model) * time_per_day / nanosecond},
              {"portable", request.portable && info.backend == Backend::opencl},
              {"spread", result.spread},
              {"startup_seconds", reading_seconds + opening_seconds + result.startup_seconds},
              {"bytes_per_atom", result.device_bytes / atoms},
              {"state_hash", hexadecimal(result.hash)},
              {"hash_step", warm_up_steps},
              {"performance", describe(result.tuning, info.backend)},
              {"rebuild_interval", result.rebuild_interval}};
  if (options.profile) row["profile"] = profile_json(result.profile, result.profiled_steps);
  return row;
}

void print_table(const Json& rows, bool agree) {
  const Json& first = rows.front();
  const u64 replicas = first["replicas"];
  fmt::print("{}: {}{} atoms\n", first["case"].get<std::string>(),
             replicas > 1 ? fmt::format("{} replicas of ", replicas) : "",
             first["atoms"].get<u64>());
  fmt::print("  {:<7} {:>14} {:>9} {:>7} {:>7} {:>9} {:>7}  {:<16}  {}\n", "backend",
             "M atom-steps/s", "ns/day", "spread", "of best", "start-up", "B/atom", "state_hash",
             "device");
  for (const Json& row : rows) {
    fmt::print("  {:<7} {:>14.2f} {:>9.5g} {:>6.1f}% {:>6.0f}% {:>7.2f} s {:>7}  {}  {} ({}), {}\n",
               row["backend"].get<std::string>(), row["atom_steps_per_second"].get<double>() / 1e6,
               row["ns_per_day"].get<double>(), 100 * row["spread"].get<double>(),
               100 * row["ratio_to_best"].get<double>(), row["startup_seconds"].get<double>(),
               row["bytes_per_atom"].get<u64>(), row["state_hash"].get<std::string>(),
               row["device"].get<std::string>(), row["compute_units"].get<u32>(),
               row["driver"].get<std::string>());
    if (!row.contains("profile")) continue;
    fmt::print("    performance: {}, with a rebuild every {} steps\n{}",
               row["performance"].get<std::string>(), row["rebuild_interval"].get<u32>(),
               profile_text(row["profile"]));
  }
  if (rows.size() > 1)
    fmt::print("  The hashes after {} steps {}.\n", warm_up_steps, agree ? "agree" : "DIFFER");
  std::fflush(stdout);
}

void bench_one_size(const Options& options, const std::vector<DeviceRequest>& requests,
                    Json& document) {
  const Stopwatch reading;
  std::vector<Model> models;
  for (u32 replica = 0; replica < options.replicas; ++replica) {
    std::vector<std::string> overrides = options.overrides;
    if (replica > 0) overrides.push_back(fmt::format("seed={}", models.front().seed + replica));
    models.push_back(read_case(options, overrides).model);
    for (u32 window = 1, count = windows_to_time(models.back()); window < count; ++window)
      models.push_back(read_case(options, overrides, window).model);
  }
  std::vector<const Model*> pointers(models.size());
  std::ranges::transform(models, pointers.begin(), [](const Model& model) { return &model; });
  const double reading_seconds = reading.seconds();

  Json rows = Json::array();
  double best = 0;
  bool agree = true;
  for (const DeviceRequest& request : requests) {
    rows.push_back(time_on(request, pointers, options, reading_seconds));
    best = std::max(best, rows.back()["atom_steps_per_second"].get<double>());
    agree = agree && rows.back()["state_hash"] == rows.front()["state_hash"];
  }
  for (Json& row : rows) {
    row["ratio_to_best"] = row["atom_steps_per_second"].get<double>() / best;
    document["results"].push_back(row);
  }
  document["hashes_agree"] = agree && document.value("hashes_agree", true);
  if (!options.json) print_table(rows, agree);
}

/// Leaves out the devices whose last timing says that this size would keep them for many minutes,
/// but never the fastest.
void drop_slow_devices(std::vector<DeviceRequest>& requests, const Json& results, double atoms) {
  constexpr double longest_warm_up = 30;
  const std::size_t first = results.size() - requests.size();
  for (std::size_t index = requests.size(); index-- > 0;) {
    const Json& row = results[first + index];
    if (row["ratio_to_best"] == 1.0 ||
        atoms * warm_up_steps < longest_warm_up * row["atom_steps_per_second"].get<double>())
      continue;
    say(stderr, "Leaving out {} from {:.0f} atoms on, for time. --backend keeps it.\n",
        row["device"].get<std::string>(), atoms);
    requests.erase(requests.begin() + static_cast<std::ptrdiff_t>(index));
  }
}

void prepare_plot(Options& options) {
  companion_path();
  require_output(options.plot, plot_extensions, options.overwrite);
  if (options.sizes.empty()) options.sizes = {4e3, 32e3, 256e3, 1e6};
}

}  // namespace

void bench_command(const Options& given, Json& document) {
  Options options = given;
  if (options.deck.empty()) options.deck = "lj-32k";
  if (!options.plot.empty()) prepare_plot(options);
  std::vector<DeviceRequest> requests = options.listed_devices();
  // Only the fastest of the CPU's instruction sets is timed.
  if (options.backends.empty() && !options.device)
    std::erase_if(requests, [](const DeviceRequest& request) {
      return request.backend == Backend::cpu && request.index != 0;
    });
  if (options.portable &&
      std::ranges::count(requests, Backend::opencl, &DeviceRequest::backend) == 0)
    throw InputError("--portable changes only OpenCL, and no OpenCL device is being timed");
  for (DeviceRequest& request : requests) {
    request.portable = options.portable;
    require_self_test(*open_device(request));
  }
  document = {{"results", Json::array()}};
  if (options.sizes.empty()) bench_one_size(options, requests, document);
  for (const double atoms : options.sizes) {
    if (options.backends.empty() && !document["results"].empty())
      drop_slow_devices(requests, document["results"], atoms);
    bench_one_size(resized(options, atoms), requests, document);
  }
  if (!options.plot.empty()) {
    plot_benchmark(document, options.plot);
    document["plot"] = options.plot;
    if (!options.json) fmt::print("Plot: {}\n", options.plot);
  }
  if (document["hashes_agree"] == false)
    throw MismatchError("the devices gave different hashes, so one of them is faulty");
}

}  // namespace lockstep
