#include "forces/pair/pair_entry.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "forces/pair/pair_coefficients.hpp"
#include "forces/pair/pair_keys.hpp"
#include "forces/pair/table_file.hpp"
#include "forces/pair/tabulation.hpp"

namespace lockstep {
namespace {

void check_tail(const PairPotential& entry, const Location& where) {
  if (entry.ramped()) throw LocatedError(where, "the tail correction cannot go with a ramp");
  for (const PairParameters& pair : entry.pairs.sets()) {
    if (pair.cutoff == 0 || entry.is_lennard_jones()) continue;
    const PairCurve curve = entry.curve(pair, HUGE_VAL);
    if (!(std::abs(curve(2e3 * pair.cutoff).energy) <=
          std::abs(curve(1e3 * pair.cutoff).energy) / 15))
      throw LocatedError(where, "the tail correction needs an energy that falls at least as 1/r^4");
  }
}

/// Refuses an expression that has no value somewhere, and warns of a table that is not accurate.
void check_tabulation(const Node& node, const PairPotential& entry, const UnitSystem& units,
                      Problems& problems) {
  if (!entry.style->tabulated()) return;
  const Location& where = (entry.expression ? node["energy"] : node).where;
  std::vector<PairParameters> seen;
  Tabulation worst;
  for (const double progress : {0.0, 0.5, 1.0}) {
    const PairPotential now = entry.at(progress);
    for (const PairParameters& pair : now.pairs.sets()) {
      if (pair.cutoff == 0 || std::ranges::count(seen, pair) > 0) continue;
      seen.push_back(pair);
      Tabulation table = tabulate(entry, pair, units.force_quantum);
      if (table.hole > 0)
        throw LocatedError(
            where,
            fmt::format("the energy or its slope is no finite number near r = {:.4g}", table.hole));
      if (table.worst_error > worst.worst_error) worst = std::move(table);
    }
  }
  if (worst.worst_error > 50) {
    problems.warn(
        where,
        fmt::format(
            "the potential is not smooth near r = {:.4g}, so its table is "
            "less accurate there than usual. If it jumps there, the run will not conserve energy",
            worst.worst_place));
  }
}

PairTables read_tables(Node& entry, PotentialFiles& files) {
  PairTables tables;
  Node* file = entry.find("file");
  const PotentialText* shared = file != nullptr ? &files.text_of(*file) : nullptr;
  for (Node& pair : entry.find("coefficients")->children) {
    if (pair.kind == Node::Kind::scalar) continue;
    const PotentialText* text =
        pair.find("file") != nullptr ? &files.text_of(*pair.find("file"), pair.key) : shared;
    if (text == nullptr)
      throw LocatedError(pair.where, "a table needs a 'file', here or in its entry");
    const Node* keyword = (pair.find("keyword") != nullptr ? pair : entry).find("keyword");
    const Node* check = entry.find("check_forces");
    const TableRequest request = {keyword != nullptr ? keyword->text : "",
                                  files.energy_unit(entry, *text, false),
                                  pair.find("cutoff") != nullptr || entry.find("cutoff") != nullptr,
                                  check == nullptr || check->is_true()};
    tables[&pair] = located((keyword != nullptr ? *keyword : pair).where, [&] {
      return std::make_shared<PairTable>(read_pair_table(*text, request, files.problems()));
    });
  }
  return tables;
}

class PairEntryReader final : public EntryReader {
 public:
  PairEntryReader(const PairStyle& style, Node& entry, PotentialFiles& files)
      : EntryReader(entry),
        style_(style),
        tables_(&style == &table_style ? read_tables(entry, files) : PairTables()) {}

  std::vector<CoveringEntry> read(const EntrySource& source) const override {
    auto entry = std::make_shared<PairPotential>(style_, source.system.species.size());
    if (const Node* rule = node.find("mixing"); rule != nullptr && rule->text == "geometric")
      entry->mixing = Mixing::geometric;
    if (const Node* energy = node.find("energy")) {
      try {
        entry->expression = std::make_shared<Expression>(energy->text);
      } catch (const InputError& error) {
        throw LocatedError(energy->where, error.what());
      }
    }
    std::vector<bool> covered = read_coefficients(*entry, node, source.system.species, tables_);
    if (node.find("truncation") != nullptr) read_truncation(*entry, node);
    if (entry->tail_correction) check_tail(*entry, node["tail_correction"].where);
    check_tabulation(node, *entry, source.units, source.problems);
    return {{{.potential = entry}, std::move(covered)}};
  }

  double reach() const override {
    double longest = EntryReader::reach();
    for (const Node& pair : node["coefficients"].children) {
      if (const Node* own = pair.find("cutoff")) {
        longest = std::max(longest, own->number);
      } else if (tables_.contains(&pair) && node.find("cutoff") == nullptr) {
        longest = std::max(longest, tables_.at(&pair)->force.last());
      }
    }
    return longest;
  }

  const Node& source_of_cutoff(double cutoff) const override {
    for (const Node& pair : node["coefficients"].children) {
      if (const Node* own = pair.find("cutoff"); own != nullptr && own->number == cutoff)
        return *own;
    }
    return EntryReader::source_of_cutoff(cutoff);
  }

  const Node& source_of_species() const override { return node["coefficients"]; }

 private:
  const PairStyle& style_;
  PairTables tables_;
};

}  // namespace

ForceType pair_type(const PairStyle& style) {
  std::vector<Key> keys = style.keys();
  if (!style.ends_at_zero) {
    for (const Key& key : truncation_keys(&style == &lennard_jones_style, &style != &table_style))
      keys.push_back(key);
  }
  return {entry_rule(style.type, keys), [&style](Node& entry, PotentialFiles& files) {
            return std::make_unique<PairEntryReader>(style, entry, files);
          }};
}

void read_truncation(PairPotential& entry, const Node& node) {
  static const std::map<std::string, Truncation> kinds = {
      {"none", Truncation::none},
      {"shift", Truncation::shift},
      {"force-shift", Truncation::force_shift},
      {"switch", Truncation::charmm_switch},
      {"potential-switch", Truncation::potential_switch},
      {"force-switch", Truncation::force_switch}};
  const Node& truncation = node["truncation"];
  entry.truncation = kinds.at(truncation.text);
  entry.tail_correction =
      node.find("tail_correction") != nullptr && node["tail_correction"].is_true();
  if (entry.tail_correction && entry.truncation != Truncation::none &&
      entry.truncation != Truncation::potential_switch) {
    throw LocatedError(node["tail_correction"].where,
                       fmt::format("the tail correction completes the unchanged potential, so it "
                                   "cannot go with truncation: {}",
                                   truncation.text));
  }

  const Node* from = node.find("switch_from");
  const bool switches = truncation.text.ends_with("switch");
  if (from == nullptr && switches)
    throw LocatedError(truncation.where,
                       fmt::format("truncation: {} needs 'switch_from'", truncation.text));
  if (from == nullptr) return;
  if (!switches)
    throw LocatedError(
        from->key_where,
        "switch_from goes with truncation: switch, force-switch or potential-switch");
  entry.switch_from = from->number;
  for (const PairParameters& pair : entry.pairs.sets()) {
    if (pair.cutoff > 0 && entry.switch_from > 0.999 * pair.cutoff) {
      throw LocatedError(
          from->where, fmt::format("switch_from must be less than the cutoff, {:g}", pair.cutoff));
    }
  }
}

}  // namespace lockstep
