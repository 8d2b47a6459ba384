#include <cstdint>

#include "tests/fuzz/readers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tryst::read_any_bytes(TRYST_FUZZED_READER, {reinterpret_cast<const char*>(data), size});
  return 0;
}
