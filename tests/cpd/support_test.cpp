#include <gmock/gmock.h>

#include <atomic>
#include <thread>
#include <vector>

#include "cpd/support/atomic_file.h"
#include "cpd/support/crc32.h"
#include "cpd/support/error.h"
#include "cpd/support/input_file.h"
#include "cpd/support/instruction_set.h"
#include "cpd/support/mapped_file.h"
#include "cpd/support/platform.h"
#include "cpd/support/random.h"
#include "cpd/support/text.h"
#include "tests/cpd/checks.h"
#include "tests/support/samples.h"

namespace chase::testing {
namespace {

namespace fs = std::filesystem;

TEST(AtomicFile, WithoutACommitTheOldFileStaysAlone) {
  const ScratchFolder folder;
  write_file(folder / "a", "old");
  AtomicFile(folder / "a").write("new");
  EXPECT_EQ(read_file(folder / "a"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

#ifndef _WIN32
TEST(AtomicFile, KeepsALinkAndThePermissions) {
  const ScratchFolder folder;
  write_file(folder / "a", "old");
  fs::permissions(folder / "a", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("a", folder / "link");
  write_file(folder / "link", "new");
  EXPECT_EQ(read_file(folder / "a"), "new");
  EXPECT_EQ(fs::status(folder / "a").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(AtomicFile, MakesTheFileThatADanglingLinkNames) {
  const ScratchFolder folder;
  fs::create_directory(folder / "deep");
  fs::create_symlink("deep/middle", folder / "link");
  fs::create_symlink("../a", folder / "deep" / "middle");
  write_file(folder / "link", "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(read_file(folder / "a"), "new");
}

TEST(AtomicFile, RefusesARingOfLinksAndAnOverlongNameAtOnce) {
  const ScratchFolder folder;
  fs::create_symlink("ring", folder / "ring");
  EXPECT_THROW(check_writable(folder / "ring"), IoError);
  EXPECT_THROW(check_writable(folder / std::string(300, 'a')), IoError);
}
#endif

TEST(AtomicFile, OfTwoWritersTheLastToCommitStandsWhole) {
  const ScratchFolder folder;
  AtomicFile first(folder / "a");
  AtomicFile second(folder / "a");
  first.write("first");
  second.write("the second");
  second.commit();
  first.commit();
  EXPECT_EQ(read_file(folder / "a"), "first");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST(AtomicFile, AFailureNamesTheFileAndTheReason) {
  const ScratchFolder folder;
  EXPECT_THAT(message_of<IoError>([&] { check_writable(folder / "none" / "a"); }),
              ::testing::ContainsRegex("none.a: cannot write: No such file"));
  EXPECT_THROW(check_writable(folder.path()), IoError);
}

TEST(Files, KeepEveryByteUnderANameOfAnyScript) {
  const ScratchFolder folder;
  const fs::path path = folder.path() / u8"\u5730\u56fe \u043a\u0430\u0440\u0442\u0430";
  const std::string bytes("a\r\nb\n\x1a\0\xff", 8);  // text mode would change them, and stop early
  write_file(path, bytes);
  EXPECT_EQ(fs::directory_iterator(folder.path())->path(), path);
  EXPECT_EQ(read_file(path), bytes);
  EXPECT_EQ(map_input(Input::open(path), {}).bytes(), bytes);
  EXPECT_TRUE(Descriptor::append_to(path).write("\n"));
  EXPECT_EQ(Descriptor(platform::open(path, platform::Access::read)).read_to_end(), bytes + "\n");
  EXPECT_THAT(message_of<InputError>([&] { read_file(path / "a"); }),
              ::testing::HasSubstr("\xe5\x9c\xb0\xe5\x9b\xbe "));
  write_file(path, "");
  EXPECT_TRUE(map_file(path).empty());
}

TEST(Files, AreLockedByOneAloneOrByManyTogether) {
  const ScratchFolder folder;
  const auto open = [&] { return Descriptor::append_to(folder / "lock"); };
  Descriptor first = open();
  Descriptor second = open();
  const Descriptor third = open();
  EXPECT_TRUE(platform::lock(first.number(), true) && platform::lock(second.number(), true));
  EXPECT_FALSE(platform::lock(third.number(), false));
  EXPECT_TRUE(first.close() && second.close());
  EXPECT_TRUE(third.try_lock());
  EXPECT_FALSE(platform::lock(open().number(), true));
}

TEST(Threads, EachHasItsOwnItemWhichIsWholeWhenItEnds) {
  static std::atomic<int> sum;
  sum = 0;
  struct Item {
    std::vector<int> numbers;
    ~Item() { sum += numbers.size() == 1 ? numbers[0] : 1000; }
  };
  for (int i = 1; i <= 10; ++i)
    std::thread([i] { platform::of_this_thread<Item>().numbers.push_back(i); }).join();
  EXPECT_EQ(sum, 55);
}

TEST(Crc32, GivesThePublishedCheckValuesInOnePieceOrTwo) {
  EXPECT_EQ(crc32("123456789"), 0xcbf43926);
  EXPECT_EQ(crc32(" the lazy dog", crc32("The quick brown fox jumps over")), 0x414fa339);
}

TEST(Crc32, MatchesTheDefinitionAtEveryLengthAndAlignment) {
  Random random(1);
  std::string bytes(1100, 0);
  for (char& byte : bytes) byte = static_cast<char>(random.next());
  for (std::uint32_t start = 0; start < 34; ++start) {
    const ChosenSet set(start < 17 ? instruction_sets().front() : "portable");
    std::uint32_t remainder = ~start;
    for (std::size_t size = 0; start + size < bytes.size(); ++size) {
      ASSERT_EQ(crc32({bytes.data() + start, size}, start), ~remainder) << size;
      remainder ^= static_cast<std::uint8_t>(bytes[start + size]);
      for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1) * 0xedb88320;
    }
  }
}

TEST(Random, GivesSplitMix64sPublishedSequence) {
  Random random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317U);
  EXPECT_EQ(random.next(), 3203168211198807973U);
}

TEST(Random, ASampleIsDistinctAscendingAndEven) {
  std::vector<int> hits(10);
  Random random(1);
  for (int trial = 0; trial < 10'000; ++trial) {
    const auto sample = random.sample(hits.size(), 3);
    ASSERT_TRUE(sample.size() == 3 && sample[0] < sample[1] && sample[1] < sample[2]);
    for (const std::size_t i : sample) ++hits[i];
  }
  for (const int count : hits) EXPECT_NEAR(count, 3000, 200);
}

TEST(Text, AMisspeltNameGetsTheNearest) {
  EXPECT_EQ(unknown_name("command", "Biuld", {"run", "build"}),
            "unknown command 'Biuld'; did you mean 'build'? (choose from run, build)");
}

}  // namespace
}  // namespace chase::testing
