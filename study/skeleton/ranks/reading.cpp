#include "study/skeleton/ranks/reading.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "traces/model/matched_events.hpp"

namespace tryst::skeleton {
namespace {

using trace::Event;
using Outcome = trace::Result::Outcome;

/// Sites go by name, since each trace numbers them in its own way.
class SiteNames {
 public:
  explicit SiteNames(const trace::Trace& trace) {
    for (std::uint32_t site = 1; trace.sites && site <= trace.sites->size(); ++site) {
      auto place = trace.sites->site(site);
      place.file = std::filesystem::path(place.file).filename();
      names_.push_back(to_string(place));
    }
  }

  std::string of(const Event& event) const {
    const bool is_known = event.site != 0 && !names_[event.site - 1].empty();
    return is_known ? names_[event.site - 1] : std::string(event.function);
  }

 private:
  std::vector<std::string> names_;
};

double sum_of(const std::vector<Bytes>& sizes) {
  return static_cast<double>(std::accumulate(sizes.begin(), sizes.end(), Bytes()).count());
}

std::string verb_of(const Event& event, std::string_view blocking) {
  return (event.posts_request() ? "i" : "") + std::string(blocking);
}

std::string collective_options(const Event& event) {
  std::vector<std::string> options;
  if (event.element > 1_B && event.element != CollectiveCall().element_size) {
    options.push_back(fmt::format("element_size = {}", event.element.count()));
  }
  if (!event.algorithm.empty()) options.push_back(fmt::format("algorithm = {:?}", event.algorithm));
  if (event.radix > 1) options.push_back(fmt::format("k = {}", event.radix));
  if (event.segment > 0_B) options.push_back(fmt::format("segment = {}", event.segment.count()));
  return fmt::format("{}", fmt::join(options, ", "));
}

class CallReader {
 public:
  CallReader(const trace::Trace& trace, const SiteNames& sites, Rank rank,
             const std::set<std::string>& sparse_exchanges, Shapes& shapes, Run& run)
      : trace_(trace),
        sites_(sites),
        rank_(rank),
        sparse_exchanges_(sparse_exchanges),
        shapes_(shapes),
        run_(run),
        calls_(run.ranks[rank]) {}

  void read() {
    trace::MatchedEvents events(trace_.ranks[rank_]);
    while (const Event* event = events.next()) take(*event);
    sort_by_peer(calls_, [](Rank peer) { return peer; });
  }

 private:
  using Kind = Shape::Kind;

  /// The calls from `first` to before `last` complete with one request.
  struct Posted {
    std::size_t first = 0;
    std::size_t last = 0;
  };

  void take(const Event& event) {
    compute_ += event.compute.seconds();
    if (!event.is_poll) compute_ += spin_;
    spin_ = 0;
    const std::size_t first = calls_.size();
    switch (event.kind) {
      case Event::Kind::send:
      case Event::Kind::receive:
        take_message(event);
        break;
      case Event::Kind::probe:
        has_probed_any_ = event.peer == any_source;
        break;
      case Event::Kind::polls:
        compute_ += event.polls.work.seconds();
        spin_ = event.polls.spin.seconds();
        break;
      case Event::Kind::complete:
        take_completion(event);
        break;
      case Event::Kind::collective:
        take_collective(event);
        break;
      case Event::Kind::create:
        take_creation(event);
        break;
      case Event::Kind::access:
      case Event::Kind::synchronise:
        take_one_sided(event);
        break;
      case Event::Kind::unmodelled:
        compute_ += event.duration.seconds();
        break;
      case Event::Kind::region:
        if (event.region == op::Region::profiled) {
          add(event,
              {.kind = Kind::pcontrol, .verb = "pcontrol", .options = event.opens ? "1" : "0"});
        }
        break;
      case Event::Kind::end:
        add(event, {.kind = Kind::end});
        break;
      default:
        break;
    }
    if (event.posts_request()) posted_[event.request] = {first, calls_.size()};
  }

  Call& add(const Event& event, Shape shape, Bytes bytes = {}) {
    shape.site = sites_.of(event);
    return calls_.emplace_back(Call{.shape = shapes_.id_of(shape),
                                    .bytes = static_cast<double>(std::max(bytes, 0_B).count()),
                                    .compute = std::exchange(compute_, 0)});
  }

  Rank in_world(const Event& event, Rank peer) const {
    return trace_.comm(rank_, event.comm).to_world(peer);
  }

