#include "programs/mpi/engine/request.hpp"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "programs/mpi/link/link.hpp"

namespace tryst::mpi {
namespace {

using Until = op::Wait::Until;

bool needs_all(Until until) { return until != Until::any && until != Until::some; }

bool are_enough_done(std::span<Request* const> requests, Until until) {
  return needs_all(until) ? std::ranges::all_of(requests, &Request::is_done)
                          : std::ranges::any_of(requests, &Request::is_done);
}

void ask_about(std::span<Request* const> requests, Until until, bool is_blocking) {
  live::record::Wait wait{.until = until, .blocking = is_blocking};
  std::vector<Request*> owners;
  for (Request* request : requests) {
    wait.slots.insert(wait.slots.end(), request->slots.begin(), request->slots.end());
    owners.resize(wait.slots.size(), request);
  }
  if (wait.slots.empty()) return std::this_thread::yield();
  if (until == Until::one && wait.slots.size() > 1) wait.until = Until::all;
  std::vector<RequestSlot> sorted = wait.slots;
  std::ranges::sort(sorted);
  require(std::ranges::adjacent_find(sorted) == sorted.end(), mpi_err_request,
          "a request is listed twice");

  Link& link = Link::enter();
  const std::vector<Status> statuses = (is_blocking ? link.ask(wait) : link.poll(wait)).statuses;
  for (std::size_t i = 0; i < statuses.size(); ++i) {
    if (statuses[i].complete) owners[i]->note_completion(wait.slots[i], statuses[i]);
  }
}

/// Fortran takes its arguments by reference, and its result last.
void call_back(const Callback& callback, std::int64_t& state, auto... more) {
  int code = mpi_success;
  [[maybe_unused]] const auto by_reference = [](auto& value) {
    if constexpr (std::is_pointer_v<std::remove_reference_t<decltype(value)>>) {
      return value;
    } else {
      return &value;
    }
  };
  if (callback && callback.is_fortran()) callback.call(&state, by_reference(more)..., &code);
  if (callback && !callback.is_fortran()) code = callback.call<int>(state, more...);
  require(code == mpi_success, code, "a function of a generalised request failed");
}

std::vector<std::shared_ptr<Request>>& abandoned() {
  static auto& all = *new std::vector<std::shared_ptr<Request>>;
  return all;
}

std::vector<Request*> abandoned_if(auto condition) {
  std::vector<Request*> chosen;
  for (const auto& request : abandoned()) {
    if (!request->is_done() && condition(*request)) chosen.push_back(request.get());
  }
  return chosen;
}

}  // namespace

MessageStatus Generalised::status() {
  std::array<std::int64_t, 4> space{};
  abi::write_status(space.data(), {});
  call_back(query, extra_state, space.data());
  return abi::read_status(space.data());
}

void Generalised::release() { call_back(std::exchange(free, {}), extra_state); }

void Generalised::withdraw() { call_back(cancel, extra_state, is_complete ? 1 : 0); }

void Request::note_completion(RequestSlot slot, const Status& outcome) {
  std::erase(slots, slot);
  if (receiver && outcome.cancelled) status.is_cancelled = true;
  if (receiver && !outcome.cancelled) {
    status.source = receiver->rank_at(outcome.source);
    status.tag = outcome.tag;
  }
  Link::enter().close_slot(slot);
}

void Request::issue_record(live::Record record, Form form) {
  if (form != Form::blocking) return Link::enter().log(std::move(record.call));
  const live::Answer answer = Link::enter().ask(std::move(record.call));
  note_completion(slots.back(), answer.statuses.empty() ? Status() : answer.statuses.back());
}

std::shared_ptr<Request> start_request(const Start& start, Form form) {
  auto request = std::make_shared<Request>();
  start(*request, form);
  return request;
}

bool complete(std::span<Request* const> requests, Until until, bool is_blocking) {
  const auto is_generalised = [](const Request* request) {
    return request->generalised != nullptr;
  };
  // The simulator cannot know when one of those completes.
  const bool must_poll = !needs_all(until) && std::ranges::any_of(requests, is_generalised);
  while (!are_enough_done(requests, until)) {
    ask_about(requests, until, is_blocking && !must_poll);
    if (!is_blocking) return are_enough_done(requests, until);
  }
  return true;
}

void conclude(Request& request) {
  request.is_active = false;
  if (request.finish) std::exchange(request.finish, {})();
  if (request.generalised) {
    request.status = request.generalised->status();
    request.generalised->release();
  }
  if (request.error) throw *std::exchange(request.error, {});
}

MessageStatus wait_for(Request& request) {
  complete(std::array{&request}, Until::one, true);
  conclude(request);
  return request.status;
}

/// Now and then it tests them, so that the simulator can forget those that are done.
void abandon(Request& request) {
  constexpr std::size_t between_tests = 1024;
  static std::size_t next_test = between_tests;
  abandoned().push_back(request.share());
  if (abandoned().size() < next_test) return;
  complete(abandoned_if([](const Request& each) { return !each.generalised; }), Until::some, false);
  std::erase_if(abandoned(), [](const auto& each) { return each->is_done(); });
  next_test = 2 * abandoned().size() + between_tests;
}

/// A receive need never be matched.
void finish_abandoned() {
  complete(abandoned_if([](const Request& each) { return !each.receiver && !each.generalised; }),
           Until::all, true);
  const auto receives = abandoned_if([](const Request& each) { return each.receiver != nullptr; });
  if (!receives.empty()) complete(receives, Until::some, false);
}

}  // namespace tryst::mpi
