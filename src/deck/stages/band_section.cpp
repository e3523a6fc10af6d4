#include "deck/stages/band_section.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "deck/system/system_parts.hpp"
#include "formats/text.hpp"
#include "schema/rules.hpp"

namespace lockstep {
namespace {

constexpr int fewest_images = 3;
constexpr int most_images = 128;
constexpr int usual_images = 9;

/// A band's images are atom for atom the same system, in the same box.
void require_same_system(const System& system, const System& final, const Location& where) {
  double furthest = 0;
  for (std::size_t id = 0; id < system.atoms.size(); ++id) {
    const std::string& own = system.species[system.atoms[id].species];
    const std::string& other = final.species[final.atoms[id].species];
    if (own != other)
      throw LocatedError(where,
                         fmt::format("atom {} is {} here, and {} in the system. The two need "
                                     "their atoms in the same order",
                                     system.number_of(id), other, own));
    furthest = std::max(furthest, norm(way_between(system, final, id)));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 vector = system.box.vectors()[axis];
    if (!system.boundary.open[axis] &&
        norm(final.box.vectors()[axis] - vector) > 1e-5 * norm(vector))
      throw LocatedError(where, "this structure has another box than the system");
  }
  if (furthest < 1e-4) throw LocatedError(where, "this structure is the same as the system");
}

}  // namespace

Rule band_rule() {
  using namespace rules;
  const Rule displace =
      table({{"group", text(), "The atoms to move", required},
             {"by", by_axis(positive(Dimension::length, -1e4, 1e4), "0"), "The vector", required}});
  const Rule final =
      table({{"file", text(), "A structure with the same atoms, in any format of `system.file`",
              required},
             {"frame", integer(0, 1e12), "Which frame of the file, from 0. Default: the last"}});
  return table(
      {{"displace", displace, "The last image is the first, with a group moved"},
       {"final", final, "The last image, in place of `displace`"},
       {"images", integer(fewest_images, most_images), "Their number, with both ends",
        std::to_string(usual_images)},
       {"spring", positive(Dimension::stiffness, 1e-6, 1e6),
        "The springs keep the images evenly spaced. Default: 1 eV/Å², or 10 in reduced units"},
       {"climb", boolean(), "The highest image climbs to the saddle point", "true"},
       {"force_tolerance", or_zero(positive(Dimension::force, 1e-15)),
        "It stops once no nudged force on an atom is larger than this", "1e-3"},
       {"max_steps", integer(0, 1e9), "The most iterations that it may take", "10000"},
       {"image", integer(0, most_images - 1), "The sweep sets this, to each number from 0"}});
}

std::size_t image_count(const Node& band) {
  const Node* images = band.find("images");
  if (images == nullptr) return usual_images;
  const double count = parse_number(images->text).value_or(0);
  if (!(count >= fewest_images && count <= most_images))
    throw LocatedError(images->where,
                       fmt::format("a band has from {} to {} images", fewest_images, most_images));
  return static_cast<std::size_t>(count);
}

void read_band(Stage& stage, const Node& node, const std::vector<std::string>& groups) {
  refuse_keys(node,
              {"steps", "time", "thermostat", "barostat", "move", "pull", "remove_drift",
               "minimize", "deform", "elastic"},
              "'neb'");
  const Node& section = node["neb"];
  read_minimization(stage, section);
  Band band = {.images = static_cast<u32>(section["images"].integer),
               .climbs = section["climb"].is_true()};
  if (const Node* image = section.find("image")) band.image = static_cast<u32>(image->integer);
  if (band.image >= band.images)
    throw LocatedError(section["image"].where, "the band has no such image");
  if (const Node* spring = section.find("spring")) band.spring = spring->number;
  const Node* displace = section.find("displace");
  if ((displace == nullptr) == (section.find("final") == nullptr))
    throw LocatedError(section.key_where,
                       "a band needs either 'displace' or 'final', and not both");
  if (displace != nullptr) {
    band.group = group_index(groups, displace->find("group"));
    band.displacement = vector_of((*displace)["by"]);
    if (band.displacement == Vec3{})
      throw LocatedError((*displace)["by"].where, "this moves nothing");
  }
  stage.band = band;
}

void fit_band(Band& band, const Stage& stage, const Node& node, const Model& model) {
  const auto refuse = [&](const char* cause) { throw LocatedError(node.key_where, cause); };
  if (stage.index + 1 != model.stages.size()) refuse("a band must be the last stage");
  if (model.system.molecules().rigid())
    refuse("a band can have no constraints and no virtual sites");
  if (model.system.boundary.flat && band.displacement.z != 0)
    refuse("there is no z in two dimensions");
  if (node.find("final") != nullptr &&
      std::ranges::any_of(model.stages, &Stage::leaves_another_box))
    refuse(
        "an earlier stage changes the box, which would then not be that of 'final'. Relax the box "
        "in a run of its own");
  if (band.spring == 0)
    band.spring = model.units.reduced() ? 10 : model.units.convert(1, "eV", Dimension::energy);
}

void read_final_structure(Model& model, Node& deck, const SystemContext& context) {
  for (Stage& stage : model.stages) {
    Node* given =
        stage.band ? deck.find("run")->children[stage.index].find("neb")->find("final") : nullptr;
    if (given == nullptr || !stage.band) continue;
    auto final = std::make_shared<System>(
        read_same_atoms(model.system, deck["system"], *given, "neb.final", context));
    require_same_system(model.system, *final, given->where);
    stage.band->final = std::move(final);
  }
}

}  // namespace lockstep
