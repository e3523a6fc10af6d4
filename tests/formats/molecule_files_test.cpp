#include "formats/molecule_files.hpp"
#include "formats/molecule_scratch.hpp"
#include "formats/text.hpp"

namespace lockstep::testing::molecule_files_test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const std::filesystem::path folder = source_path("tests/data/molecules");

class MoleculeFiles : public MoleculeScratch {
 protected:
  /// The mixture, with a piece of its topology replaced.
  Deck mixture(const std::string& from, const std::string& to,
               const std::vector<std::string>& overrides = {}) const {
    std::string text = read_bytes(folder / "mixture.top", 1 << 20);
    written("edited.top", text.replace(text.find(from), from.size(), to));
    return parse_deck(
        "{units: real, forces: [{type: topology, cutoff: 9}], system: {topology: edited.top, "
        "include: " +
            folder.string() + ", file: " + (folder / "mixture.gro").string() + "}}",
        scratch_ / "deck.yaml", overrides);
  }

  Problems problems_;
};

TEST_F(MoleculeFiles, NameWhatIsNotImplementedOrWrong) {
  for (const auto& row : std::vector<std::array<std::string, 3>>{
           {"3 4 1\n", "3 4 4\n",
            "edited.top:22:1: the function 4 of [ bonds ] is not implemented"},
           {"[ cmap ]", "[ distance_restraints ]",
            "the section [ distance_restraints ] is not implemented"},
           {"MORSE", "MROSE", "'MROSE' is not a number in range, nor a name that is defined"},
           {"5 6 7 1", "5 6 11 1\n5 11 6 1", "[ angletypes ] has none of function 1 for N H C"},
           {"field.itp", "other.itp", "there is no file 'other.itp'"},
           {"field.itp", "edited.top", "include each other without end"},

           {"[ system ]", "[ moleculetype ]\namine 3\n[ system ]", "'amine' already"},
           {"#endif", "", "an #ifdef has no #endif"},
           {"SOL 40", "SOL 39", "the topology has 201 atoms, and system.file has 205"},
           {"4 1 2 3 1 0.128012065 0.128012065", "",
            "must either have a mass or be one virtual site"},
           {"[ pairs ]", "[ virtual_sites3 ]\n8 1 2 3 4\n[ pairs ]", "grompp would derive them"}}) {
    EXPECT_THAT([&] { mixture(row[0], row[1]); }, ThrowsMessage<InputError>(HasSubstr(row[2])));
  }
  EXPECT_THAT([&] { mixture("", "", {"constraints=none"}); },
              ThrowsMessage<InputError>(HasSubstr("defines: [FLEXIBLE]")));
}

TEST_F(MoleculeFiles, MayBeTypedInAnyWayThatGromacsTakes) {
  const auto hash = [&](const std::string& from, const std::string& to) {
    return mixture(from, to).model.system.molecules().hash();
  };
  std::string map = read_bytes(folder / "map.itp", 1 << 20);
  written("by-residue.itp", map.replace(map.find("C C C N C"), 9, "C-* C-ONE C-* N-TWO C-*"));
  std::string field = read_bytes(folder / "field.itp", 1 << 20);
  written("other.itp", field.replace(field.find("map.itp"), 7, "by-residue.itp"));
  for (const auto& row : std::vector<std::array<std::string, 2>>{
           {"SOL 40", "sol 40"},
           {"[ virtual_sites3 ]", "[ Virtual-Sites3 ] of the water"},
           {"10 1 2 3 1 10 0.7 3", "10 1 2 3 1 -10 0.7 -3"},
           {"field.itp", "other.itp"}}) {
    EXPECT_EQ(hash(row[0], row[1]), hash("", "")) << row[1];
  }
}

TEST_F(MoleculeFiles, RefuseADefineThatNothingAsksFor) {
  EXPECT_THAT([&] { mixture("", "", {"system.defines=[TIE]"}); },
              ThrowsMessage<InputError>(HasSubstr("asks for 'TIE'")));
  for (const char* defines : {"system.defines=[-DTIED]", "system.defines=-DMORE -DTIED"})
    EXPECT_TRUE(mixture("", "", {defines}).model.system.molecules().restrained());
}

TEST_F(MoleculeFiles, GiveGroupsByResidueNameAndIndexFile) {
  written("index.ndx", "[ System ]\n1 2 3\n[ Some atoms ]\n 2 5\n205\n");
  const System system =
      mixture("", "",
              {"groups={a: {residues: [TWO, 43]}, b: {names: OW, residues: 9-10}, "
               "c: {index: {file: index.ndx, group: Some atoms}}}"})
          .model.system;
  const auto size = [&](u32 bit) {
    return std::ranges::count_if(system.groups,
                                 [=](u32 groups) { return (groups >> bit & 1) != 0; });
  };
  EXPECT_EQ(size(1), 4 * 4 + 1);
  EXPECT_EQ(size(2), 2);
  EXPECT_EQ(size(3), 3);
}

