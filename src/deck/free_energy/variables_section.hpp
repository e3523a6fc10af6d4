// The key `variables`.
#pragma once

#include "deck/sections.hpp"
#include "forces/bias/variable.hpp"
#include "schema/rule.hpp"

namespace lockstep {

Rule variables_rule();

/// They have only their names and their kinds, which is enough to read their biases.
std::vector<CollectiveVariable> variables_without_atoms(const Node& section);

/// Gives the system what the variables need of it: whole groups and the references of RMSDs, unless
/// it `resumes` and has them. It makes the deck's paths absolute. Throws InputError.
std::vector<CollectiveVariable> read_variables(Node& section, Model& model,
                                               const std::filesystem::path& folder, bool resumes,
                                               Problems& problems);

/// The names, in lower case, of the dihedrals among the variables of a run's recorded deck.
std::vector<std::string> dihedral_names(const std::filesystem::path& deck);

}  // namespace lockstep