  void add_message(const Event& event, Kind kind, std::string verb, Rank peer, Bytes bytes) {
    const bool posts = verb.starts_with('i');
    Call& call = add(event,
                     {.kind = kind,
                      .verb = std::move(verb),
                      .options = event.is_strided ? "contiguous = false" : "",
                      .posts_request = posts},
                     bytes);
    (kind == Kind::send ? call.to : call.from) = in_world(event, peer);
    if (kind == Kind::send) call.bytes_sent = call.bytes;
  }

  void take_message(const Event& event) {
    const bool was_probed = std::exchange(has_probed_any_, false);
    const Rank peer = trace::sender_of(event).source;
    run_.names_null_peers |= event.peer == no_peer;
    if (event.peer == no_peer || event.result.outcome == Outcome::cancelled) return;
    if (event.kind == Event::Kind::send) {
      constexpr std::array verbs{"send", "ssend", "bsend", "send"};
      add_message(event, Kind::send, verb_of(event, verbs[static_cast<std::size_t>(event.mode)]),
                  event.peer, event.bytes);
    } else if (peer >= 0) {
      add_message(event, Kind::receive, verb_of(event, "recv"), peer,
                  event.result.outcome == Outcome::matched ? event.result.bytes : event.bytes);
      calls_.back().has_any_order = was_probed || event.peer == any_source;
    }
  }

  void take_completion(const Event& event) {
    std::vector<std::size_t> completed;
    for (const auto& [request, result] : event.completions) {
      const auto posted = posted_.extract(request);
      if (!posted || result.outcome == Outcome::abandoned) continue;
      for (std::size_t i = posted.mapped().first; i < posted.mapped().last; ++i) {
        if (result.outcome == Outcome::matched && calls_[i].from != no_peer) {
          calls_[i].bytes = static_cast<double>(result.bytes.count());
        }
        completed.push_back(i);
      }
    }
    if (completed.empty()) return;
    if (event.until == op::Wait::Until::sendrecv && completed.size() <= 2 &&
        completed.front() + completed.size() == calls_.size()) {
      join_as_sendrecv(completed.size());
    } else {
      add_wait(event, completed);
    }
  }

  void add_wait(const Event& event, std::span<const std::size_t> completed) {
    if (const Shape& last = shapes_[calls_.back().shape];
        last.kind != Kind::wait || !last.verb.empty()) {
      add(event, {.kind = Kind::wait}).wait = waits_++;
    }
    for (const std::size_t i : completed) calls_[i].wait = calls_.back().wait;
  }

  /// Of the last calls. There is only one if the other peer is null.
  void join_as_sendrecv(std::size_t parts) {
    Shape shape = shapes_[calls_.back().shape];
    shape.kind = Kind::sendrecv;
    shape.verb = "sendrecv";
    shape.posts_request = false;
    Call both{.shape = shapes_.id_of(shape)};
    for (const Call& part : std::span(calls_).last(parts)) {
      both.compute += part.compute;
      if (part.from != no_peer) both.from = part.from;
      if (part.to != no_peer) both.to = part.to;
      if (part.to != no_peer || both.to == no_peer) both.bytes = part.bytes;
      both.bytes_sent += part.bytes_sent;
    }
    calls_.resize(calls_.size() - parts);
    calls_.push_back(both);
  }

  /// What it receives follows from what the others send.
  void take_sparse_exchange(const Event& event) {
    std::vector<std::size_t> blocks;
    for (Rank peer = 0; peer < std::ssize(event.sizes); ++peer) {
      if (event.sizes[peer] == 0_B) continue;
      blocks.push_back(calls_.size());
      Call& call = add(event, {.kind = Kind::block, .posts_request = true}, event.sizes[peer]);
      call.to = in_world(event, peer);
      call.bytes_sent = call.bytes;
      call.has_any_order = true;
    }
    add(event, {.kind = Kind::wait, .verb = "alltoallv"}).wait = waits_;
    for (const std::size_t block : blocks) calls_[block].wait = waits_;
    ++waits_;
  }

  CommId use(const Event& event) {
    const Communicator& comm = trace_.comm(rank_, event.comm);
    if (comm.id() != CommId::world && !run_.members.contains(comm.id())) {
      std::vector<Rank>& members = run_.members[comm.id()];
      for (Rank rank = 0; rank < comm.size(); ++rank) members.push_back(comm.to_world(rank));
    }
    return comm.id();
  }

