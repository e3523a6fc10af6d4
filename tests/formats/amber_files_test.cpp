#include <netcdf.h>

#include "formats/molecule_files.hpp"
#include "formats/molecule_scratch.hpp"
#include "formats/text.hpp"

namespace lockstep::testing::amber_files_test {
namespace {

class AmberFiles : public MoleculeScratch {
 protected:
  static Coordinates read(const std::filesystem::path& path) {
    Problems problems;
    Coordinates file = read_amber_restart(path, problems);
    problems.throw_if_any();
    return file;
  }
  Coordinates read_text(const std::string& text) const { return read(written("a.rst7", text)); }

  Deck dimer(const std::string& prmtop, const std::string& restart,
             const std::vector<std::string>& overrides = {}) const {
    written("a.prmtop", prmtop);
    written("a.rst7", restart);
    return deck_of("a.rst7", "a.prmtop", overrides);
  }

  /// The dimer's topology, with another value at this place of its POINTERS.
  std::string with_pointer(std::size_t place, char value) const {
    std::string text = prmtop_;
    text[text.find("(10I8)\n") + 7 + 81 * (place / 10) + 8 * (place % 10) + 7] = value;
    return text;
  }

  /// A restart of one atom, whose position is this number three times, scaled by 2.
  std::filesystem::path netcdf_with(const std::string& unit, double number) const {
    std::filesystem::path path = scratch_ / "a.ncrst";
    int file = 0, variable = 0;
    std::array<int, 2> axes{};
    const std::array position = {number, number, number};
    const double scale = 2;
    const std::array statuses = {
        nc_create(path.c_str(), NC_64BIT_OFFSET, &file),
        nc_def_dim(file, "atom", 1, &axes[0]),
        nc_def_dim(file, "spatial", 3, &axes[1]),
        nc_def_var(file, "coordinates", NC_DOUBLE, 2, axes.data(), &variable),
        nc_put_att_text(file, variable, "units", unit.size(), unit.data()),
        nc_put_att_double(file, variable, "scale_factor", NC_DOUBLE, 1, &scale),
        nc_enddef(file),
        nc_put_var_double(file, variable, position.data()),
        nc_close(file)};
    EXPECT_THAT(statuses, ::testing::Each(NC_NOERR));
    return path;
  }

  const std::string prmtop_ = read_bytes(source_path("tests/data/molecules/dimer.prmtop"), 1 << 20);
  const std::string places_ =
      "title\n    2\n   0.0000000   0.0000000   0.0000000   1.1200000   0.0000000   0.0000000\n";
  const std::string speeds_ =
      "   0.1000000   0.2000000   0.1500000   0.3000000   0.2500000   0.2000000\n";
  const std::string lengths_ = "  30.0000000  30.0000000  30.0000000";
  const std::string box_ = lengths_ + "  90.0000000  90.0000000  90.0000000\n";
};

TEST_F(AmberFiles, TheVelocitiesOfTwoAtomsAreToldFromABox) {
  const Coordinates moving = read_text(places_ + speeds_);
  EXPECT_DOUBLE_EQ(moving.velocities.at(1).x, 0.3 * 20.455);
  EXPECT_FALSE(moving.box);
  const Coordinates boxed = read_text(places_ + box_);
  EXPECT_TRUE(boxed.velocities.empty() && boxed.box);
  const Coordinates both = read_text(places_ + speeds_ + box_);
  EXPECT_TRUE(both.velocities.size() == 2 && both.box);
}

TEST_F(AmberFiles, ARestartThatIsCutShortIsRefused) {
  const std::string four = edited(places_, "    2", "    4") + speeds_;
  for (const std::string& text : {four + speeds_, four + lengths_, four + box_.substr(0, 70)})
    EXPECT_THAT([&] { read_text(text); }, refuses("cut short"));
  EXPECT_TRUE(read_text(four + lengths_ + '\n').box);
}

TEST_F(AmberFiles, ANetcdfRestartHasItsScaleAndItsUnit) {
  EXPECT_EQ(read(netcdf_with("Angstroms", 1.5)).positions.at(0), (Vec3{3, 3, 3}));
  EXPECT_THAT([&] { read(netcdf_with("nanometer", 1.5)); }, refuses("are in 'nanometer'"));
  EXPECT_THAT([&] { read(netcdf_with("angstrom", NC_FILL_DOUBLE)); }, refuses("are missing"));
  const std::filesystem::path cut = netcdf_with("angstrom", 1.5);
  std::filesystem::resize_file(cut, std::filesystem::file_size(cut) - 4);
  EXPECT_THAT([&] { read(cut); }, refuses("cut short"));
}

TEST_F(AmberFiles, APeriodicTopologyNeedsItsBox) {
  EXPECT_THAT([&] { dimer(with_pointer(27, '1'), places_); }, refuses("this file has no box"));
  EXPECT_NO_THROW(dimer(with_pointer(27, '1'), places_, {"system.periodic=[false, false, false]"}));
  EXPECT_NO_THROW(dimer(with_pointer(27, '1'), places_, {"system.box=[30, 30, 30]"}));
  EXPECT_THAT([&] { dimer(with_pointer(27, '2'), places_ + lengths_ + '\n'); },
              refuses("truncated octahedron"));
  EXPECT_NO_THROW(
      dimer(with_pointer(27, '2'), places_ + box_, {"system.periodic=[true, true, true]"}));
}

TEST_F(AmberFiles, WhatATopologyHasBesidesIsRefusedByName) {
  const auto section = [&](const std::string& name, const std::string& values) {
    return prmtop_ + "%FLAG " + name + "\n%FORMAT(10I8)\n" + values;
  };
  for (const auto& row : std::vector<std::array<std::string, 2>>{
           {with_pointer(20, '1'), "IFPERT"},
           {with_pointer(29, '1'), "IFCAP"},
           {with_pointer(30, '1'), "extra points that have a mass"},
           {section("IPOL", "       1\n"), "polarisation"},
           {section("LENNARD_JONES_DCOEF", "       1\n"), "12-6-4"},
           {section("CHARMM_UREY_BRADLEY_COUNT", "       0       0\n"), "CHAMBER"},
           {section("AMOEBA_FORCEFIELD", "       1\n"), "AMOEBA force field"},
           {section("CMAP_INDEX", ""), "CMAP_COUNT is missing"},
           {section("RADII", "       1\n"), "cut short"},
           {section("IROTAT", "       1     1"), "cut short"},
           {edited(prmtop_, "       0       3       1", "       1       2       1"),
            "three times"}}) {
    EXPECT_THAT([&] { dimer(row[0], places_); }, refuses(row[1]));
  }
}

TEST_F(AmberFiles, ChargedMoleculesThatParmedLeftWithNoLennardJonesTermsAreRefused) {
  const std::string toy =
      edited(edited(edited(prmtop_, "9.00000000E+05", "0.00000000E+00"), "8.00000000E+02",
                    "0.00000000E+00"),
             "  0.00000000E+00  0.00000000E+00", "  1.00000000E+00 -1.00000000E+00");
  EXPECT_NO_THROW(dimer(toy, places_));
  EXPECT_THAT([&] { dimer(toy + "%FLAG RADII\n%FORMAT(2I8)\n       1       1\n", places_); },
              refuses("no Lennard-Jones terms"));
}

}  // namespace
}  // namespace lockstep::testing::amber_files_test
