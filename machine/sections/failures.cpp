#include <fmt/format.h>

#include "machine/sections/sections.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {

template <>
struct Codec<PlannedFailure> {
  static std::string kind() { return "failure"; }

  static PlannedFailure read(const SettingValue& value) {
    const std::string text = to_lower(value.text());
    const std::size_t at = text.find(" at ");
    const auto words = split_words(std::string_view(text).substr(0, at));
    const bool is_any = words.size() == 2 && words[0] == "any";
    const std::string_view noun = words.size() == 2 ? words[is_any ? 1 : 0] : "";
    if (at == std::string::npos || (noun != "rank" && noun != "node")) {
      throw InputError(
          fmt::format(R"("{}" is no failure: write it as in "rank 3 at 5ms" or "any node at 2s")",
                      value.text()));
    }
    PlannedFailure failure{.victim = noun == "rank" ? Victim::rank : Victim::node,
                           .time = parse_time(trim(text.substr(at + 4)))};
    if (!is_any) failure.number = Codec<std::int32_t>::read({std::string(words[1])});
    return failure;
  }

  static SettingValue write(const PlannedFailure& failure) { return {to_string(failure)}; }
};

void declare_failures(ParameterTable& table, FailureConfig& failures) {
  table.begin_section("failures");
  table.add("kill", failures.kill,
            R"(What dies at a set time, as in "rank 3 at 5ms" or "any node at 2s".)");
  table.add("mtbf", failures.mtbf,
            "The mean time between random failures, in the whole job. Unless set, there are none.");
  table.add("victim", failures.victim, {"node", "rank"}, "What a random failure kills.");
  table.add("most", failures.most, "The largest number of random failures in a run.");
  table.add("detection_delay", failures.detection_delay,
            "The time from a rank's death until the other ranks' libraries know of it.");
}

}  // namespace tryst
