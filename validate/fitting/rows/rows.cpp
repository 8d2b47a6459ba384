#include "validate/fitting/rows/rows.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "collectives/planner.hpp"
#include "sim/parallel.hpp"
#include "sim/text.hpp"
#include "study/simulate.hpp"
#include "validate/cases/suite.hpp"
#include "validate/fitting/rows/prediction.hpp"

namespace tryst {
namespace {

/// A copy or a reduction takes the simulator a small part of a message's time.
constexpr double local_step_effort = 0.04;
constexpr double rendezvous_effort = 1.5;

std::string parameter_of(const MeasuredCase& measured, const std::string& name,
                         const std::string& otherwise) {
  const auto found = measured.item.parameters.find(name);
  return found == measured.item.parameters.end() ? otherwise : found->second;
}

std::optional<CollectiveCall> call_of(const Row& row) {
  const MeasuredCase& measured = *row.measured;
  const auto* name = std::ranges::find(collective_names, row.pattern());
  if (name == collective_names.end() || name->ends_with('v')) return std::nullopt;
  // NCCL's own rule chooses its algorithm.
  if (measured.path() == DataPath::nccl) return std::nullopt;
  return CollectiveCall{
      .kind = static_cast<CollectiveKind>(name - collective_names.begin()),
      .size = row.size,
      .element_size = parse_bytes(parameter_of(measured, "element_size", "4")),
      .algorithm = parameter_of(measured, "algorithm", ""),
      .radix = static_cast<int>(to_integer(parameter_of(measured, "k", "0")).value_or(0)),
      .segment = parse_bytes(parameter_of(measured, "segment", "0")),
      .path = measured.path()};
}

std::string series_name(MeasuredCase measured) {
  measured.item.parameters.erase("size");
  measured.item.parameters.erase("iterations");
  measured.item.name = case_name(measured.item.source.file, measured.item.parameters);
  return measured.name();
}

std::string family_name(MeasuredCase measured) {
  measured.ranks = 0;
  return series_name(std::move(measured));
}

double effort_of_step(const Step& step, const ProtocolConfig& config) {
  if (step.kind != Step::Kind::send && step.kind != Step::Kind::recv) return local_step_effort;
  const SharedMemoryConfig& shared = config.shared_memory;
  if (step.bytes <= shared.eager_limit.value_or(config.mpi.eager_limit)) return 0.5;
  const std::int64_t fragments =
      shared.copy == CopyMethod::double_copy ? step.bytes / shared.fragment_size : 0;
  return rendezvous_effort / 2 + static_cast<double>(fragments);
}

double effort_of_collective(const Row& row, const CollectiveCall& call, const Machine& machine) {
  const MeasuredCase& measured = *row.measured;
  const std::vector<Locality> localities =
      localities_of(placement_of(measured), machine_for(measured, machine));
  Planner planner(machine.collectives, localities);
  const Communicators communicators(measured.ranks);
  const auto effort_for = [&](Rank rank, double ranks_alike) {
    Schedule schedule = planner.plan(call, communicators[CommId::world], rank);
    double effort = ranks_alike;
    for (const Stage* stage = schedule.next(); stage != nullptr && effort <= most_effort;
         stage = schedule.next()) {
      for (const Step& step : stage->steps)
        effort += ranks_alike * effort_of_step(step, machine.protocols);
    }
    return effort;
  };
  // The root may do far more than any other.
  const double half = (measured.ranks - 1) / 2.0;
  return effort_for(0, 1) + effort_for(measured.ranks / 3, half) +
         effort_for(measured.ranks - 1, half);
}

}  // namespace

Bytes size_of(const MeasuredCase& measured) {
  return parse_bytes(parameter_of(measured, "size", "0"));
}

bool Row::is_undisclosed() const {
  return call && measured->ranks > 2 &&
         (call->algorithm.empty() || call->algorithm == library_algorithm);
}

std::string Row::pattern() const {
  return std::filesystem::path(measured->item.source.file).stem();
}

std::int64_t effort_of(const Row& row, const Machine& machine) {
  const MeasuredCase& measured = *row.measured;
  if (!row.call) return predict({&measured, 1}, machine).front().payloads + measured.ranks;
  const std::int64_t calls = to_integer(parameter_of(measured, "iterations", "1")).value_or(1);
  return calls * static_cast<std::int64_t>(located(measured.where, [&] {
           return effort_of_collective(row, *row.call, machine);
         }));
}

std::vector<Row> rows_of(std::span<const MeasuredCase> cases, const Machine& machine) {
  std::vector<Row> rows(cases.size());
  for_each_in_parallel(rows.size(), [&](std::size_t i) {
    Row& row = rows[i];
    row.measured = &cases[i];
    row.series = series_name(cases[i]);
    row.family = family_name(cases[i]);
    located(cases[i].where, [&] {
      row.size = size_of(cases[i]);
      row.call = call_of(row);
    });
    row.effort = effort_of(row, machine);
  });
  std::ranges::stable_sort(rows, {}, [](const Row& row) { return std::tie(row.series, row.size); });
  return rows;
}

void update_efforts(std::span<Row> rows, const Machine& machine) {
  for_each_in_parallel(rows.size(), [&](std::size_t i) {
    if (rows[i].call) rows[i].effort = effort_of(rows[i], machine);
  });
}

std::vector<std::vector<std::int64_t>> efforts_of(const std::vector<std::span<Row>>& all) {
  std::vector<std::vector<std::int64_t>> efforts;
  for (const std::span<Row> series : all)
    std::ranges::transform(series, std::back_inserter(efforts.emplace_back()), &Row::effort);
  return efforts;
}

std::vector<std::span<Row>> series_of(std::span<Row> rows) {
  std::vector<std::span<Row>> all;
  for (auto first = rows.begin(); first != rows.end();) {
    const auto end = std::find_if(first, rows.end(),
                                  [&](const Row& row) { return row.series != first->series; });
    all.emplace_back(first, end);
    first = end;
  }
  return all;
}

}  // namespace tryst
