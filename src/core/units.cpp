#include "core/units.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "lockstep/errors.hpp"

namespace lockstep {
namespace {

// The defining constants of the SI (2019), and the thermochemical calorie.
constexpr double avogadro = 6.02214076e23;
constexpr double boltzmann_joule = 1.380649e-23;
constexpr double electronvolt_joule = 1.602176634e-19;
constexpr double kilocalorie_joule = 4184 / avogadro;
constexpr double dalton_kilogram = 1e-3 / avogadro;

constexpr std::array<UnitSystem, 3> systems = {{
    {"lj", "sigma", "tau", "epsilon", "m", "epsilon/k", "epsilon/sigma3", 1, 1, 1, 0x1p-19, 0x1p-32,
     2000},
    {"metal", "Angstrom", "ps", "eV", "g/mol", "K", "bar", boltzmann_joule / electronvolt_joule,
     dalton_kilogram * 1e4 / electronvolt_joule, electronvolt_joule * 1e30 / 1e5, 0x1p-24, 0x1p-38,
     1000},
    {"real", "Angstrom", "fs", "kcal/mol", "g/mol", "K", "atm", boltzmann_joule / kilocalorie_joule,
     dalton_kilogram * 1e10 / kilocalorie_joule, kilocalorie_joule * 1e30 / 101325, 0x1p-20,
     0x1p-34, 1000},
}};

struct Unit {
  std::string_view symbol;
  Dimension dimension;
  double size;  ///< In the unit of its dimension whose size is 1.
  bool reduced = false;
};

constexpr auto units = std::to_array<Unit>({
    {"Angstrom", Dimension::length, 1},
    {"angstrom", Dimension::length, 1},
    {"A", Dimension::length, 1},
    {"\u00c5", Dimension::length, 1},
    {"\u212b", Dimension::length, 1},
    {"nm", Dimension::length, 10},
    {"pm", Dimension::length, 0.01},
    {"fs", Dimension::time, 1},
    {"ps", Dimension::time, 1e3},
    {"ns", Dimension::time, 1e6},
    {"us", Dimension::time, 1e9},
    {"\u00b5s", Dimension::time, 1e9},
    {"\u03bcs", Dimension::time, 1e9},
    {"kJ/mol", Dimension::energy, 1},
    {"kcal/mol", Dimension::energy, 4.184},
    {"eV", Dimension::energy, electronvolt_joule* avogadro / 1e3},
    {"meV", Dimension::energy, electronvolt_joule* avogadro / 1e6},
    {"keV", Dimension::energy, electronvolt_joule* avogadro},
    {"g/mol", Dimension::mass, 1},
    {"amu", Dimension::mass, 1},
    {"Da", Dimension::mass, 1},
    {"u", Dimension::mass, 1},
    {"K", Dimension::temperature, 1},
    {"bar", Dimension::pressure, 1},
    {"atm", Dimension::pressure, 1.01325},
    {"Pa", Dimension::pressure, 1e-5},
    {"kbar", Dimension::pressure, 1e3},
    {"MPa", Dimension::pressure, 10},
    {"GPa", Dimension::pressure, 1e4},
    {"g/cm3", Dimension::density, 1},
    {"kg/m3", Dimension::density, 1e-3},
    {"/fs", Dimension::rate, 1},
    {"/ps", Dimension::rate, 1e-3},
    {"/ns", Dimension::rate, 1e-6},
    {"/s", Dimension::rate, 1e-15},
    {"A/fs", Dimension::velocity, 1},
    {"A/ps", Dimension::velocity, 1e-3},
    {"nm/ps", Dimension::velocity, 1e-2},
    {"m/s", Dimension::velocity, 1e-5},
    {"kJ/mol/nm", Dimension::force, 0.1},
    {"kcal/mol/A", Dimension::force, 4.184},
    {"eV/A", Dimension::force, electronvolt_joule* avogadro / 1e3},
    {"nN", Dimension::force, avogadro / 1e22},
    {"pN", Dimension::force, avogadro / 1e25},
    {"kJ/mol/nm2", Dimension::stiffness, 0.01},
    {"kcal/mol/A2", Dimension::stiffness, 4.184},
    {"eV/A2", Dimension::stiffness, electronvolt_joule* avogadro / 1e3},
    {"N/m", Dimension::stiffness, avogadro / 1e23},
    {"/bar", Dimension::compressibility, 1},
    {"/atm", Dimension::compressibility, 1 / 1.01325},
    {"/Pa", Dimension::compressibility, 1e5},
    {"/MPa", Dimension::compressibility, 0.1},
    {"/GPa", Dimension::compressibility, 1e-4},
    {"rad", Dimension::angle, 1},
    {"deg", Dimension::angle, std::numbers::pi / 180},
    {"kJ/mol/rad2", Dimension::angular_stiffness, 1},
    {"kcal/mol/rad2", Dimension::angular_stiffness, 4.184},
    {"eV/rad2", Dimension::angular_stiffness, electronvolt_joule* avogadro / 1e3},
    {"rad", Dimension::angle, 1, true},
    {"deg", Dimension::angle, std::numbers::pi / 180, true},
    {"/tau", Dimension::rate, 1, true},
    {"sigma", Dimension::length, 1, true},
    {"\u03c3", Dimension::length, 1, true},
    {"tau", Dimension::time, 1, true},
    {"\u03c4", Dimension::time, 1, true},
    {"epsilon", Dimension::energy, 1, true},
    {"\u03b5", Dimension::energy, 1, true},
});

std::string choices(const UnitSystem& system, Dimension dimension) {
  std::vector<std::string_view> symbols;
  for (const Unit& unit : units) {
    if (unit.dimension == dimension && unit.reduced == system.reduced())
      symbols.push_back(unit.symbol);
  }
  if (symbols.empty()) return "Give a bare number";
  return fmt::format("Give a bare number, or one of: {}", fmt::join(symbols, ", "));
}

double size_of(std::string_view symbol) {
  return std::ranges::find(units, symbol, &Unit::symbol)->size;
}

double own_size(const UnitSystem& system, Dimension dimension) {
  switch (dimension) {
    case Dimension::rate:
    case Dimension::velocity:
      return 1 / size_of(system.time);
    case Dimension::force:
    case Dimension::stiffness:
    case Dimension::angular_stiffness:
      return size_of(system.energy);
    case Dimension::angle:
      return 1;
    case Dimension::compressibility:
      return 1 / size_of(system.pressure);
    default:
      return size_of(system.symbol(dimension));
  }
}

}  // namespace

std::string_view name_of(Dimension dimension) {
  constexpr std::array names = {"a pure number",     "a length",  "a time",
                                "an energy",         "a mass",    "a temperature",
                                "a pressure",        "a density", "a rate",
                                "a velocity",        "a force",   "a stiffness",
                                "a compressibility", "an angle",  "an angular stiffness"};
  return names.at(static_cast<std::size_t>(dimension));
}

std::string_view UnitSystem::symbol(Dimension dimension) const {
  const std::array<std::string_view, 8> symbols = {"",   length,      time,     energy,
                                                   mass, temperature, pressure, "g/cm3"};
  const auto index = static_cast<std::size_t>(dimension);
  return index < symbols.size() ? symbols[index] : "";
}

double UnitSystem::convert(double value, std::string_view unit, Dimension dimension) const {
  const std::string_view written = unit.starts_with("1/") ? unit.substr(1) : unit;
  const auto* given = std::ranges::find_if(
      units, [&](const Unit& one) { return one.symbol == written && one.reduced == reduced(); });
  if (given == units.end()) given = std::ranges::find(units, written, &Unit::symbol);
  if (given == units.end()) {
    throw InputError(fmt::format("'{}' is not a known unit. {}", unit, choices(*this, dimension)));
  }
  if (given->dimension != dimension) {
    throw InputError(fmt::format("'{}' measures {}, but this is {}. {}", unit,
                                 name_of(given->dimension), name_of(dimension),
                                 choices(*this, dimension)));
  }
  if (given->reduced != reduced()) {
    throw InputError(
        fmt::format("'{}' has no meaning in {} units. {}", unit, name, choices(*this, dimension)));
  }
  const double own = own_size(*this, dimension);
  return given->size == own ? value : value * given->size / own;
}

const UnitSystem& unit_system(std::string_view name) {
  const auto* system = std::ranges::find(systems, name, &UnitSystem::name);
  if (system == systems.end()) throw InputError(fmt::format("'{}' is not a unit system", name));
  return *system;
}

}  // namespace lockstep
