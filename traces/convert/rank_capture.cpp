#include "traces/convert/rank_capture.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "traces/convert/linearise.hpp"

namespace tryst::trace {
namespace {

/// MPI_Send or MPI_Isend, from "send".
std::string function_named(std::string_view verb, bool is_blocking) {
  std::string name = (is_blocking ? "MPI_" : "MPI_I") + std::string(verb);
  name[4] = static_cast<char>(std::toupper(name[4]));
  return name;
}

std::string_view pick(std::initializer_list<std::string_view> names, auto choice) {
  return std::data(names)[static_cast<std::size_t>(choice)];
}

Result result_in(const Status& status) {
  if (status.cancelled) return {Result::Outcome::cancelled};
  if (status.source < 0) return {};
  // NCCL's receive keeps a wildcard.
  return {Result::Outcome::matched, status.source, std::max(status.tag, 0), status.bytes};
}

Event message_event(Event::Kind kind, const op::PointToPoint& call, CommNumber comm) {
  const Tag tag = call.posted_any_tag ? any_tag : call.tag;
  return {.kind = kind,
          .comm = comm,
          .peer = call.posted_any_source ? any_source : call.peer,
          // NCCL matches by order alone, as MPI does with one tag.
          .tag = call.path == DataPath::nccl ? 0 : tag,
          .bytes = call.bytes,
          .is_strided = call.stride > 1,
          .path = call.path,
          .buffer = call.buffer & INT32_MAX,
          .mode = call.mode};
}

}  // namespace

void RankCapture::read(const Batch& batch, std::span<const std::uint32_t> paces) {
  batch_ = &batch;
  statuses_read_ = 0;
  for (const Operation& operation : batch.operations) {
    if (capture_.keeps_sites) site_ = operation.line;
    continues_ = operation.calls == 0;
    if (!paces.empty() && std::holds_alternative<op::Compute>(operation.call)) {
      pace_ = paces.front();
      paces = paces.subspan(1);
    }
    std::visit(
        [&](const auto& call) {
          if constexpr (requires { call.form; }) {
            if (call.form == Form::persistent) {
              persistent_[call.request] = operation;
              return;
            }
          }
          take(call);
        },
        operation.call);
  }
}

/// MPI_Finalize is no operation, but the compute before it has its site.
void RankCapture::finish(const SiteTable* sites) {
  if (sites == nullptr || site_ == 0 || sites->site(site_).call != "MPI_Finalize") site_ = 0;
  continues_ = false;
  add({.kind = Event::Kind::end, .function = "MPI_Finalize"});
}

/// One that no operation has made is declared when it is first used.
CommNumber RankCapture::number_of(CommId id) {
  const auto [entry, is_new] = comms_.try_emplace(id);
  if (!is_new) return entry->second;
  const Communicator& comm = (*capture_.communicators)[id];
  entry->second = ++last_comm_;
  add({.kind = Event::Kind::declare,
       .function = "MPI_Comm_group",
       .creation = {last_comm_, comm.size(), comm.from_world(rank_), static_cast<std::int32_t>(id)},
       .members = members_of(comm)});
  return entry->second;
}

Status RankCapture::next_status() {
  return threads_left_ > 0 ? Status{.complete = true} : batch_->statuses.at(statuses_read_++);
}

void RankCapture::issue(Event event, Form form, RequestSlot slot) {
  const std::string function = function_named(event.function, form == Form::blocking);
  event.function = form == Form::persistent ? std::string_view("MPI_Start") : function;
  if (form != Form::blocking) event.request = requests_[slot] = capture_.builder.new_request(rank_);
  add(std::move(event));
}

void RankCapture::take(const op::Compute& call) {
  if (call.helper_among > 1) changes_.insert("a helper thread does not poll");
  const std::int64_t polls = call.poll_every > Time() ? call.duration / call.poll_every : 0;
  if (polls < 2) return capture_.builder.compute(rank_, call.duration);
  add({.kind = Event::Kind::polls,
       .function = "MPI_Iprobe",
       .polls = {.count = polls + 1, .work = call.duration, .stretches = polls}});
}

void RankCapture::take(const op::DeviceCompute& call) {
  add({.kind = Event::Kind::device,
       .device_work = call.duration,
       .request = requests_[call.request] = capture_.builder.new_request(rank_)});
}

void RankCapture::take(const op::Send& call) {
  Event event = message_event(Event::Kind::send, call, number_of(call.comm));
  event.function = pick({"send", "ssend", "bsend", "rsend"}, call.mode);
  issue(std::move(event), call.form, call.request);
}

void RankCapture::take(const op::Recv& call) {
  Event event = message_event(Event::Kind::receive, call, number_of(call.comm));
  event.function = "recv";
  if (call.form == Form::blocking) event.result = result_in(next_status());
  if (call.path == DataPath::nccl) event.result.tag = 0;
  issue(std::move(event), call.form, call.request);
}

void RankCapture::take(const op::Probe& call) {
  const Status status = next_status();
  add({.kind = status.complete ? Event::Kind::probe : Event::Kind::polls,
       .function = call.blocking ? "MPI_Probe" : "MPI_Iprobe",
       .comm = number_of(call.comm),
       .peer = call.peer,
       .tag = call.tag,
       .result = result_in(status),
       .is_poll = !call.blocking});
}

void RankCapture::take(const op::Wait& call) {
  const std::string function = (call.blocking ? "MPI_Wait" : "MPI_Test") +
                               std::string(pick({"", "all", "any", "some", "all"}, call.until));
  Event event{.function = function, .until = call.until, .is_poll = !call.blocking};
  for (const RequestSlot slot : batch_->slots(call.requests)) {
    const Status status = next_status();
    if (!status.complete) continue;
    if (const auto request = requests_.extract(slot)) {
      event.completions.push_back({request.mapped(), result_in(status)});
    }
  }
  const bool is_in_vain = !call.blocking && event.completions.empty();
  event.kind = is_in_vain ? Event::Kind::polls : Event::Kind::complete;
  add(std::move(event));
}

void RankCapture::take(const op::PollUntil& call) {
  changes_.insert("poll_until is a wait");
  take(op::Wait{call.requests});
}

void RankCapture::take(const op::Start& call) {
  for (const RequestSlot slot : batch_->slots(call.requests)) {
    std::visit([&](const auto& described) { take(described); }, persistent_.at(slot).call);
  }
}

void RankCapture::take(const op::Cancel& /*call*/) { add({.function = "MPI_Cancel"}); }

void RankCapture::take(const op::FreeRequest& /*call*/) { add({.function = "MPI_Request_free"}); }

void RankCapture::take(const op::Collective& call) {
  const CollectiveCall& arguments = *call.call;
  if (arguments.kind != CollectiveKind::neighbor_alltoallv) {
    return issue({.kind = Event::Kind::collective,
                  .function = name_of(arguments.kind),
                  .comm = number_of(call.comm),
                  .peer = arguments.root,
                  .bytes = arguments.size,
                  .element = arguments.element_size,
                  .is_strided = arguments.stride > 1,
                  .path = arguments.path,
                  .collective = arguments.kind,
                  .algorithm = arguments.algorithm,
                  .radix = arguments.radix,
                  .segment = arguments.segment,
                  .sizes = arguments.sizes,
                  .receive_sizes = arguments.receive_sizes},
                 call.form, call.request);
  }
  if (call.form != Form::blocking) {
    changes_.insert("a neighbour collective is complete when it has been started");
    requests_.erase(call.request);
  }
  const Communicator& comm = (*capture_.communicators)[call.comm];
  const std::scoped_lock lock(capture_.planning);
  Schedule schedule = capture_.planner.plan(arguments, comm, comm.from_world(rank_));
  while (const Stage* stage = schedule.next())
    add_stage(*stage, call.comm, first_reserved_tag, arguments.path);
}

void RankCapture::take(const op::RunStage& call) {
  add_stage(*call.stage, CommId::world, 0, DataPath::host);
}

void RankCapture::add_stage(const Stage& stage, CommId comm, Tag first_tag, DataPath path) {
  std::vector<RequestNumber> numbers(stage.steps.size());
  const auto start = [&](std::uint32_t index) {
    const Step& step = stage.steps[index];
    if (step.cpu > 0) changes_.insert("a rank has one CPU");
    if (!is_message(step)) return capture_.builder.compute(rank_, step.duration);
    const bool is_send = step.kind == Step::Kind::send;
    add({.kind = is_send ? Event::Kind::send : Event::Kind::receive,
         .function = is_send ? "MPI_Isend" : "MPI_Irecv",
         .comm = number_of(comm),
         .request = numbers[index] = capture_.builder.new_request(rank_),
         .peer = step.peer,
         .tag = first_tag + step.tag,
         .bytes = step.bytes,
         .path = path});
  };
  const auto wait = [&](std::span<const std::uint32_t> indexes) {
    Event event{
        .kind = Event::Kind::complete, .function = "MPI_Waitall", .until = op::Wait::Until::all};
    for (const std::uint32_t index : indexes) event.completions.push_back({numbers[index]});
    add(std::move(event));
  };
  if (!linearise(stage, start, wait)) {
    changes_.insert("a rank waits for its messages in the order in which it started them");
  }
}

void RankCapture::take(const op::CreateCommunicator& call) {
  const CommNumber parent = number_of(call.parent);
  Creation creation{
      .number = ++last_comm_, .is_window = call.is_window, .gathers_keys = call.gathers_keys};
  if (batch_->created != CommId::none) {
    const Communicator& comm = (*capture_.communicators)[batch_->created];
    comms_[comm.id()] = creation.number;
    creation.size = comm.size();
    creation.rank = comm.from_world(rank_);
    creation.color = comm.to_world(0);
  }
  const std::string_view of_group = call.form == Form::blocking ? "comm_create" : "comm_idup";
  const std::string_view of_comm = call.gathers_keys ? "comm_split" : of_group;
  const std::string function = function_named(call.is_window ? "win_create" : of_comm, true);
  Event event{
      .kind = Event::Kind::create, .function = function, .comm = parent, .creation = creation};
  if (call.form != Form::blocking) {
    event.request = requests_[call.request] = capture_.builder.new_request(rank_);
  }
  add(std::move(event));
}

void RankCapture::take(const op::Access& call) {
  add({.kind = Event::Kind::access,
       .function = pick({"MPI_Put", "MPI_Get", "MPI_Accumulate"}, call.kind),
       .comm = number_of(call.window),
       .peer = call.target,
       .bytes = call.bytes,
       .is_strided = call.stride > 1,
       .path = call.is_on_gpu ? DataPath::gpu : DataPath::host,
       .access = call.kind});
}

void RankCapture::take(const op::Synchronise& call) {
  add({.kind = Event::Kind::synchronise,
       .function = pick({"MPI_Win_fence", "MPI_Win_lock", "MPI_Win_lock", "MPI_Win_unlock",
                         "MPI_Win_flush", "MPI_Win_free"},
                        call.kind),
       .comm = number_of(call.window),
       .peer = call.target,
       .synchronisation = call.kind});
}

void RankCapture::take(const op::Fork& call) {
  changes_.insert("threads run one after another");
  threads_left_ = call.threads;
}

void RankCapture::take(const op::EndThread& /*call*/) { --threads_left_; }

void RankCapture::take(const op::Region& call) {
  add({.kind = Event::Kind::region, .region = *call.name, .opens = call.opens});
}

void RankCapture::take(const op::Recovery& call) {
  throw InputError(
      fmt::format("{} cannot be written to a trace, which has no failures", name_of(call.kind)));
}

}  // namespace tryst::trace