  void take_collective(const Event& event) {
    const Communicator& comm = trace_.comm(rank_, event.comm);
    if (comm.size() == 1) return;
    const bool is_all_to_all = event.collective == CollectiveKind::alltoall ||
                               event.collective == CollectiveKind::alltoallv;
    if (event.collective == CollectiveKind::alltoallv && !event.posts_request() &&
        comm.size() == trace_.size() && sparse_exchanges_.contains(sites_.of(event))) {
      return take_sparse_exchange(event);
    }
    Call& call = add(event,
                     {.kind = Kind::collective,
                      .verb = verb_of(event, name_of(event.collective)),
                      .options = collective_options(event),
                      .posts_request = event.posts_request()},
                     event.bytes);
    if (!event.sizes.empty()) call.bytes = sum_of(event.sizes) / comm.size();
    call.bytes_sent = call.bytes * (is_all_to_all ? comm.size() - 1 : 1);
    call.comm = use(event);
    if (has_root(event.collective)) call.to = in_world(event, event.peer);
  }

  void take_creation(const Event& event) {
    const trace::Creation& creation = event.creation;
    if (event.function == "MPI_Comm_split_type" && creation.size > 0) {
      run_.nodes.insert(trace_.comm(rank_, creation.number).id());
    }
    Shape shape{.kind = Kind::create, .verb = creation.gathers_keys ? "comm_split" : "comm_dup"};
    if (creation.is_window) {
      if (creation.size < trace_.size()) return;
      shape.verb = "win_create";
      shape.window = static_cast<int>(windows_.size()) + 1;
      windows_[creation.number] = shape.window;
    }
    if (trace_.comm(rank_, event.comm).size() == 1) return;
    const CommId parent = use(event);
    add(event, std::move(shape)).comm = parent;
  }

  /// A window that is not the whole world's has no number, and its calls are left out later.
  void take_one_sided(const Event& event) {
    constexpr std::array accesses{"put", "get", "accumulate"};
    constexpr std::array on_one{"", "lock", "lock", "unlock", "flush", ""};
    constexpr std::array on_all{"fence",      "lock_all",  "lock_all",
                                "unlock_all", "flush_all", "win_free"};
    run_.names_null_peers |= event.peer == no_peer;
    if (event.peer == no_peer) return;
    const auto window = windows_.find(event.comm);
    Shape shape{.kind = Kind::synchronise, .window = window == windows_.end() ? 0 : window->second};
    const bool has_target = event.peer != op::Synchronise::all_targets;
    if (event.kind == Event::Kind::access) {
      shape.kind = Kind::access;
      shape.verb = accesses[static_cast<std::size_t>(event.access)];
      if (event.is_strided) shape.options = "contiguous = false";
    } else {
      shape.verb = (has_target ? on_one : on_all)[static_cast<std::size_t>(event.synchronisation)];
      if (has_target && event.synchronisation == op::Synchronise::Kind::lock_shared) {
        shape.options = "shared";
      }
    }
    Call& call = add(event, std::move(shape), event.bytes);
    call.bytes_sent = call.bytes;
    if (has_target) call.to = in_world(event, event.peer);
  }

  const trace::Trace& trace_;
  const SiteNames& sites_;
  Rank rank_;
  const std::set<std::string>& sparse_exchanges_;
  Shapes& shapes_;
  Run& run_;
  std::vector<Call>& calls_;

  double compute_ = 0;
  /// The loop around polls that found nothing. It is waiting if they end in success.
  double spin_ = 0;
  bool has_probed_any_ = false;
  std::int32_t waits_ = 0;
  std::unordered_map<trace::RequestNumber, Posted> posted_;
  std::map<trace::CommNumber, int> windows_;
};

}  // namespace

std::set<std::string> sparse_exchanges_in(const trace::Trace& trace) {
  std::set<std::string> sparse;
  if (!trace.collectives[static_cast<std::size_t>(CollectiveKind::alltoallv)]) return sparse;
  const SiteNames sites(trace);
  std::map<std::string, std::int64_t> excess_of_empty_blocks;
  for (const trace::RankSurvey& rank : trace.ranks) {
    trace::MatchedEvents events(rank);
    while (const Event* event = events.next()) {
      if (event->kind != Event::Kind::collective) continue;
      if (event->collective != CollectiveKind::alltoallv) continue;
      excess_of_empty_blocks[sites.of(*event)] +=
          2 * std::ranges::count(event->sizes, 0_B) - std::ssize(event->sizes);
    }
  }
  for (const auto& [site, excess] : excess_of_empty_blocks) {
    if (excess > 0) sparse.insert(site);
  }
  return sparse;
}

Run read_run(const trace::Trace& trace, const std::set<std::string>& sparse_exchanges,
             Shapes& shapes) {
  const SiteNames sites(trace);
  Run run;
  run.ranks.resize(trace.size());
  for (Rank rank = 0; rank < trace.size(); ++rank) {
    CallReader(trace, sites, rank, sparse_exchanges, shapes, run).read();
  }
  return run;
}

}  // namespace tryst::skeleton
