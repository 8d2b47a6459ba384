#include "traces/model/rank_checker.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst::trace {
namespace {

void require(bool condition, const char* cause) {
  if (!condition) throw InputError(cause);
}

void check_rank(Rank rank, Rank size) {
  if (rank >= 0 && rank < size) return;
  throw InputError(
      fmt::format("rank {} is out of range: the communicator has {}", rank, counted(size, "rank")));
}

void check_result(const Result& result, Rank size) {
  if (result.outcome == Result::Outcome::matched) check_rank(result.source, size);
}

void check_path(const Event& event) {
  require(event.path == DataPath::host || event.moves_data(), "it has no buffer to be on a GPU");
  if (event.path != DataPath::nccl) return;
  const bool is_known = event.kind == Event::Kind::collective
                            ? nccl_can_run({.kind = event.collective, .sizes = event.sizes})
                            : event.kind != Event::Kind::access && event.peer != any_source;
  require(is_known && event.bytes != unknown_size, "NCCL has no such call");
}

}  // namespace

RankChecker::RankChecker(RankSurvey& survey) : survey_(survey) {
  comms_[0].size = survey.header.ranks;
}

void RankChecker::check(const Event& event) {
  using enum Event::Kind;
  require(event.kind == receive || event.bytes != unknown_size, "its size is missing");
  check_path(event);
  switch (event.kind) {
    case send:
    case receive:
    case probe:
      check_message(event);
      break;
    case complete:
      for (const Completion& completion : event.completions) check_completion(completion);
      break;
    case collective:
      check_collective(event);
      break;
    case create:
    case declare:
      check_creation(event);
      break;
    case access:
      if (const Comm& window = window_of(event); event.peer != no_peer) {
        check_rank(event.peer, window.size);
      }
      break;
    case synchronise:
      check_synchronisation(event);
      break;
    case device:
      require(event.posts_request(), "a job for the GPU needs a request");
      break;
    case end:
      has_ended_ = true;
      break;
    case local:
    case unmodelled:
    case polls:
    case region:
      break;
  }
  if (event.posts_request()) post(event);
}

void RankChecker::finish() {
  for (const auto& [request, posted] : posted_) {
    if (posted.has_wildcard) survey_.distant_results[request] = {Result::Outcome::abandoned};
  }
}

RankChecker::Comm& RankChecker::comm_of(const Event& event) {
  const auto comm = comms_.find(event.comm);
  require(comm != comms_.end() && comm->second.size > 0, "the rank is not in its communicator");
  return comm->second;
}

RankChecker::Comm& RankChecker::window_of(const Event& event) {
  Comm& window = comm_of(event);
  require(window.is_window, "it needs a window");
  return window;
}

void RankChecker::check_message(const Event& event) {
  const Rank size = comm_of(event).size;
  const bool is_send = event.kind == Event::Kind::send;
  if (event.peer >= 0 || (is_send && event.peer != no_peer)) check_rank(event.peer, size);
  require(!is_send || event.tag != any_tag, "a send needs a tag");
  check_result(event.result, size);
}

void RankChecker::check_collective(const Event& event) {
  using enum CollectiveKind;
  const Rank size = comm_of(event).size;
  check_rank(event.peer, size);
  const CollectiveKind kind = event.collective;
  const bool needs_sizes = kind == allgatherv || kind == alltoallv;
  const bool takes_sizes =
      needs_sizes || kind == gatherv || kind == scatterv || kind == reduce_scatter;
  require(event.sizes.empty() ? !needs_sizes : takes_sizes && std::ssize(event.sizes) == size,
          "its sizes do not fit the communicator");
  require(std::ssize(event.receive_sizes) == (kind == alltoallv ? size : 0),
          "its sizes do not fit the communicator");
}

void RankChecker::check_creation(const Event& event) {
  const Creation& creation = event.creation;
  if (creation.size > 0) check_rank(creation.rank, creation.size);
  if (event.kind == Event::Kind::create) {
    const Rank size = comm_of(event).size;
    require(!event.posts_request() || (creation.size == size && !creation.is_window),
            "only a duplicate can be made without blocking");
  } else {
    std::vector<Rank> members = event.members;
    require(std::ssize(members) == creation.size && creation.size > 0 &&
                members[creation.rank] == survey_.header.rank && !creation.is_window,
            "the rank is not among the members that it declares");
    std::ranges::sort(members);
    check_rank(members.back(), survey_.header.ranks);
    require(std::ranges::adjacent_find(members) == members.end(), "a member is listed twice");
  }
  require(comms_.try_emplace(creation.number, Comm{creation.size, creation.is_window}).second,
          "the communicator exists already");
}

void RankChecker::check_synchronisation(const Event& event) {
  using enum op::Synchronise::Kind;
  Comm& window = window_of(event);
  if (event.peer == no_peer) return;
  const bool is_for_all = event.peer == op::Synchronise::all_targets;
  if (!is_for_all) check_rank(event.peer, window.size);
  switch (event.synchronisation) {
    case lock_shared:
    case lock_exclusive:
      require(is_for_all ? window.locks.empty() && event.synchronisation == lock_shared
                         : !window.locks.contains(op::Synchronise::all_targets),
              "its lock conflicts with one that is held");
      require(window.locks.insert(event.peer).second, "the target is locked already");
      break;
    case unlock:
      require(window.locks.erase(event.peer) > 0, "the target is not locked");
      break;
    case fence:
    case free:
      require(is_for_all, "it cannot have a target");
      break;
    case flush:
      break;
  }
}

void RankChecker::post(const Event& event) {
  require(event.request > last_request_, "its request is out of order");
  last_request_ = event.request;
  posted_.emplace_hint(
      posted_.end(), event.request,
      Posted{survey_.events, comm_of(event).size, event.kind == Event::Kind::receive,
             event.has_wildcard(), event.bytes});
}

void RankChecker::check_completion(const Completion& completion) {
  const auto entry = posted_.find(completion.request);
  require(entry != posted_.end(), "it completes a request that is not active");
  const Posted& posted = entry->second;
  const Result& result = completion.result;
  check_result(result, posted.comm_size);
  const bool is_truncated = posted.size != unknown_size && result.bytes > posted.size;
  if ((posted.is_receive && (is_truncated || result.outcome == Result::Outcome::cancelled)) ||
      (posted.has_wildcard && survey_.events - posted.position > lookahead)) {
    survey_.distant_results[completion.request] = result;
  }
  posted_.erase(entry);
}

}  // namespace tryst::trace
