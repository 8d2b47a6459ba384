// In place of library/, where the OTF2 library is not installed.

#include "sim/error.hpp"
#include "traces/otf2/otf2.hpp"

namespace tryst::trace {
namespace {

[[noreturn]] void ask_for_otf2() {
  throw InputError(
      "this needs the OTF2 library, which was not found when Tryst was built: install "
      "libopen-trace-format2-dev and build again");
}

}  // namespace

Trace read_otf2(const std::filesystem::path& /*anchor*/, const Limits& /*limits*/) {
  ask_for_otf2();
}

std::vector<std::string> write_otf2(const Trace& /*trace*/,
                                    const std::filesystem::path& /*folder*/) {
  ask_for_otf2();
}

}  // namespace tryst::trace
