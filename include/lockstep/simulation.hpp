// Lockstep as a library. It has the bits of `lockstep run`, and throws the errors of errors.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/errors.hpp"
#include "lockstep/external.hpp"

#pragma GCC visibility push(default)

namespace lockstep {

/// A deck that is in no file. Its paths are relative to the current folder.
struct DeckText {
  std::string yaml;
};

/// Most are the options of `lockstep run`.
struct SimulationOptions {
  std::string backend = "auto";
  std::optional<int> device;
  int threads = 0;                     ///< Zero is all.
  std::vector<std::string> overrides;  ///< Each is as for --set.
  std::filesystem::path output;        ///< The run's folder. Without one, nothing is written.
  bool resume = false;
  bool overwrite = false;
  /// Gets each warning. Default: they go to standard error.
  std::function<void(const std::string&)> warn;
  /// For the entries of type `external`, by the names that their key `calculator` gives.
  std::map<std::string, Calculator> calculators;
};

/// A deck on a device. Numbers are in the deck's units, and atoms in the order of the input.
/// It is for one thread at a time. With a folder, it saves before the process ends on a stop signal
/// that the program neither handles nor ignores.
class Simulation {
 public:
  using Vector = std::array<double, 3>;
  using Vectors = std::vector<Vector>;
  /// Is asked every few tens of milliseconds whether to go on. It must leave the simulation alone.
  using KeepGoing = std::function<bool()>;

  /// The first stage has then begun, unless it takes no steps.
  explicit Simulation(const std::filesystem::path& deck, const SimulationOptions& options = {});
  explicit Simulation(const DeckText& deck, const SimulationOptions& options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  /// Saves. A failure is then only a warning.
  ~Simulation();

  /// Goes on through the stages, and past the deck's end in the last one. Returns whether it was
  /// not stopped. After an InstabilityError it is at the last good step.
  bool step(std::uint64_t steps, const KeepGoing& keep_going = {});
  /// Likewise, up to the deck's end.
  bool run(const KeepGoing& keep_going = {});
  /// Writes the checkpoint and the summary, if there is a folder.
  void save();

  std::uint64_t current_step() const;
  double time() const;
  std::string stage() const;
  std::string state_hash() const;
  /// The numbers of a row of thermo.csv, the pressure tensor, `virial`, `tail` and `density`.
  std::map<std::string, double> thermo() const;

  /// Not wrapped into the box.
  Vectors positions() const;
  Vectors velocities() const;
  Vectors forces() const;
  /// a, b and c.
  Vectors box() const;

  // A value that is set as it was read keeps its bits. Constraints and held groups stay in force.
  void set_positions(const Vectors& positions);
  void set_velocities(const Vectors& velocities);
  /// For the next step only: the difference acts as a kick of one timestep.
  void set_forces(const Vectors& forces);
  /// Atoms keep their fractional coordinates.
  void set_box(const Vectors& box);

  std::vector<std::string> species() const;  ///< Of each atom.
  std::vector<double> masses() const;
  std::string units() const;
  std::string backend() const;
  std::string device() const;

 private:
  class __attribute__((visibility("hidden"))) State;

  std::unique_ptr<State> state_;
};

/// The longest of a deck's cutoffs. Its box may be too small for it.
double cutoff_of(const DeckText& deck);

std::string library_version();

}  // namespace lockstep

#pragma GCC visibility pop
