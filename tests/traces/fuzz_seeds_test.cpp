#include "sim/files/files.hpp"
#include "tests/fuzz/readers.hpp"
#include "tests/support/support.hpp"

namespace tryst {
namespace {

TEST(FuzzSeeds, AreAcceptedWholeAndSurvivedInPart) {
  for (const std::string_view reader : fuzzed_readers) {
    const auto seeds = source_path("tests/fuzz/seeds") / reader;
    for (const auto& seed : std::filesystem::directory_iterator(seeds)) {
      const std::string bytes = read_text(seed);
      EXPECT_TRUE(read_any_bytes(reader, bytes)) << seed.path();
      for (std::size_t size = 0; size < bytes.size(); size += 1 + size / 4) {
        read_any_bytes(reader, bytes.substr(0, size));
      }
    }
  }
}

}  // namespace
}  // namespace tryst
