#include "io/deck/protocol_schema.hpp"

#include "io/deck/rules.hpp"
#include "model/stage.hpp"

namespace lockstep {
namespace {

using namespace rules;

Rule signed_number(Dimension dimension, double most) { return positive(dimension, -most, most); }
Rule temperature() { return or_zero(positive(Dimension::temperature, 1e-15)); }
Rule tau() { return positive(Dimension::time, 1e-9, 1e15); }
Rule axis() { return choice({"x", "y", "z"}); }
Rule one_or_many(const Rule& item, double most) { return either(item, list(item, 1, most)); }

Rule thermostat() {
  return table({{"type", choice({"langevin", "bussi", "nose-hoover"}), required},
                {"temperature", ramped(temperature()), required},
                {"tau", tau(), required},
                {"group", text()}});
}

/// A number, a ramp, or either of those for each set of axes.
Rule pressure() {
  const Rule number = signed_number(Dimension::pressure, 1e12);
  std::vector<Key> keys;
  for (const char* axes : {"x", "y", "z", "xy", "xz", "yz", "xyz"})
    keys.push_back({axes, ramped(number)});
  keys.insert(keys.end(), {{"from", number}, {"to", number}});
  return either(number, table(keys));
}

Rule coupling() { return choice({"isotropic", "semi-isotropic", "anisotropic", "triclinic"}); }

Rule barostat() {
  return table({{"type", choice({"c-rescale"}), required},
                {"pressure", pressure(), required},
                {"coupling", coupling()},
                {"tau", tau(), required},
                {"modulus", positive(Dimension::pressure, 1e-12, 1e12)},
                {"compressibility", positive(Dimension::compressibility, 1e-12, 1e12)},
                {"every", integer(1, 1e6)},
                {"temperature", ramped(temperature())}});
}

Rule minimize() {
  return table({{"force_tolerance", or_zero(positive(Dimension::force, 1e-15)), "1e-3"},
                {"max_steps", integer(0, 1e9), "10000"},
                {"pressure", pressure()},
                {"coupling", coupling()},
                {"pressure_tolerance", or_zero(positive(Dimension::pressure, 1e-15))}});
}

Rule deform() {
  std::vector<Key> keys;
  keys.reserve(upper_names.size());
  for (const char* element : upper_names) {
    keys.push_back({element, table({{"strain_rate", signed_number(Dimension::rate, 1e9)},
                                    {"strain", signed_number(Dimension::none, 1e3)}})});
  }
  keys.push_back({"density", positive(Dimension::density, 1e-18)});
  return table(keys);
}

}  // namespace

Rule velocities_rule() { return table({{"temperature", temperature(), required}}); }

Rule stage_rule() {
  const Key group = {"group", text(), required};
  const Key axes = {"axes", list(axis(), 1, 3)};
  Rule freeze = either(text(), table({group, axes}));
  freeze.parts.push_back(list(freeze, 1, most_guides));
  const auto guides = [&](std::vector<Key> keys) {
    keys.insert(keys.begin(), group);
    return one_or_many(table(keys), most_guides);
  };
  return table(
      {{"name", text()},
       {"steps", integer(0, most_steps)},
       {"time", or_zero(positive(Dimension::time, 1e-9, 1e18))},
       {"timestep", positive(Dimension::time, 1e-9, 1e6)},
       {"velocities", velocities_rule()},
       {"thermostat", one_or_many(thermostat(), most_thermostats)},
       {"barostat", barostat()},
       {"deform", deform()},
       {"minimize", minimize()},
       {"freeze", freeze},
       {"move",
        guides({{"velocity", triple(signed_number(Dimension::velocity, 1e9)), required}, axes})},
       {"pull", guides({{"force", triple(signed_number(Dimension::force, 1e4)), required}})},
       {"restrain", guides({{"k", positive(Dimension::stiffness), required}, axes})},
       {"output", output_rule(true)}});
}

Rule wall_rule() {
  const auto wall = [](Words types, const std::vector<Key>& own) {
    const Rule place = signed_number(Dimension::length, 1e8);
    std::vector<Key> keys = {{"type", choice(std::move(types)), required},
                             {"axis", axis(), required},
                             {"low", place},
                             {"high", place},
                             {"group", text()}};
    keys.insert(keys.end(), own.begin(), own.end());
    return table(keys);
  };
  const Key cutoff = {"cutoff", positive(Dimension::length, 1e-2, 1e4), required};
  return typed(
      {wall({"lj93", "lj126"}, {{"epsilon", positive(Dimension::energy, 1e-6, 1e6), required},
                                {"sigma", positive(Dimension::length, 1e-2, 1e2), required},
                                cutoff}),
       wall({"harmonic"},
            {{"epsilon", positive(Dimension::stiffness, 1e-6, 1e6), required}, cutoff}),
       wall({"reflect"}, {})});
}

Rule output_rule(bool of_stage) {
  const auto unless_stage = [&](const char* fallback) { return of_stage ? "" : fallback; };
  const Rule period = {.type = Type::period};
  const Rule every = either(
      period, table({{"log", positive(Dimension::none, 1.01, 1e6), required}, {"repeat", period}}));
  const Rule fields =
      list(choice({"position", "image", "velocity", "force", "energy", "stress"}), 0, 16);
  std::vector<Key> keys = {
      {"thermo",
       either(table({{"every", every}, {"columns", list(text(), 0, 256), unless_stage("[]")}}),
              boolean()),
       unless_stage("{}")},
      {"trajectory",
       either(table({{"every", every},
                     {"fields", fields, unless_stage("[position]")},
                     {"group", text()}}),
              boolean()),
       unless_stage("{}")}};
  if (!of_stage) {
    keys.push_back(
        {"checkpoint",
         either(table({{"every", period}, {"minutes", positive(Dimension::none, 1e-6, 1e6)}}),
                boolean()),
         "{}"});
  }
  return table(keys);
}

}  // namespace lockstep
