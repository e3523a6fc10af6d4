// Potential files and the entries of `forces`, as users write them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "lockstep/errors.hpp"
#include "reference/evaluator.hpp"
#include "support/inputs.hpp"

namespace lockstep::testing::potential_files_test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

const std::string functions = "0 -1 -1.5 -1.8 -2 -2.1\n9 4 2 1 0.3 0\n";
const std::string funcfl = "one\n29 63 3.6 fcc\n6 2 6 0.8 3.2\n" + functions + "5 4 3 2 1 0\n";
const std::string setfl =
    "one\ntwo\nthree\n1 Cu\n6 2 6 0.8 3.2\n29 63\n" + functions + "5 4 3 2 1 0\n";
const std::string tersoff =
    "# UNITS: metal\nCu Cu Cu 3 1 0 1e5 16 -0.6 0.8 1e-6 1.7 471 2.85 0.15 2.5 1830\n";
const std::string sw = "Cu Cu Cu 2.2 2.1 1.8 21 1.2 -0.33 7 0.6 4 0 0\n";
const std::string table = "PAIR\nN 3\n\n1 1 4 4\n2 2 1 2\n3 3 0 0\n";

std::string system_in(const std::string& units) {
  return "{units: " + units +
         ", system: {lattice: {type: fcc, constant: 3.6, cells: [3, 3, 3], species: Cu}}, ";
}

Deck read(const std::string& type, const std::string& text, const std::string& more = "",
          const std::string& units = "metal") {
  const std::string pairs = type == "table" ? "coefficients: {Cu: {}}, " : "";
  return deck_around_file("potential", text,
                          system_in(units) + "forces: [{type: " + type + ", " + pairs,
                          ", " + more + "}]}");
}

Deck with_entry(const std::string& entry) {
  return parse_deck(system_in("metal") + "forces: [{" + entry + "}]}", "deck.yaml");
}

double energy_of(const Deck& deck) { return reference::evaluate(deck.model).atoms.energies[0]; }

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(PotentialFiles, ReadTheSameHoweverTheyAreWritten) {
  for (const auto& [type, clean, from, to] : std::vector<std::array<std::string, 4>>{
           {"eam", funcfl, "one", ""},
           {"eam", funcfl, "one", "\xef\xbb\xbf# 1 2"},
           {"eam", funcfl, "-1.5 ", "-15E-1\r\n\n\t"},
           {"eam", setfl, "two\nthree", "2 Cu Ni\n"},
           {"eam", setfl, "1 0\n", "1 0 # end"},
           {"tersoff", tersoff, " 1e-6 ", " # beta is next\n+1.0e-06\t"},
           {"tersoff", tersoff, "1830\n", "1830\nC Cu C 1 1 0 1 1 0 0 0 0 0 2 1 0 0\n"},
           {"sw", sw, "Cu 2.2", "Cu\n2.2"},
           {"table", table, "N 3\n\n1 1", "N 3 R 1 3\n1 1.00001"},
           {"table", table, "PAIR", "# N 5\n\nPAIR # of copper"}}) {
    const Deck deck = read(type, edited(clean, from, to));
    EXPECT_EQ(energy_of(deck), energy_of(read(type, clean))) << to;
    EXPECT_THAT(deck.warnings, IsEmpty());
  }
}

TEST(PotentialFiles, TakeATablesDistancesFromItsHeaderWhereTheRowsHavePlaceholders) {
  const Deck deck = read("table", edited(table, "N 3\n\n1 1", "N 3 R 1 3\n1 7"));
  EXPECT_EQ(energy_of(deck), energy_of(read("table", table)));
  EXPECT_THAT(deck.warnings, ElementsAre(HasSubstr(":3: this row's distance is not")));
}

TEST(PotentialFiles, MayHaveRowsBeyondTheCutoffThatATableDoesNotCount) {
  EXPECT_EQ(energy_of(read("table", table + "4 4 0 0\n", "cutoff: 3")),
            energy_of(read("table", table)));
}

