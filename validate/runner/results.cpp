#include "runner/results.hpp"

#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "runner/overloaded.hpp"

namespace tryst {
namespace {

using Json = nlohmann::json;

constexpr int results_format = 1;
constexpr std::string_view record_mark = "@tryst ";

Json record_json(const record::Start& start) {
  return {{"record", "start"},
          {"format", results_format},
          {"library", start.library},
          {"ranks", start.ranks}};
}

Json record_json(const record::More& /*more*/) { return {{"record", "more"}}; }

Json record_json(const record::Cases& cases) {
  return {{"record", "cases"}, {"count", cases.count}};
}

Json record_json(const Site& site) {
  return {{"record", "site"},  {"host", site.host},   {"socket", site.socket},
          {"numa", site.numa}, {"cores", site.cores}, {"oversubscribed", site.is_oversubscribed},
          {"core", site.core}, {"cache", site.cache}};
}

Json record_json(const NodeShape& node) {
  return {{"record", "node"},
          {"cores", node.cores},
          {"threads_per_core", node.threads_per_core},
          {"sockets", node.sockets},
          {"numa_per_socket", node.numa_per_socket},
          {"cores_per_cache", node.cores_per_cache},
          {"cache_bytes", node.cache_size.count()}};
}

Json record_json(const record::Turn& turn) {
  Json seconds = Json::array();
  for (const Time time : turn.times) seconds.push_back(time.seconds());
  return {{"record", "turn"},
          {"case", turn.index},
          {"round", turn.round},
          {"times_s", seconds},
          {"interpreted", turn.is_interpreted}};
}

Json record_json(const record::Matched& matched) {
  return {{"record", "match"},
          {"case", matched.index},
          {"rank", matched.rank},
          {"receive", matched.match.receive},
          {"source", matched.match.source},
          {"tag", matched.match.tag},
          {"bytes", matched.match.bytes.count()}};
}

Json record_json(const record::Returned& returned) {
  return {{"record", "return"},
          {"case", returned.index},
          {"rank", returned.rank},
          {"line", returned.what.line},
          {"time_s", returned.what.time.seconds()}};
}

Json record_json(const Detour& detour) {
  return {{"record", "detour"},
          {"start_ps", detour.start.count()},
          {"duration_ps", detour.duration.count()}};
}

Json record_json(const record::End& /*end*/) { return {{"record", "end"}}; }

record::Start read_start(const Json& json) {
  if (const int format = json.at("format"); format != results_format) {
    throw InputError(fmt::format("the results have format {}, and this Tryst reads format {}",
                                 format, results_format));
  }
  return {json.at("library"), json.at("ranks")};
}

record::Turn read_turn(const Json& json) {
  record::Turn turn{json.at("case"), json.at("round"), {}, json.at("interpreted")};
  for (const double seconds : json.at("times_s")) turn.times.push_back(Time::from_seconds(seconds));
  return turn;
}

Record read_record(const Json& json) {
  const std::string kind = json.at("record");
  if (kind == "start") return read_start(json);
  if (kind == "more") return record::More{};
  if (kind == "cases") return record::Cases{json.at("count")};
  if (kind == "site") {
    return Site{json.at("host"),
                json.at("socket"),
                json.at("numa"),
                json.at("cores"),
                json.at("oversubscribed"),
                json.value("core", -1),
                json.value<std::int16_t>("cache", 0)};
  }
  if (kind == "node") {
    return NodeShape{json.at("cores"),           json.at("threads_per_core"),
                     json.at("sockets"),         json.at("numa_per_socket"),
                     json.at("cores_per_cache"), Bytes(json.at("cache_bytes").get<std::int64_t>())};
  }
  if (kind == "turn") return read_turn(json);
  if (kind == "match") {
    const Bytes bytes(json.at("bytes").get<std::int64_t>());
    return record::Matched{json.at("case"),
                           json.at("rank"),
                           {json.at("receive"), json.at("source"), json.at("tag"), bytes}};
  }
  if (kind == "return") {
    return record::Returned{
        json.at("case"), json.at("rank"), {json.at("line"), Time::from_seconds(json.at("time_s"))}};
  }
  if (kind == "detour") {
    return Detour{Time(json.at("start_ps").get<std::int64_t>()),
                  Time(json.at("duration_ps").get<std::int64_t>())};
  }
  if (kind == "end") return record::End{};
  throw InputError(fmt::format("unknown record \"{}\"", kind));
}

template <class T>
T& recorded_entry(std::vector<T>& entries, std::size_t index, std::string_view noun) {
  if (index >= entries.size()) throw InputError(fmt::format("there is no {} {}", noun, index));
  return entries[index];
}

}  // namespace

std::vector<Locality> localities_of(std::span<const Site> sites) {
  std::map<std::string_view, Locality> next_on_host;
  std::vector<Locality> localities;
  for (const Site& site : sites) {
    const Locality first{.node = static_cast<std::int32_t>(next_on_host.size())};
    Locality& next = next_on_host.try_emplace(site.host, first).first->second;
    localities.push_back({next.node, next.slot++, site.socket, site.numa, site.cache});
  }
  return localities;
}

std::string format_record(const Record& record) {
  const Json json = std::visit([](const auto& kind) { return record_json(kind); }, record);
  return std::string(record_mark) + json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

bool holds_record(std::string_view line) {
  return line.find(record_mark) != std::string_view::npos;
}

Record parse_record(std::string_view line) {
  try {
    return read_record(Json::parse(line.substr(line.find(record_mark) + record_mark.size())));
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("a damaged record: {}", error.what()));
  }
}

void add_record(Results& results, const Record& record) {
  std::visit(Overloaded{
                 [&](const record::Start& start) { results.library = start.library; },
                 [&](const record::Cases& cases) { results.cases.resize(cases.count); },
                 [&](const Site& site) { results.sites.push_back(site); },
                 [&](const record::Turn& turn) {
                   CaseResult& result = recorded_entry(results.cases, turn.index, "case");
                   for (const Time time : turn.times) result.samples.push_back({turn.round, time});
                   result.is_interpreted |= turn.is_interpreted;
                 },
                 [&](const record::Matched& matched) {
                   CaseResult& result = recorded_entry(results.cases, matched.index, "case");
                   result.matches.resize(results.sites.size());
                   recorded_entry(result.matches, matched.rank, "rank").push_back(matched.match);
                 },
                 [&](const record::Returned& returned) {
                   CaseResult& result = recorded_entry(results.cases, returned.index, "case");
                   result.returns.resize(results.sites.size());
                   recorded_entry(result.returns, returned.rank, "rank").push_back(returned.what);
                 },
                 [&](const Detour& detour) { results.detours.push_back(detour); },
                 [&](const NodeShape& node) { results.node = node; },
                 [](const auto&) {},
             },
             record);
}

}  // namespace tryst
