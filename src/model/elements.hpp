#pragma once

#include <optional>
#include <string_view>

namespace lockstep {

/// The standard atomic weight of the element with exactly this symbol, in g/mol.
std::optional<double> element_mass(std::string_view symbol);

std::optional<std::string_view> element_symbol(long atomic_number);
std::optional<long> atomic_number(std::string_view symbol);

}  // namespace lockstep
