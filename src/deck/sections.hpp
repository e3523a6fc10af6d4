// The readers of a validated deck's sections. They check what the schema cannot: how keys fit
// together. Those that take a deck they can change write their defaults into it.
#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "formats/topology/provenance.hpp"
#include "formats/topology/typed_terms.hpp"
#include "model/model.hpp"
#include "model/state_b.hpp"
#include "schema/node.hpp"
#include "schema/values.hpp"

namespace lockstep {

struct SystemContext {
  std::filesystem::path folder;  ///< The deck's.
  UnitSystem units;
  u64 seed = 0;
  /// Is told how many atoms there will be, and how many per volume, before they take any memory.
  std::function<void(double atoms, double density, double topology_bytes)> admit;
  std::map<std::string, double> masses;  ///< By species, from the potential files.
  const Node* deck = nullptr;            ///< For its forces and its constraints.
  bool of_part =
      false;  ///< True while a part is read, which need not have all species of `masses`.
};

/// A topology before the deck has had its say.
struct TopologyDraft {
  Topology topology;
  std::optional<TypedCoefficients> typed;  ///< If its terms have types and no values yet.
  bool rigid_water = false;                ///< Which has no terms to be otherwise.
  Provenance provenance;
  StateB state_b;
};

struct StartingSystem {
  System system;  ///< Its velocities are not drawn yet.
  /// Of the state, if that is from an earlier run.
  std::optional<u64> earlier_hash;
  TopologyDraft draft;  ///< Until `read_system` has finished it.
  std::vector<u32>
      part_of;  ///< This has each atom's index in system.parts, before any `replicate`.

  /// Wrapped into the box as it was given.
  Vec3 place_of(const Atom& atom) const;
};

/// Throws InputError.
StartingSystem read_system(Node& section, const SystemContext& context, Problems& problems);

/// Whether `system` names a trajectory or a checkpoint.
bool is_stored_structure(const Node& system);

/// As far as the deck alone tells.
std::vector<Stage> read_stages(const Node& deck, Problems& problems);

/// Sets the model's output, and its stages' periods. Some stages add columns by themselves, but a
/// resumed run gets its `earlier_columns` instead. Throws InputError.
void read_output(Node& deck, Model& model,
                 const std::optional<std::vector<std::string>>& earlier_columns,
                 Problems& problems);
/// Returns those columns that stages may have added, or nothing if the deck has no thermo output.
std::optional<std::vector<std::string>> kept_columns(Node& deck);

/// One of the outputs, or null if it is turned off. `true` becomes the defaults.
Node* enabled_output(Node& section, const std::string& name);

}  // namespace lockstep
