// The readers of a validated deck's sections. They check what the schema cannot: how keys fit
// together. Those that take a deck they can change write their defaults into it.
#pragma once

#include <filesystem>

#include "io/deck/node.hpp"
#include "model/model.hpp"

namespace lockstep {

/// Without drawing velocities. Throws InputError.
System read_system(Node& section, const std::filesystem::path& folder, const UnitSystem& units,
                   u64 seed, Problems& problems);

ForceField read_forces(const Node& deck, const System& system, Problems& problems);

std::vector<Stage> read_stages(const Node& section, Problems& problems);

Output read_output(Node& section, u64 steps, std::size_t atoms);

/// A list of three whole numbers.
std::array<u32, 3> counts_of(const Node& list);

/// The index of a species that the deck names. Throws LocatedError if the system has none such.
u32 species_index(const std::vector<std::string>& species, std::string_view name,
                  const Location& where);

}  // namespace lockstep
