#include "deck/recorded.hpp"

#include <algorithm>

#include "deck/deck.hpp"
#include "deck/forces/forces_section.hpp"
#include "deck/molecules/molecule_parts.hpp"
#include "deck/recorded_coefficients.hpp"
#include "deck/system/structure_formats.hpp"
#include "deck/system/system_parts.hpp"
#include "deck/system/velocities_section.hpp"
#include "deck/validate.hpp"
#include "formats/text.hpp"

namespace lockstep {
namespace {

template <class Read>
auto read_part(const std::string& text, const std::string& source, Read read) {
  Node deck = parse_yaml(text, source);
  validate_deck(deck);
  Problems problems(true);  // The run has been made, so it is too late for new objections.
  auto part = read(deck, problems);
  problems.throw_if_any();
  return part;
}

/// A replica's deck has a comment that ends "exchanges every 200 steps, in hot, in cold." If that
/// names no stage, any with a thermostat may exchange.
void mark_exchanges(std::vector<Stage>& stages, std::string_view text) {
  constexpr std::string_view phrase = ", and exchanges every ";
  const std::size_t at = text.find(phrase, text.find("\n# In its sweep, this run is rung "));
  if (at == std::string_view::npos) return;
  std::string_view rest = text.substr(at + phrase.size());
  const auto every = static_cast<u64>(std::clamp(take_number(rest).value_or(1), 1.0, 0x1p53));
  const std::string names = std::string(rest.substr(0, rest.find(".\n"))) + ',';
  for (Stage& stage : stages) {
    if (names.find(", in ") != std::string::npos
            ? names.find(", in " + stage.name + ',') != std::string::npos
            : !stage.thermostats.empty())
      stage.exchange_every = every;
  }
}

}  // namespace

std::vector<std::string> common_terms() {
  std::vector<std::string> names = {"lj", "coulomb"};
  names.insert(names.end(), family_names.begin(), family_names.end());
  return names;
}

RecordedProtocol recorded_protocol(const std::string& text, const std::string& source) {
  return read_part(text, source, [&](const Node& deck, Problems& problems) {
    const Node& system = deck["system"];
    RecordedProtocol protocol{unit_system(deck["units"].text), read_stages(deck, problems)};
    mark_exchanges(protocol.stages, text);
    protocol.files = files_of(deck);
    if (const Node* file = system.find("topology")) protocol.files.push_back(file->text);
    protocol.terms = common_terms();
    for (const Node& entry : deck["forces"].children)
      protocol.terms.push_back(entry[entry.find("name") != nullptr ? "name" : "type"].text);
    protocol.flat = is_flat(system);
    const std::array<bool, 3> open = open_axes(system).value_or(std::array<bool, 3>{});
    protocol.open = open[0] || open[1] || (open[2] && !protocol.flat) || is_vacuum(deck);
    protocol.molecular = is_molecular(deck);
    protocol.plain_forces =
        !protocol.molecular && files_of(deck["forces"]).empty() &&
        std::ranges::none_of(deck["forces"].children, [](const Node& entry) {
          return entry["type"].text == "table" || entry.find("stages") != nullptr;
        });
    protocol.from_file = !structure_files(system).empty();
    protocol.given_velocities =
        (protocol.from_file && !draws_velocities(system)) || moves_groups(system);
    return protocol;
  });
}

ForceField recorded_forces(const std::string& text, const std::string& source,
                           const System& system) {
  return read_part(text, source,
                   [&](Node& deck, Problems&) { return read_plain_forces(deck, system); });
}

Model recorded_model(const std::string& text, const std::string& source) {
  return parse_deck(text, {}, {}, {.earlier = EarlierDeck{text, source}, .any_box = true}).model;
}

std::optional<RecordedTerms> recorded_terms(const std::string& text, const std::string& source) {
  return read_part(
      text, source, [](Node& deck, Problems& problems) -> std::optional<RecordedTerms> {
        Node& section = *deck.find("system");
        const Node* file = section.find(section.find("topology") != nullptr ? "topology" : "file");
        const StructureFormat* format =
            file != nullptr && file->key == "file" ? structure_format_of(section) : nullptr;
        const bool from_data = format != nullptr
                                   ? format->lammps_data
                                   : file != nullptr && is_named_as_lammps_data(file->text);
        if (entry_of_type(deck, "topology") == nullptr ||
            (!from_data && section.find("chains") == nullptr))
          return std::nullopt;

        RecordedTerms recorded{.file = from_data ? file->text : ""};
        const SystemContext context{
            .units = unit_system(deck["units"].text),
            .seed = deck["seed"].integer,
            .admit = [](double /*atoms*/, double /*density*/, double /*bytes*/) {},
            .deck = &deck};
        StartingSystem start = from_data ? read_structure_file(section, context, problems)
                                         : read_chains(section, context);
        recorded.coefficients = coefficients_as_run(start, deck);
        Topology& topology = start.draft.topology;
        // Chains have angles only if the deck gives them a style.
        const Node* styles = entry_of_type(deck, "topology")->find("styles");
        if (!from_data && (styles == nullptr || styles->find("angle") == nullptr))
          std::erase_if(topology.terms,
                        [](const BondedTerm& term) { return term.family != Family::bond; });
        System system = std::move(start.system);
        system.topology = std::make_shared<Topology>(std::move(topology));
        if (const Node* copies = section.find("replicate"))
          system = replicated(system, counts_of(*copies));
        for (const AtomLabel& label : system.molecules().labels)
          recorded.molecules.push_back(label.residue_number);
        recorded.atoms = system.atoms.size();
        recorded.terms = system.molecules().terms;
        return recorded;
      });
}

}  // namespace lockstep
