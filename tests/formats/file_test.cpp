#include "formats/file.hpp"

#include <gtest/gtest.h>

#include <csignal>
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

TEST(StreamedFile, AStopSignalRemovesWhatIsUnfinishedAndNothingElse) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const std::filesystem::path path = ::testing::TempDir() + "stopped-writer.txt";
  const auto write_until_stopped = [&] {
    std::signal(SIGTERM, SIG_DFL);
    PartialFile::remove_on_stop_signals();
    write_file(path, "whole");
    StreamedFile file(path);
    file.append("half");
    std::raise(SIGTERM);
  };
  EXPECT_EXIT(write_until_stopped(), ::testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(std::filesystem::file_size(path), 5U);
  EXPECT_FALSE(std::filesystem::exists(path.string() + ".partial"));
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace lockstep
