#include <nlohmann/json.hpp>

#include "report/run/explanation.hpp"
#include "report/run/run_report.hpp"
#include "report/trust/trust_report.hpp"
#include "study/summary.hpp"

namespace tryst {
namespace {

Json split_json(const TimeSplit& split) {
  return {{"compute_s", split.compute.seconds()},
          {"mpi_s", split.mpi.seconds()},
          {"waiting_s", split.waiting.seconds()}};
}

Json protocols_json(const JobResult& job) {
  Json protocols = Json::object();
  for (const ProtocolUse& use : job.protocols) {
    protocols[std::string(use.name)] = {{"messages", use.messages}, {"bytes", use.bytes.count()}};
  }
  return protocols;
}

Json shortages_json(const JobResult& job) {
  Json shortages = Json::array();
  for (const Shortage& shortage : job.shortages) {
    shortages.push_back({{"key", shortage.key},
                         {"count", shortage.count},
                         {"of", shortage.noun},
                         {"effect", shortage.effect},
                         {"places", shortage.places},
                         {shortage.holder, shortage.worst_place}});
  }
  return shortages;
}

Json links_json(const RunResult& result) {
  Json links = Json::array();
  for (const LinkLoad& link : result.busiest_links) {
    links.push_back({{"name", link.name},
                     {"bytes", link.bytes.count()},
                     {"utilisation", utilisation(link, result.job.time)}});
  }
  return links;
}

Json algorithms_json(const RunResult& result) {
  Json algorithms = Json::array();
  for (const AlgorithmChoice& choice : result.algorithms) {
    algorithms.push_back({{"collective", name_of(choice.kind)},
                          {"ranks", choice.ranks},
                          {"size", choice.size.count()},
                          {"largest_size", choice.largest_size.count()},
                          {"algorithm", choice.algorithm},
                          {"k", choice.radix},
                          {"segment", choice.segment.count()},
                          {"reason", choice.reason},
                          {"fallback", choice.is_fallback}});
  }
  return algorithms;
}

void add_parts_of_run(Json& fields, const Workload& workload, const RunResult& result) {
  if (const auto& region = result.job.region) {
    fields["region"] = {
        {"name", workload.region},        {"ranks", region->ranks},
        {"visits", region->visits},       {"start_s", region->start.seconds()},
        {"end_s", region->end.seconds()}, {"whole_run_s", region->run_time.seconds()}};
  }
  if (!result.job.region_names.empty()) fields["regions"] = result.job.region_names;
  if (const auto& loop = result.loop) {
    fields["loop"] = {{"steps", loop->steps},
                      {"step_s", (loop->time / loop->steps).seconds()},
                      {"time_s", loop->time.seconds()}};
  }
  if (const auto& removed = workload.interruptions) {
    fields["interruptions"] = {{"removed_s", removed->removed_s},
                               {"recorded_compute_s", removed->recorded_s}};
  }
}

void add_per_rank(Json& fields, const JobResult& job) {
  const auto add = [&](const char* name, auto time_of) {
    Json& seconds = fields[name];
    for (const RankResult& rank : job.ranks) seconds.push_back(time_of(rank).seconds());
  };
  add(job.region ? "region_s" : "finish_s", [](const RankResult& rank) { return rank.finish; });
  add("compute_s", [](const RankResult& rank) { return split_of(rank.reasons).compute; });
  add("mpi_s", [](const RankResult& rank) { return split_of(rank.reasons).mpi; });
  add("waiting_s", [](const RankResult& rank) { return split_of(rank.reasons).waiting; });
  for (const RankResult& rank : job.ranks)
    fields["rank_reasons"].push_back(reasons_json(rank.reasons));
}

}  // namespace

Json run_fields(const Scenario& scenario, const RunResult& result, const RunDetails& details) {
  const JobResult& job = result.job;
  Json fields{
      {"workload", scenario.request.workload},
      {"machine", scenario.machine.name},
      {"ranks", scenario.placement.size()},
      {"nodes", nodes_used(scenario.placement)},
      {"seed", scenario.request.seed},
      {"time_s", job.time.seconds()},
      {"mean_rank", split_json(split_of(mean_reasons(job.ranks)))},
      {"reasons", reasons_json(mean_reasons(job.ranks))},
      {"messages", job.messages},
      {"bytes", job.bytes.count()},
      {"hop_bytes", job.hop_bytes.count()},
      {"protocols", protocols_json(job)},
      {"unexpected_messages", job.unexpected_messages},
      {"resent_messages", job.resent_messages},
      {"control_messages", job.control_messages},
      {"shortages", shortages_json(job)},
      {"busiest_links", links_json(result)},
      {"algorithms", algorithms_json(result)},
      {"trust", trust_json(trust_in(scenario, result))},
      {"warnings", job.warnings},
  };
  add_parts_of_run(fields, scenario.workload, result);
  add_explanation(fields, scenario, job);
  if (details.per_rank) add_per_rank(fields, job);
  return fields;
}

std::string run_json(const Scenario& scenario, const RunResult& result, const RunDetails& details) {
  return json_document(run_fields(scenario, result, details));
}

}  // namespace tryst
