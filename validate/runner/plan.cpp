#include "runner/plan.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sys/mman.h>

#include "sim/error.hpp"
#include "sim/formats/core_list.hpp"
#include "sim/noise/detour_file.hpp"
#include "traces/formats.hpp"
#include "traces/goal/reader.hpp"

namespace tryst {

// NOLINTBEGIN: the library's macros write this code
NLOHMANN_JSON_SERIALIZE_ENUM(Case::Language, {{Case::Language::lua, "lua"},
                                              {Case::Language::goal, "goal"},
                                              {Case::Language::trace, "trace"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PatternSource, file, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, name, source, parameters, language, wants_matches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CoreBinding, cores, may_take_any_core)
// NOLINTEND

namespace {

constexpr int plan_format = 2;

/// The reader takes a path, and a compute node may have no folder to write in.
Workload load_goal_text(const PatternSource& source) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(fdopen(memfd_create("goal", 0), "w"),
                                                             std::fclose);
  std::fwrite(source.text.data(), 1, source.text.size(), file.get());
  std::fflush(file.get());
  Workload workload = read_goal(fmt::format("/proc/self/fd/{}", fileno(file.get())));
  workload.file = source.file;
  return workload;
}

nlohmann::json injection_json(const std::optional<InjectedNoise>& noise) {
  if (!noise) return {};
  const NoiseConfig& config = noise->config;
  return {{"kind", config.kind},
          {"scope", config.scope},
          {"aligned", config.aligned},
          {"clock_error_s", config.clock_error.seconds()},
          {"cycle", format_detours(noise->cycle)}};
}

std::optional<InjectedNoise> read_injection(const nlohmann::json& json) {
  if (json.is_null()) return std::nullopt;
  return InjectedNoise{{.kind = json.at("kind"),
                        .scope = json.at("scope"),
                        .aligned = json.at("aligned"),
                        .clock_error = Time::from_seconds(json.at("clock_error_s"))},
                       parse_detours(json.at("cycle").get<std::string>(), "the plan")};
}

nlohmann::json probe_json(const std::optional<DetourProbe>& probe) {
  if (!probe) return {};
  return {{"span_ps", probe->span.count()}, {"threshold_ps", probe->threshold.count()}};
}

std::optional<DetourProbe> read_probe(const nlohmann::json& json) {
  if (json.is_null()) return std::nullopt;
  return DetourProbe{Time(json.at("span_ps").get<std::int64_t>()),
                     Time(json.at("threshold_ps").get<std::int64_t>())};
}

CollectiveConfig read_collectives(const nlohmann::json& json) {
  CollectiveConfig config{.selection = json.at("selection"),
                          .variables = json.value("variables", std::vector<std::string>())};
  if (const std::string text = json.value("selection_text", ""); !text.empty())
    config.selection_text = text;
  config.switches.limit = Bytes(json.value("switch_limit", std::int64_t{0}));
  return config;
}

void check_places(const Plan& plan) {
  const auto has_one_for_each = [&](const std::vector<std::int32_t>& list, std::int64_t limit) {
    return list.empty() || (std::ssize(list) == plan.ranks && std::ranges::min(list) >= 0 &&
                            std::ranges::max(list) < limit);
  };
  if ((plan.calibrates && !(plan.slots.empty() && plan.hosts.empty())) ||
      !has_one_for_each(plan.slots, most_listed_cores) ||
      !has_one_for_each(plan.hosts, std::ssize(plan.nodes)) ||
      std::ranges::any_of(plan.nodes, [](std::int32_t node) { return node < 0; }))
    throw InputError("not a plan: it does not place each of its ranks");
}

Plan read_plan(const nlohmann::json& json) {
  const auto list = [&](const char* name) { return json.value(name, std::vector<std::int32_t>()); };
  const nlohmann::json binding = json.value("binding", nlohmann::json());
  const nlohmann::json& sampling = json.at("sampling");
  return {
      .ranks = json.at("ranks"),
      .cases = json.at("cases"),
      .sampling = {.rounds = sampling.at("rounds"),
                   .repetitions = sampling.at("repetitions"),
                   .turn = Time::from_seconds(sampling.at("turn_s")),
                   .budget = Time::from_seconds(sampling.at("budget_s")),
                   .least_rounds = sampling.at("least_rounds"),
                   .precision = sampling.at("precision")},
      .seed = json.at("seed"),
      .collectives = read_collectives(json),
      .library_collectives = json.at("library_collectives"),
      .check_data = json.at("check_data"),
      .has_threads = json.at("has_threads"),
      .wants_returns = json.at("wants_returns"),
      .injected_noise = read_injection(json.value("injected_noise", nlohmann::json())),
      .detour_probe = read_probe(json.value("detour_probe", nlohmann::json())),
      .binding = binding.is_null() ? std::nullopt : std::optional(binding.get<CoreBinding>()),
      .slots = list("slots"),
      .hosts = list("hosts"),
      .nodes = list("nodes"),
      .calibrates = json.value("calibrates", false),
  };
}

}  // namespace

std::string case_name(std::string workload, const PatternParameters& parameters) {
  for (const auto& [name, value] : parameters) workload += fmt::format(" {}={}", name, value);
  return workload;
}

Workload load_case(const Case& item) {
  if (item.language == Case::Language::trace)
    return trace::load_replay(item.source.file, item.parameters);
  return item.language == Case::Language::goal ? load_goal_text(item.source)
                                               : load_pattern(item.source, item.parameters);
}

void refuse_for_real_mpi(const op::Recovery& call) {
  throw InputError(
      fmt::format("{} can only be simulated: the runner has no ULFM", name_of(call.kind)));
}

std::string runner_options(const Plan& plan) {
  std::string options = plan.has_threads ? " --threads" : "";
  if (plan.binding && plan.binding->may_take_any_core && plan.slots.empty()) {
    options += plan.binding->cores.empty() ? " --first-cores"
                                           : " --cores=" + format_core_list(plan.binding->cores);
  }
  return options;
}

std::string format_plan(const Plan& plan) {
  const nlohmann::json json = {
      {"format", plan_format},
      {"ranks", plan.ranks},
      {"cases", plan.cases},
      {"sampling",
       {{"rounds", plan.sampling.rounds},
        {"repetitions", plan.sampling.repetitions},
        {"turn_s", plan.sampling.turn.seconds()},
        {"budget_s", plan.sampling.budget.seconds()},
        {"least_rounds", plan.sampling.least_rounds},
        {"precision", plan.sampling.precision}}},
      {"seed", plan.seed},
      {"selection", plan.collectives.selection},
      {"selection_text", plan.collectives.selection_text.value_or("")},
      {"variables", plan.collectives.variables},
      {"switch_limit", plan.collectives.switches.limit.count()},
      {"library_collectives", plan.library_collectives},
      {"check_data", plan.check_data},
      {"has_threads", plan.has_threads},
      {"wants_returns", plan.wants_returns},
      {"injected_noise", injection_json(plan.injected_noise)},
      {"detour_probe", probe_json(plan.detour_probe)},
      {"binding", plan.binding ? nlohmann::json(*plan.binding) : nlohmann::json()},
      {"slots", plan.slots},
      {"hosts", plan.hosts},
      {"nodes", plan.nodes},
      {"calibrates", plan.calibrates},
  };
  return json.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

Plan parse_plan(std::string_view text, const std::string& file) {
  try {
    const auto json = nlohmann::json::parse(text);
    if (const int format = json.at("format"); format < 1 || format > plan_format) {
      throw InputError({file},
                       fmt::format("the plan has format {}, and this runner reads up to format {}",
                                   format, plan_format));
    }
    Plan plan = read_plan(json);
    located({file}, [&] { check_places(plan); });
    return plan;
  } catch (const nlohmann::json::exception& error) {
    throw InputError({file}, fmt::format("not a plan: {}", error.what()));
  }
}

}  // namespace tryst
