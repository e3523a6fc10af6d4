#include "formats/file.hpp"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>

namespace lockstep {
namespace {

TEST(StreamedFile, TwoWritersOfOneNameEachPublishAWholeFile) {
  const std::filesystem::path path = ::testing::TempDir() + "two-writers.txt";
  const auto text = [&] {
    std::ifstream file(path);
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  StreamedFile first(path);
  first.append("the first ");
  {
    StreamedFile second(path);
    second.append("the second");
    second.publish();
  }
  EXPECT_EQ(text(), "the second");
  first.append("writer");
  first.publish();
  EXPECT_EQ(text(), "the first writer");
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace lockstep
