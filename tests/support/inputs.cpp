#include "support/inputs.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <unistd.h>

#include <fstream>

#include "schema/node.hpp"

namespace lockstep::testing {

std::filesystem::path source_path(const std::string& relative) {
  const char* elsewhere = std::getenv("LOCKSTEP_SOURCE");
  return std::filesystem::path(elsewhere != nullptr ? elsewhere : LOCKSTEP_SOURCE_DIR) / relative;
}

std::filesystem::path reference_path(const std::string& relative) {
  const char* folder = std::getenv("LOCKSTEP_REFERENCE");
  return (folder != nullptr ? folder : source_path("../shared/reference")) / relative;
}

std::vector<std::string> keys_of(const std::filesystem::path& path) {
  const Node map = parse_yaml(read_deck_text(path), path);
  std::vector<std::string> keys;
  for (const Node& child : map.children) keys.push_back(child.key);
  return keys;
}

std::string test_name(std::string text) {
  std::ranges::replace(text, '-', '_');
  return text;
}

Model test_model(const std::string& name, const std::vector<std::string>& overrides) {
  return read_deck(source_path("tests/decks/" + name + ".yaml"), overrides).model;
}

Deck deck_around_file(const std::string& name, const std::string& text, const std::string& before,
                      const std::string& after, const std::string& key) {
  const std::filesystem::path path = ::testing::TempDir() + std::to_string(getpid()) + "-" + name;
  const std::unique_ptr<const std::filesystem::path, void (*)(const std::filesystem::path*)>
      remover(&path, [](auto* done) { remove(*done); });
  std::ofstream(path, std::ios::binary) << text;
  return parse_deck(before + key + ": '" + path.string() + "'" + after, "deck.yaml");
}

Deck deck_with_file(const std::string& name, const std::string& text, const std::string& more) {
  return deck_around_file(
      name, text,
      "{units: metal, forces: [{type: lj, cutoff: 3, coefficients: {default: {epsilon: 1, sigma: "
      "1}}}], system: {",
      ", " + more + "}}");
}

void for_random_seeds(int count, const std::function<void(Random&)>& property) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr) {
    parameters.seed = 1;
    parameters.maxSuccess = count;
  }
  const auto check = [&] {
    Random random(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<u64>())));
    property(random);
    RC_ASSERT(!::testing::Test::HasFailure());
  };
  const rc::detail::TestResult result =
      rc::detail::checkTestable(check, rc::detail::TestMetadata{}, parameters);
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  ADD_FAILURE() << message.str();
}

double uniform(Random& random, double low, double high) {
  return std::uniform_real_distribution(low, high)(random);
}

Box random_box(Random& random, double least_width, double most_edge, bool tilted) {
  const auto edge = [&] {
    return least_width * std::pow(most_edge / least_width, uniform(random, 0, 1));
  };
  const auto direction = [&] {
    return Vec3{uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, -1, 1)};
  };
  if (!tilted) return Box::orthogonal({edge(), edge(), edge()});
  for (;;) {
    Mat3 vectors = {direction(), direction(), direction()};
    for (Vec3& vector : vectors) vector = vector / norm(vector);
    if (std::abs(dot(vectors[0], cross(vectors[1], vectors[2]))) < 0.4) continue;
    const Vec3 widths = Box(vectors).widths();
    for (std::size_t axis = 0; axis < 3; ++axis)
      vectors[axis] = edge() / widths[axis] * vectors[axis];
    return Box(vectors);
  }
}

void scatter_atoms(Random& random, System& system, int count, Vec3 centre, double spread,
                   double gap) {
  for (int attempt = 0; attempt < count; ++attempt) {
    const Vec3 offset = {uniform(random, -1, 1), uniform(random, -1, 1), uniform(random, -1, 1)};
    const Atom atom{.position = system.box.locate(centre + spread * offset),
                    .species = static_cast<u32>(random() % system.species.size())};
    const auto too_near = [&](const Atom& other) {
      return norm(system.box.separation(atom.position, other.position)) < gap;
    };
    if (std::ranges::none_of(system.atoms, too_near)) system.atoms.push_back(atom);
  }
}

Model model_of(Random& random, System system, Truncation truncation) {
  const std::size_t count = system.species.size();
  const auto entry = std::make_shared<PairPotential>(lennard_jones_style, count);
  entry->truncation = truncation;
  entry->switch_from = 1.5;
  std::vector<PairParameters>& pairs = entry->pairs.edit();
  pairs.resize(count * count);
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      pairs[a * count + b] =
          pairs[b * count + a] = {{uniform(random, 0.5, 1.5), uniform(random, 0.8, 1)},
                                  a == 0 ? 2.5 : uniform(random, 1.8, 2.5)};
    }
  }
  return {unit_system("lj"), 1, std::move(system), {{{"lj", entry}}}, {}, {}, {}};
}

}  // namespace lockstep::testing