TEST(PotentialFiles, WarnThatALastNumberMayBeCutShort) {
  for (const auto& [type, text] :
       {std::pair{"eam", setfl}, {"tersoff", tersoff}, {"sw", sw}, {"table", table}})
    EXPECT_THAT(read(type, text.substr(0, text.size() - 1)).warnings,
                ElementsAre(HasSubstr("this line has no end")));
}

TEST(PotentialFiles, HaveALimit) {
  std::string line;
  for (int word = 0; word < 1'000'000; ++word) line += "0 ";
  std::string text = funcfl;
  for (int copy = 0; copy < 10; ++copy) text += line + '\n';
  EXPECT_THAT([&] { read("eam", text); },
              ThrowsMessage<InputError>(HasSubstr("potential: this is over the limit")));
}

TEST(PotentialFiles, NameTheLineAndTheCauseOfAFault) {
  for (const auto& [type, text, message] : std::vector<std::array<std::string, 3>>{
           {"eam", "\n# nothing\n", "is empty"},
           {"eam", edited(funcfl, "1 0\n", "1"), "ends within the density"},
           {"eam", edited(funcfl, "-1.8", "-1,8"), ":4: a value of a table must be a number"},
           {"eam", edited(funcfl, "-1.8", "nan"), ":4: a value of a table must be a number"},
           {"eam", edited(funcfl, "3.2", "9"), ":3: the cutoff is beyond the tables"},
           {"eam", edited(funcfl, "29", "28"), "as in elements: {Cu: Ni}"},
           {"eam", edited(setfl, "1 Cu", "2 Cu"), ":4: this line should name 2 elements"},
           {"eam", funcfl + functions, "many values follow"},
           {"eam", setfl + functions, "LAMMPS's adp"},
           {"eam", setfl + "2 0.1 0.2 0.3\n", "LAMMPS's eam/cd"},
           {"eam", edited(setfl, "3.2", "3.2 50"), "LAMMPS's eam/he"},
           {"eam", tersoff, "atomic number and mass"},
           {"tersoff", sw, ":1: an entry of a Tersoff file is 3 elements and 14 numbers"},
           {"tersoff", edited(tersoff, "Cu 3", "Cu 2"), ":2: m must be 1 or 3"},
           {"tersoff", edited(tersoff, "Cu Cu Cu", "Cu Cu Ni"), "no entry for Cu Cu Cu"},
           {"sw", sw + sw, ":2: this is a second entry for Cu Cu Cu"},
           {"sw", edited(sw, "2.1", "-2.1"), "sigma must be between"},
           {"table", table + edited(table, "PAIR", "MORE"), "PAIR, MORE"},
           {"table", edited(table, "N 3", "N 4"), ":2: N is 4, but the table has 3 rows"},
           {"table", edited(table, "2 2 1", "2 1 1"), ":5: distances must rise"},
           {"table", table + "4 4 0 0\n", ":7: N is 3, so the potential would end"},
           {"table", edited(table, "N 3", "N 3 R 1 5"), ":6: this row has the distance 3"},
           {"table", edited(table, "N 3", "N 3 BITMAP 1 3"), "not 'BITMAP'"}}) {
    const auto attempt = [type = type, text = text] { read(type, text); };
    EXPECT_THAT(attempt, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

const std::string meam_library =
    "'Cu' 'fcc' 12 29 63\n5.1 3.6 2.2 6 2.2 3.6 3.5 1.07\n1 3.1 2.5 2.9 1 3\n";

Deck with_meam_library(const std::string& text) {
  return deck_around_file("library", text, system_in("metal") + "forces: [{type: meam, ",
                          ", library_elements: [Cu]}]}", "library");
}

Deck with_meam_settings(const std::string& text) {
  return read("meam", text,
              fmt::format("library: {}, library_elements: [A, B], elements: {{Cu: A}}",
                          source_path("tests/data/potentials/library.meam").string()));
}

TEST(MeamFiles, ReadTheSameHoweverTheyAreWritten) {
  const double plain = energy_of(with_meam_library(meam_library));
  for (const std::string& text :
       {edited(meam_library, "'Cu' 'fcc' 12 ", "Cu fcc\r\n12. "),
        meam_library + edited(meam_library, "3.5", "4.5"), "# a\n\n" + meam_library})
    EXPECT_EQ(energy_of(with_meam_library(text)), plain) << text;
  EXPECT_EQ(energy_of(with_meam_settings("Ec ( 1, 1 )=5 # eV\r\n")),
            energy_of(with_meam_settings("Ec(1,1) = 5\n")));
}

TEST(MeamFiles, GiveTheReferenceStructureRosesEnergy) {
  EXPECT_NEAR(energy_of(with_meam_library(meam_library)), -3.5, 1e-6);
  EXPECT_NEAR(energy_of(with_meam_settings("nn2(1,1) = 1\nCmin(1,1,1) = 0.5\n")), -4.2, 1e-6);
}

TEST(MeamFiles, NameTheLineAndTheCauseOfAFault) {
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"Cu", "Ni", "has no element 'Cu'. It has: Ni"},
           {"fcc", "b2", ":1: the lattice must be one of fcc"},
           {" 12 ", " 8 ", "z must be 12"},
           {"1 3\n", "1 2\n", "ibar must be"},
           {"1 3\n", "1\n", "has 19 words, and this one has 18"},
           {"1 3\n", "1 3 1 1 1 1 1 1\n", "meam/ms"},
           {"3.5", "3,5", "esub must be a number"}}) {
    const auto attempt = [text = edited(meam_library, from, to)] { with_meam_library(text); };
    EXPECT_THAT(attempt, ThrowsMessage<InputError>(HasSubstr(message)));
  }
  for (const auto& [line, message] : std::vector<std::array<std::string, 2>>{
           {"ec(1,1) = 4", ":2: a MEAM parameter file has no keyword 'ec'"},
           {"Cmin(1,1) = 1", "Cmin(I,J,K) = value"},
           {"re(1,3) = 2", "library_elements, must be a whole number from 1 to 2"},
           {"lattce(1,1) = l12", "needs two elements"}}) {
    const auto attempt = [line = line] { with_meam_settings("rc = 4\n" + line + '\n'); };
    EXPECT_THAT(attempt, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

TEST(MeamFiles, WarnOfALineThatLammpsPassesOver) {
  EXPECT_THAT(with_meam_settings("Cmin(2,1,1) = 1\n").warnings,
              ElementsAre(HasSubstr(":1: as in LAMMPS, this line has no effect")));
  EXPECT_THAT(with_meam_settings("Cmin(2,1,1) = 1\nCmin(1,2,1) = 1\n").warnings, IsEmpty());
}

TEST(PotentialFiles, AreConvertedToTheDecksUnits) {
  const double in_real_units = 23.060548 * energy_of(read("tersoff", tersoff));
  const Deck tagged = read("tersoff", tersoff, "", "real");
  EXPECT_NEAR(energy_of(tagged) / in_real_units, 1, 1e-7);
  EXPECT_THAT(tagged.warnings, IsEmpty());
  EXPECT_THAT([] { read("sw", sw, "", "real"); },
              ThrowsMessage<InputError>(HasSubstr("Add units: metal or units: real")));
  EXPECT_EQ(energy_of(read("sw", sw, "units: real", "real")), energy_of(read("sw", sw)));
  EXPECT_EQ(energy_of(read("table", table, "", "real")), energy_of(read("table", table)));
  EXPECT_THAT([] { read("tersoff", tersoff, "", "lj"); },
              ThrowsMessage<InputError>(HasSubstr("do not convert to lj")));
}

TEST(PotentialFiles, GiveTheirMasses) {
  EXPECT_EQ(read("eam", setfl).model.system.atoms[0].mass, 63);
  EXPECT_NEAR(read("sw", sw).model.system.atoms[0].mass, 63.546, 1e-3);
}

/// A repulsion that ends at 2, with a long tail. It is rounded to four decimals.
std::string rounded_table(double sign, double tail) {
  std::string text = "PAIR\nN 400\n\n";
  for (int row = 1; row <= 400; ++row) {
    const double r = 1 + 0.01 * row;
    const double overlap = std::max(2 - r, 0.0);
    text += fmt::format("{} {} {:.4f} {:.4f}\n", row, r, overlap * overlap - tail / std::pow(r, 6),
                        sign * (2 * overlap - 6 * tail / std::pow(r, 7)));
  }
  return text;
}

TEST(PotentialFiles, HaveForcesThatAreTheEnergysSlopeUnlessTheDeckSaysOtherwise) {
  EXPECT_NO_THROW(read("table", rounded_table(1, 0.1)));
  for (const std::string& text : {std::string("PAIR\nN 3\n1 1 4 -4\n2 2 1 -2\n3 3 0 0\n"),
                                  rounded_table(-1, 0), rounded_table(0.5, 0.1)}) {
    EXPECT_THAT([&] { read("table", text); },
                ThrowsMessage<InputError>(HasSubstr("set check_forces: false")));
    EXPECT_NO_THROW(read("table", text, "check_forces: false"));
  }
}

TEST(ForceEntries, ActOnTopOfAPotentialFileOnlyWhereTheDeckSaysSo) {
  const auto deck_with = [](const std::string& first, const std::string& second) {
    return parse_deck(
        "{units: metal, system: {lattice: {type: fcc, constant: 3.6, cells: [4, 4, 4], species: "
        "{Cu: 0.9, He: 0.1}}}, forces: [{type: eam, file: CuNi.eam.alloy, " +
            first + "}, " + second + "]}",
        source_path("inputs/potentials/deck.yaml"));
  };
  const std::string soft = "{type: soft, cutoff: 3, coefficients: {default: {a: 1}, ";
  const std::string twice = soft + "Cu: none}}, {type: eam, file: CuNi.eam.alloy, ";
  EXPECT_THAT([&] { deck_with("", soft + "}}"); },
              ThrowsMessage<InputError>(HasSubstr("'Cu Cu: none'")));
  EXPECT_THAT([&] { deck_with("", twice + "}"); },
              ThrowsMessage<InputError>(HasSubstr("an earlier entry has a file for Cu")));
  EXPECT_THAT(deck_with("", soft + "Cu Cu: {a: 2}}}").warnings, IsEmpty());
  EXPECT_THAT(deck_with("elements: {He: Ni}", soft + "}}").warnings,
              ElementsAre(HasSubstr("on top of their potential file")));
  EXPECT_THAT(deck_with("elements: {Cu: Cu}", twice + "elements: {Cu: Cu}}").warnings, IsEmpty());
}

TEST(Expressions, FollowTheRulesOfAlgebra) {
  const auto energy = [](const std::string& text) {
    return energy_of(with_entry("type: expression, cutoff: 3, energy: '" + text + "'"));
  };
  for (const char* same : {"-r**2", "0 - r*r", "-(r^4)^0.5", "-r^2^1", "-1/r^-2", "2*r^2/-2",
                           "-exp(2*log(r))", "-max(r, 1)^2*step(r)*sin(pi/2)"})
    EXPECT_NEAR(energy(same), energy("-r^2"), 1e-12) << same;
  EXPECT_NEAR(energy("-r^2"), -6 * 3.6 * 3.6 / 2, 1e-9);
}

TEST(ForceEntries, SayWhatIsWrong) {
  const std::string expression = "type: expression, cutoff: 3, energy: ";
  for (const auto& [entry, message] : std::vector<std::array<std::string, 2>>{
           {expression + "2*(r", "cannot read the energy"},
           {expression + "'0,5*r'", "A decimal point is '.'"},
           {expression + "1/R, coefficients: {Cu: {R: 1}}", "which is called r"},
           {expression + "a/r", "need 'a'"},
           {expression + "a/r, coefficients: {Cu: {a: 1, b: 2}}", "no parameter 'b'"},
           {expression + "sqrt(2 - r)", "no finite number near r = 1.999"},
           {expression + "1/r, tail_correction: true", "falls at least as 1/r^4"},
           {expression + "r, stages: [push]", "run has no stage 'push'"},
           {"type: yukawa, cutoff: 3, coefficients: {Cu: {a: 1}}", "need 'kappa'"},
           {"type: table, keyword: PAIR", "needs a 'file'"},
           {"type: eam, file: absent.eam", "there is no file"}}) {
    const auto attempt = [entry = entry] { with_entry(entry); };
    EXPECT_THAT(attempt, ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace lockstep::testing::potential_files_test
