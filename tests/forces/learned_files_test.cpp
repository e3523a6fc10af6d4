// Models that Lockstep lacks, and damaged files, are refused with the cause.
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "lockstep/errors.hpp"
#include "support/inputs.hpp"

namespace lockstep::testing::learned_files_test {
namespace {

struct Change {
  std::string from, to, message;
};

std::string text_of(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(source_path("tests/fuzz/potential/" + name)).rdbuf();
  return text.str();
}

std::string refusal_of(const std::string& type, const std::string& text, const std::string& species,
                       const std::string& units = "metal") {
  try {
    deck_around_file("model", text,
                     "{units: " + units +
                         ", system: {lattice: {type: sc, constant: 3, cells: [4, 4, 4], species: " +
                         species + "}}, forces: [{type: " + type + ", ",
                     "}]}");
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

void expect_refusals(const std::string& type, const std::string& text, const std::string& species,
                     const std::vector<Change>& changes) {
  EXPECT_EQ(refusal_of(type, text, species), "");
  EXPECT_THAT(refusal_of(type, text, "Xe"), ::testing::HasSubstr("the system has Xe"));
  EXPECT_THAT(refusal_of(type, text, "{Xe: 0.5, " + species + ": 0.5}"),
              ::testing::HasSubstr("'Xe'. The model knows " + species));
  EXPECT_THAT(refusal_of(type, text, species, "lj"), ::testing::HasSubstr("units: metal"));
  for (const auto& [from, to, message] : changes) {
    std::string changed = text;
    changed.replace(changed.find(from), from.size(), to);
    EXPECT_THAT(refusal_of(type, changed, species), ::testing::HasSubstr(message));
  }
}

TEST(NepFiles, AreRefusedByName) {
  const std::string text = text_of("one.nep");
  expect_refusals("nep", text, "C",
                  {{"nep5_zbl", "nep3_zbl", "model:1: 'nep3_zbl' is a version"},
                   {"nep5_zbl", "nep4_dipole", "is a dipole model"},
                   {"nep5_zbl", "nep4_zbl_charge1", "is a charge1 model"},
                   {"nep5_zbl 1 C", "0.1 0.2", "no NEP model"},
                   {"1 C", "2 C", "promises 2 elements, and names 1"},
                   {"nep5_zbl", "nep4_zbl", "but the file goes on"},
                   {"zbl 0.7 1.4", "zbl 1.4 0.7", "model:2: ZBL's outer radius"},
                   {"50 20", "50 20 2.5 2 0.65", "typewise cutoffs"},
                   {"l_max 2 2 1", "l_max 2 2 1 0 1", "model:6: number 5"},
                   {"l_max 2", "l_max 9", "at most 8"},
                   {"ANN 1", "ANN 3", "cut short"},
                   {"-0.2", "nan", "model:9: a parameter must be a number"}});
  for (std::size_t end = 0; (end = text.find('\n', end + 1)) < text.size() - 1;)
    EXPECT_NE(refusal_of("nep", text.substr(0, end + 1), "C"), "") << end;
}

TEST(AceFiles, AreRefusedByName) {
  EXPECT_THAT(refusal_of("ace", text_of("one.nep"), "C"), ::testing::HasSubstr("no ACE model"));
  expect_refusals(
      "ace", text_of("two.yace"), "Ni",
      {{"ChebPow", "ChebLinear", "model:8:62: Lockstep lacks the radial basis 'ChebLinear'"},
       {"ChebPow", "ACE.jl.Basic", "ACE.jl.Basic"},
       {"bonds:", "species:", "pace_yaml2yace"},
       {"1: {ndensity: 2", "1: {ndensity: 1", "same ndensity"},
       {"dcut: 0.4", "dcut: 0.4, inner_cutoff_type: zbl", "same inner_cutoff_type"},
       {"[1, 0]", "[0, 1]", "twice"},
       {"nradmax: 2", "nradmax: 3", "must have 3 items"},
       {"ns: [2, 1]", "ns: [2, 2]", "'ns' must be a number from 1 to 1"},
       {"[0, 0, 1, -1]", "[0, 0, 2, -2]", "'ms_combs' must be a number from -1 to 1"},
       {"[-0.2, 0.1]}", "[-0.2,", "cut short"},
       {"  1:\n", "", "'mu0'"}});
}

}  // namespace
}  // namespace lockstep::testing::learned_files_test
