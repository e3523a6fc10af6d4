#include <fmt/format.h>

#include "app/commands.hpp"
#include "core/hash.hpp"
#include "core/stopwatch.hpp"
#include "engine/comparison.hpp"
#include "lockstep/errors.hpp"
#include "run/known_cases.hpp"

namespace lockstep {
namespace {

std::string label_of(const DeviceInfo& device) {
  return fmt::format("{} {} ({})", name_of(device.backend), device.index, device.name);
}

/// Gathers the results, and prints each as it comes.
class Report {
 public:
  Report(Json& document, bool quiet) : document_(document), quiet_(quiet) {
    document_ = {{"status", "failed"}, {"hashes_agree", true}, {"results", Json::array()}};
  }

  /// `fault` is empty for a device that agrees.
  void add(const std::string& name, const DeviceInfo& device, const Json& facts,
           const std::string& fault) {
    Json row = {{"case", name},
                {"backend", name_of(device.backend)},
                {"index", device.index},
                {"device", device.name},
                {"driver", device.driver},
                {"agrees", fault.empty()}};
    row.update(facts);
    document_["results"].push_back(row);
    if (!fault.empty()) {
      document_["hashes_agree"] = false;
      faults_ += fmt::format("{}: {} {}\n", name, label_of(device), fault);
    }
    if (quiet_) return;
    fmt::print("{}  {}  {:<7}  {}\n", name,
               row.value("state_hash", row.value("hash", std::string(16, '-'))),
               fault.empty() ? "agrees" : "DIFFERS", label_of(device));
    std::fflush(stdout);
  }

  void throw_if_faulty() const {
    if (!faults_.empty())
      throw MismatchError(faults_ +
                          "Do not trust a device that differs. Try another driver for it.");
  }

 private:
  Json& document_;
  bool quiet_;
  std::string faults_;
};

/// Adds the difference to the facts, and returns it in words.
std::string describe(const Difference& difference, const DeviceInfo& other, Json& facts) {
  facts["difference"] = {{"step", difference.step},
                         {"atom", difference.atom ? Json(*difference.atom + 1) : Json()},
                         {"what", difference.what},
                         {"repeatable", difference.repeatable}};
  return fmt::format(
      "differs from {} {} step {}: {}{}", label_of(other),
      difference.repeatable ? "first at" : "by", difference.step, difference.what,
      difference.repeatable ? "" : ". A second try did not show it, so the fault comes and goes");
}

void verify_deck(const Options& options, std::span<Device* const> devices, Report& report) {
  const Model model = options.read_deck().model;
  if (model.force_field.external())
    throw InputError(
        "the deck has an external model, whose bits are outside the promise. Verify it "
        "without that entry");
  if (devices.size() == 1)
    fmt::print(stderr,
               "warning: one device has nothing to be compared with. With no deck, verify checks "
               "it against known hashes\n");
  Stopwatch quiet;
  const std::vector<Verdict> verdicts =
      compare_devices(devices, model, options.stop_at, [&](u64 step) {
        if (quiet.seconds() < 10) return;
        quiet = {};
        fmt::print(stderr, "step {} of {}\n", step, std::min(options.stop_at, model.total_steps()));
      });
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const Verdict& verdict = verdicts[index];
    Json facts = {{"step", verdict.step}, {"state_hash", hexadecimal(verdict.hash)}};
    const std::string fault =
        verdict.difference ? describe(*verdict.difference, devices[0]->info(), facts) : "";
    report.add(options.deck, devices[index]->info(), facts, fault);
  }
  report.throw_if_faulty();
  if (!verdicts[0].instability.empty())
    throw InstabilityError(verdicts[0].instability + "\n  The devices agree up to there.");
}

void verify_case(const KnownCase& known, std::span<Device* const> devices, int threads,
                 Report& report) {
  const std::unique_ptr<Device> cpu = open_device({Backend::cpu, std::nullopt, threads});
  for (Device* device : devices) {
    Json facts = {{"expected", hexadecimal(known.hash)}};
    std::string fault;
    try {
      const u64 hash = known.hash_on(*device);
      facts["hash"] = hexadecimal(hash);
      if (hash != known.hash) fault = "does not give the known hash";
      if (hash != known.hash && known.hash_on(*cpu) == known.hash) {
        if (const auto difference =
                compare_devices(std::array{cpu.get(), device}, known.model(), most_steps)[1]
                    .difference)
          fault = describe(*difference, cpu->info(), facts);
      }
    } catch (const ResourceError& error) {
      facts["error"] = error.what();
      fault = fmt::format("cannot run it: {}", error.what());
    }
    report.add(known.name, device->info(), facts, fault);
  }
}

}  // namespace

void verify_command(const Options& options, Json& document) {
  if (options.deck.empty() && (!options.overrides.empty() || options.stop_at != most_steps))
    throw InputError("--set and --stop-at need a deck");
  // The CPU comes first, since the others are compared with the first.
  std::vector<DeviceRequest> requests = options.listed_devices();
  std::stable_partition(requests.begin(), requests.end(), [](const DeviceRequest& request) {
    return request.backend == Backend::cpu;
  });
  std::vector<std::unique_ptr<Device>> owned;
  std::vector<Device*> devices(requests.size());
  std::ranges::transform(requests, devices.begin(), [&](const DeviceRequest& request) {
    return owned.emplace_back(open_device(request)).get();
  });

  Report report(document, options.json);
  if (options.deck.empty()) {
    for (const KnownCase& known : known_cases())
      verify_case(known, devices, options.threads, report);
    report.throw_if_faulty();
  } else {
    verify_deck(options, devices, report);
  }
  document["status"] = "verified";
  if (!options.json)
    fmt::print("{}\n", options.deck.empty() ? "Every device gives the known hashes."
                       : devices.size() > 1 ? "The devices agree."
                                            : "Nothing was compared.");
}

}  // namespace lockstep
