// The keys of a stage, and the groups and walls that it works with. All throw InputError.
#pragma once

#include <span>

#include "deck/deck.hpp"
#include "deck/sections.hpp"
#include "model/freedom.hpp"
#include "schema/rule.hpp"

namespace lockstep {

/// The items of a key that holds one or a list of them, or is absent.
std::span<const Node> items_of(const Node& map, std::string_view key);

/// Returns the bits of the key `axes`, or all if there is none.
u32 axes_of(const Node& node);

/// A number, or a ramp.
Setpoint setpoint_of(const Node& node);

/// "all", then the deck's groups in alphabetical order.
std::vector<std::string> group_names(const Node& deck);
/// Group 0 if `name` is null.
u32 group_index(const std::vector<std::string>& names, const Node* name);

/// Finds the atom that an id of the deck names.
u32 atom_with_id(const System& system, const Node& id);
/// The bits of each atom's groups, or nothing if the deck has none.
std::vector<u32> read_groups(const Node& deck, const StartingSystem& start);

/// Unless the run `resumes`, the atoms must be on the walls' inner sides.
std::vector<Wall> read_walls(const Node& deck, const System& system, bool resumes);

void read_thermostats(Stage& stage, const Node& node, const std::vector<std::string>& groups);
void check_thermostats(const Stage& stage, const Node& node, const Model& model,
                       const Freedom& freedom);
void read_group_actions(Stage& stage, const Node& node, const std::vector<std::string>& groups);
void read_drift_removal(Stage& stage, const Node& node, const std::vector<std::string>& groups);
void read_barostat(Stage& stage, const Node& node);
void read_minimization(Stage& stage, const Node& node);
void read_deformation(Stage& stage, const Node& node);

Rule indenter_rule();
/// It takes what the deck leaves out from the last of the `earlier` stages that has one.
void read_indenter(Stage& stage, const Node& node, std::span<const Stage> earlier);
void check_indenter(const Indenter& indenter, const Stage& stage, const Node& node,
                    const System& system);

Rule swap_rule();
Swaps read_swaps(const Stage& stage, const Node& node, const Model& model);

Rule adaptive_timestep_rule();
AdaptiveTimestep read_adaptive_timestep(const Stage& stage, const Node& stage_node);

/// Checks a stage against the system, and leaves open axes out of a pressure that names none.
void fit_stage(Stage& stage, const Node& node, const Model& model, const Freedom& freedom);

/// For what acts along x, y or z.
void require_unturned(const Box& box, const Location& where);

/// Makes the model a replica, with a seed of its own. Throws InputError.
void read_exchange(const Ladder& ladder, Model& model, Problems& problems);
/// Ties the model to the other walkers of its metadynamics, or images of its band. Throws
/// InputError.
void join_walkers(ReplicaIndex walker, Model& model, const Location& where);
constexpr std::string_view replica_index_title = "# In its sweep, this run is rung ";
/// For the deck as run. Throws InputError if the earlier deck has another.
std::string exchange_comment(const DeckContext& context, const Location& where);

}  // namespace lockstep
