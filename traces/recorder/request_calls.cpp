#include "traces/recorder/request_calls.hpp"

#include <algorithm>

namespace tryst::recorder {

Completer::Completer(Call& call, Until until, int count, MPI_Request* requests,
                     MPI_Status* statuses)
    : call_(call), until_(until), requests_(requests), statuses_(statuses) {
  Thread& thread = call.thread();
  const bool has_array = until == Until::all || until == Until::some;
  try {
    thread.handles.assign(requests, requests + (requests ? std::max(count, 0) : 0));
    // The standard lets the two differ.
    // NOLINTNEXTLINE(bugprone-branch-clone,misc-redundant-expression)
    if (has_array ? statuses != MPI_STATUSES_IGNORE : statuses != MPI_STATUS_IGNORE) return;
    thread.statuses.resize(std::max({thread.statuses.size(), thread.handles.size(), 1UL}));
    statuses_ = thread.statuses.data();
  } catch (const std::bad_alloc&) {
    call.record([](Recorder&, Visit&) { throw; });
  }
}

int Completer::completed(Answers answers) const {
  if (answers.flag && *answers.flag == 0) return 0;
  if (answers.count) return *answers.count == MPI_UNDEFINED ? 0 : *answers.count;
  if (answers.positions) return *answers.positions == MPI_UNDEFINED ? 0 : 1;
  return static_cast<int>(call_.thread().handles.size());
}

void Completer::complete(Recorder& recorder, int position, const MPI_Status* status) const {
  const auto posting =
      recorder.requests.take(call_.thread().handles[position], &requests_[position]);
  if (posting) recorder.complete(*posting, status);
}

int Completer::record(int status, bool is_poll, Answers answers) {
  call_.record_always([&](Recorder& recorder, Visit& visit) {
    if (status != MPI_SUCCESS) {
      const std::vector<MPI_Request>& handles = call_.thread().handles;
      for (int i = 0; i < std::ssize(handles); ++i) {
        if (requests_[i] != handles[i]) complete(recorder, i, nullptr);
      }
      recorder.write_completion(visit, until_, is_poll);
      return;
    }
    for (int i = 0, count = completed(answers); i < count; ++i) {
      complete(recorder, answers.positions ? answers.positions[i] : i, &statuses_[i]);
    }
    if (is_poll && !recorder.has_completions()) {
      recorder.journal.write_empty_poll(visit);
    } else {
      recorder.write_completion(visit, until_, is_poll);
    }
  });
  return status;
}

void record_start(Call& call, std::span<const MPI_Request> requests) {
  call.record([&](Recorder& recorder, Visit& visit) {
    bool knows_all = true;
    for (const MPI_Request& request : requests) {
      knows_all = knows_all && recorder.persistent.contains(request);
    }
    if (!knows_all) recorder.write_bare(visit, Event::Kind::unmodelled);
    for (const MPI_Request& request : requests) {
      const auto parts = recorder.persistent.find(request);
      if (parts == recorder.persistent.end()) continue;
      recorder.parts = parts->second;
      recorder.requests.add(&request, recorder.post_parts(visit));
    }
    recorder.write_parts(visit);
  });
}

void record_release(Call& call, MPI_Request handle, const MPI_Request* variable) {
  call.record([&](Recorder& recorder, Visit& visit) {
    recorder.persistent.erase(handle);
    const auto posting = recorder.requests.take(handle, variable);
    if (!posting) return;
    using enum trace::Result::Outcome;
    recorder.complete(*posting, nullptr,
                      posting->is_cancelled && posting->has_status ? cancelled : abandoned);
    recorder.write_completion(visit, Until::one);
  });
}

}  // namespace tryst::recorder
