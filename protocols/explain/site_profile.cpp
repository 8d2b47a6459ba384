#include "protocols/explain/site_profile.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <variant>

#include "protocols/calls/call_names.hpp"

namespace tryst {
namespace {

/// As in mpiP: what the call sends, or gives to a collective.
Bytes bytes_given(const Operation& operation, Bytes payloads) {
  if (const auto* send = std::get_if<op::Send>(&operation.call)) {
    return send->form == Form::persistent || send->peer == no_peer ? 0_B : send->bytes;
  }
  if (const auto* collective = std::get_if<op::Collective>(&operation.call)) {
    const CollectiveCall& call = *collective->call;
    if (collective->form == Form::persistent) return {};
    return std::accumulate(call.sizes.begin(), call.sizes.end(), call.size);
  }
  const bool starts_transfers = std::holds_alternative<op::Start>(operation.call) ||
                                std::holds_alternative<op::RunStage>(operation.call);
  return starts_transfers ? payloads : 0_B;
}

void add_use(SiteUse& sum, const SiteUse& part) {
  sum.calls += part.calls;
  sum.bytes += part.bytes;
  std::ranges::transform(sum.seconds, part.seconds, sum.seconds.begin(), std::plus());
}

}  // namespace

TimeByReason& SiteProfile::totals_before(const Processor& thread) {
  return thread.thread == 0 ? ranks_[thread.rank].before : threads_[{thread.rank, thread.thread}];
}

void SiteProfile::follows(const Processor& later, const Processor& earlier) {
  const bool is_forked =
      later.thread > 0 && earlier.thread == 0 && earlier.kind == Processor::Kind::application;
  if (is_forked) totals_before(later) = later.spent;
}

void SiteProfile::sends(Rank source, Rank /*destination*/, Bytes bytes) {
  ranks_[source].sent += bytes;
}

void SiteProfile::matched(const Request& receive, const Message& message) {
  if (message.send == no_id) return;
  if (message.send >= receivers_.size()) receivers_.resize(message.send + 1);
  receivers_[message.send] = receive.line;
}

void SiteProfile::picked_up(const Processor& processor, const Message& message) {
  const bool is_answer = processor.rank != message.destination;
  ranks_[processor.rank].awaited = !is_answer                         ? message.line
                                   : message.send < receivers_.size() ? receivers_[message.send]
                                                                      : 0;
}

SiteProfile::Row& SiteProfile::row_of(const Operation& operation) {
  const std::uint32_t line = by_line_ ? operation.line : 0;
  std::size_t& position = positions_[pair_key(line, function_number_of(operation))];
  if (position == 0) {
    rows_.push_back({line, function_of(operation)});
    position = rows_.size();
  }
  return rows_[position - 1];
}

void SiteProfile::returned(const Processor& thread, const Operation& operation) {
  RankState& rank = ranks_[thread.rank];
  TimeByReason& before = totals_before(thread);
  if (is_measured(thread.line) && enters_library(operation)) {
    Row& row = row_of(operation);
    const auto* wait = std::get_if<op::Wait>(&operation.call);
    row.use.calls += wait && wait->until == op::Wait::Until::sendrecv ? 1 : operation.calls;
    const auto* access = std::get_if<op::Access>(&operation.call);
    row.use.bytes += access ? access->bytes : bytes_given(operation, rank.sent);
    double waited = 0;
    for (const Reason reason : all_reasons) {
      if (thread.spent[reason] == before[reason]) continue;
      const double seconds = (thread.spent[reason] - before[reason]).seconds();
      row.use.seconds[static_cast<std::size_t>(reason)] += seconds;
      if (is_waiting(reason)) waited += seconds;
    }
    const std::uint32_t awaited = rank.awaited & ~outside_region;
    if (waited > 0 && awaited != 0 && by_line_) row.awaited[awaited] += waited;
  }
  before = thread.spent;
  rank.sent = {};
  rank.awaited = 0;
}

/// MPI_Sendrecv is three operations.
std::vector<SiteProfile::Row> SiteProfile::whole_calls() const {
  std::vector<Row> rows = rows_;
  std::map<std::uint32_t, std::int64_t> exchanges;
  for (const Row& row : rows) {
    if (row.call == "MPI_Sendrecv") exchanges[row.line] = row.use.calls;
  }
  for (Row& row : rows) {
    if (!exchanges.contains(row.line) || (row.call != "MPI_Isend" && row.call != "MPI_Irecv")) {
      continue;
    }
    row.use.calls = std::max<std::int64_t>(0, row.use.calls - exchanges[row.line]);
    if (row.use.calls == 0) row.call = "MPI_Sendrecv";
  }
  return rows;
}

std::vector<SiteUse> SiteProfile::sites(const SourceMap& source, const CriticalPath& path) const {
  std::map<CallSite, SiteUse> uses;
  std::map<CallSite, std::map<CallSite, double>> awaited;
  /// The site of the call that took longest on each line.
  std::map<std::uint32_t, std::pair<double, CallSite>> by_line;
  for (const Row& row : whole_calls()) {
    CallSite site = by_line_ ? source.site(row.line) : CallSite();
    if (site.call.empty()) site.call = row.call;
    add_use(uses[site], row.use);
    for (const auto& [line, seconds] : row.awaited) {
      awaited[site][line == row.line ? site : source.site(line)] += seconds;
    }
    by_line[row.line] = std::max(by_line[row.line], {row.use.time_s(), site});
  }
  for (const auto& [line, reason, time] : path.parts) {
    const auto site = by_line.find(line);
    if (line != 0 && reason != Reason::compute && site != by_line.end()) {
      uses[site->second.second].critical += time;
    }
  }

  std::vector<SiteUse> sites;
  for (auto& [site, use] : uses) {
    use.site = site;
    use.awaited.assign(awaited[site].begin(), awaited[site].end());
    std::ranges::stable_sort(use.awaited, std::greater(), &std::pair<CallSite, double>::second);
    sites.push_back(std::move(use));
  }
  std::ranges::stable_sort(sites, std::greater(), [](const SiteUse& use) {
    return std::pair(use.waiting_s(), use.time_s());
  });
  return sites;
}

}  // namespace tryst
