#include "runner/job/stage.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "sim/error.hpp"

namespace tryst {

// NOLINTBEGIN: the library's macro writes this code
NLOHMANN_JSON_SERIALIZE_ENUM(JobStage::Kind, {{JobStage::Kind::survey, "survey"},
                                              {JobStage::Kind::probes, "probes"},
                                              {JobStage::Kind::rows, "rows"}})
// NOLINTEND

namespace {

constexpr std::string_view stage_mark = "@tryst-stage ";

bool is_whole(const JobStage& stage) {
  const auto is_count = [](std::int64_t messages) { return messages > 0; };
  return !stage.ranks.empty() && std::ssize(stage.ranks) == stage.plan.ranks &&
         std::ranges::all_of(stage.messages, is_count) &&
         (stage.kind != JobStage::Kind::rows || stage.messages.size() == stage.plan.cases.size());
}

}  // namespace

std::string format_stage(const JobStage& stage) {
  const nlohmann::json json = {{"kind", stage.kind},
                               {"ranks", stage.ranks},
                               {"plan", nlohmann::json::parse(format_plan(stage.plan))},
                               {"label", stage.label},
                               {"messages", stage.messages}};
  return std::string(stage_mark) + json.dump();
}

bool holds_stage(std::string_view line) { return line.find(stage_mark) != std::string_view::npos; }

JobStage parse_stage(std::string_view line) {
  try {
    const auto json = nlohmann::json::parse(line.substr(line.find(stage_mark) + stage_mark.size()));
    JobStage stage{json.at("kind"), json.at("ranks"),
                   parse_plan(json.at("plan").dump(), "its plan"), json.at("label"),
                   json.at("messages")};
    if (!is_whole(stage)) throw InputError("a damaged stage: it does not fit its plan");
    return stage;
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("a damaged stage: {}", error.what()));
  }
}

}  // namespace tryst