TEST_F(MoleculeFiles, KeepTheMassAndTheElementsWhenHydrogensAreHeavy) {
  const System system = mixture("1  C  1 ONE C1 1 -0.24", "1 C 1 ONE X1 1 -0.24",
                                {"system.hydrogen_mass=3.024", "constraints=h-bonds"})
                            .model.system;
  EXPECT_FLOAT_EQ(system.atoms[0].mass, 12.011f - 3 * 2.016f);
  EXPECT_FLOAT_EQ(system.atoms[7].mass, 3.024f);
  EXPECT_FLOAT_EQ(system.atoms[45].mass, 1.008f) << "water stays as it is";
  EXPECT_EQ(system.molecules().constraints.size(), 4u * 4 + 40 * 3);
}

TEST_F(MoleculeFiles, GiveDhfrsElementsAndOneStructureFromBothRestarts) {
  REQUIRE_REFERENCE("systems");
  const auto read = [](const std::string& file) {
    return parse_deck(
               "{units: real, forces: [{type: topology, cutoff: 9}], system: {topology: "
               "dhfr-jac.prmtop.gz, file: " +
                   file + "}}",
               reference_path("systems/deck.yaml"))
        .model.system;
  };
  const System binary = read("dhfr-jac.ncrst");
  const System text = read("dhfr-jac.rst7.gz");
  EXPECT_NEAR(binary.box.aligned()[0].x, 61.64472315757705, 1e-12);
  for (u32 id = 0; id < 23558; ++id) {
    const AtomLabel& label = binary.molecules().labels[id];
    ASSERT_EQ(
        label.element,
        (std::map<char, u32>{{'H', 1}, {'C', 6}, {'N', 7}, {'O', 8}, {'S', 16}}.at(label.name[0])))
        << id;
    ASSERT_LT(norm(binary.box.separation(binary.atoms[id].position, text.atoms[id].position)),
              1e-6);
    ASSERT_LT(norm(binary.velocity_of(binary.atoms[id]) - text.velocity_of(text.atoms[id])), 1e-7);
  }
}

TEST_F(MoleculeFiles, GiveATruncatedOctahedron) {
  const Coordinates file = read_amber_restart(
      written("a.rst7",
              "title\n    1\n   1.0000000-112.0000000   3.0000000\n"
              "  30.0000000  30.0000000  30.0000000 109.4712206 109.4712206 109.4712206\n"),
      problems_);
  EXPECT_EQ(file.positions.at(0), (Vec3{1, -112, 3}));
  EXPECT_TRUE(file.velocities.empty());
  EXPECT_NEAR(determinant(file.box.value_or(Mat3{})), 27000 * 4 / std::sqrt(27), 1e-3);
}

TEST_F(MoleculeFiles, GiveAPdbsModelsAndItsFirstConformer) {
  const auto atom = [](const char* conformer, const char* x) {
    return std::string("ATOM      1  CA ") + conformer + "GLY A   7       " + x +
           "   2.000   3.000  1.00  0.00          ZN\n";
  };
  const std::filesystem::path path =
      written("a.pdb", "MODEL 1\n" + atom("A", "1.000") + atom("B", "1.500") + "ENDMDL\nMODEL 2\n" +
                           atom(" ", "4.000") + "ENDMDL\nEND\n");
  EXPECT_EQ(read_pdb(path, 0, problems_).positions, (std::vector<Vec3>{{1, 2, 3}}));
  const Coordinates last = read_pdb(path, {}, problems_);
  EXPECT_EQ(last.positions, (std::vector<Vec3>{{4, 2, 3}}));
  EXPECT_EQ(last.species.at(0), "Zn");
  EXPECT_EQ(last.labels.at(0).residue_number, 7);
  EXPECT_FALSE(last.box);
  EXPECT_THAT([&] { read_pdb(path, 2, problems_); },
              ThrowsMessage<InputError>(HasSubstr("there is no frame 2")));
}

TEST_F(MoleculeFiles, OfLammpsNeedWhatItsScriptWouldSay) {
  const std::string deck =
      "{units: real, system: {file: chains.data}, forces: [{type: topology, cutoff: 9, mixing: "
      "geometric, "
      "special: {lj: [0, 0, 1], coulomb: [0, 0, 1]}, styles: {bond: none, angle: none, dihedral: "
      "none, improper: none}}]}";
  EXPECT_NO_THROW(parse_deck(deck, folder / "deck.yaml"));
  for (const auto& row : std::vector<std::array<std::string, 2>>{
           {"forces.0.styles.angle=harmonic", "the angle type 1 has no coefficients"},
           {"forces.0.special={lj: [0, 0, 1]}", "needs the weights of pairs"},
           {"forces.0={type: topology, cutoff: 9}", "needs 'mixing'"},
           {"constraints=[bond 2]", "no bond has the type '2'"},
           {"forces=[{type: coulomb, cutoff: 9}]", "needs an entry of type topology"}}) {
    EXPECT_THAT([&] { parse_deck(deck, folder / "deck.yaml", {row[0]}); },
                ThrowsMessage<InputError>(HasSubstr(row[1])));
  }
}

}  // namespace
}  // namespace lockstep::testing::molecule_files_test
