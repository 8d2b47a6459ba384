// Requests and their statuses.

#include <algorithm>
#include <array>
#include <vector>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/engine/request.hpp"
#include "programs/mpi/link/link.hpp"

namespace tryst::mpi {
namespace {

using Until = op::Wait::Until;

/// The requests of one wait or test.
class RequestArray {
 public:
  RequestArray(int count, Handles<Request> handles) : handles_(handles), count_(count) {
    require(count >= 0, mpi_err_count, "the count is negative");
    for (int i = 0; i < count; ++i) {
      if (Request* request = active(i)) active_.push_back(request);
    }
  }

  bool has_active() const { return !active_.empty(); }
  bool complete(Until until, bool is_blocking) const {
    return active_.empty() || mpi::complete(active_, until, is_blocking);
  }

  std::vector<int> done() const {
    std::vector<int> indexes;
    for (int i = 0; i < count_; ++i) {
      if (const Request* request = active(i); request && request->is_done()) indexes.push_back(i);
    }
    return indexes;
  }

  /// Throws the request's error.
  void conclude(int index, Statuses statuses, int place = 0) const {
    statuses.set({}, place);
    if (active(index) == nullptr) return;
    const std::shared_ptr<Request> request = active(index)->share();
    if (!request->restart) handles_.release(index);
    statuses.set(request->status, place);
    mpi::conclude(*request);
    statuses.set(request->status, place);
  }

  /// Each status tells of its own request's error, if any has one.
  void conclude_each(const std::vector<int>& indexes, Statuses statuses) const {
    std::vector<int> codes(indexes.size(), mpi_success);
    std::optional<RoutedError> failure;
    for (int place = 0; place < std::ssize(indexes); ++place) {
      try {
        conclude(indexes[place], statuses, place);
      } catch (const RoutedError& error) {
        codes[place] = error.code;
        failure = {{mpi_err_in_status, error.cause}, error.route};
      }
    }
    if (!failure) return;
    for (int place = 0; place < std::ssize(codes); ++place) statuses.set_error(codes[place], place);
    throw RoutedError(*failure);
  }

 private:
  Request* active(int i) const {
    Request* request = handles_.find(i);
    return request != nullptr && request->is_active ? request : nullptr;
  }

  Handles<Request> handles_;
  int count_;
  std::vector<Request*> active_;
};

int first_index(Language language) { return language == Language::fortran ? 1 : 0; }

void conclude_all(const RequestArray& requests, int count, Statuses statuses) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  requests.conclude_each(all, statuses);
}

void conclude_any(const RequestArray& requests, Language language, int& index, Statuses status) {
  if (!requests.has_active()) return status.set({});
  const int first = requests.done().front();
  index = first + first_index(language);
  requests.conclude(first, status);
}

template <bool IsBlocking>
void complete_some(Language language, int count, Handles<Request> handles, int& found, int* indexes,
                   Statuses statuses) {
  const RequestArray requests(count, handles);
  requests.complete(Until::some, IsBlocking);
  const std::vector<int> done = requests.done();
  found = requests.has_active() ? static_cast<int>(done.size()) : mpi_undefined;
  std::ranges::transform(done, indexes, [&](int index) { return index + first_index(language); });
  requests.conclude_each(done, statuses);
}

void start_persistent(int count, Handles<Request> handles) {
  for (int i = 0; i < count; ++i) {
    Request& request = handles.at(i);
    require(request.restart && !request.is_active, mpi_err_request,
            "the request is not persistent, or is active already");
    request.is_active = true;
    request.restart(request, Form::nonblocking);
  }
}

void free_request(Handles<Request> handle) {
  const std::shared_ptr<Request> request = handle.at().share();
  if (request->generalised && !request->is_done()) {
    // MPI_Grequest_complete will be given a copy of the handle.
    request->is_active = false;
    return handle.set(nullptr);
  }
  handle.release();
  if (request->generalised) request->generalised->release();
  if (!request->is_done()) abandon(*request);
}

/// As in the libraries, a send is never cancelled.
void cancel(Handles<Request> handle) {
  const Request& request = handle.at();
  if (request.generalised) request.generalised->withdraw();
  if (request.receiver && !request.slots.empty()) Link::enter().ask(op::Cancel{request.slots[0]});
}

void get_status(Request* request, Flag flag, Statuses status) {
  const bool is_idle = request == nullptr || !request->is_active;
  if (!flag.set(is_idle || complete(std::array{request}, Until::one, false))) return;
  if (is_idle) return status.set({});
  if (request->finish) std::exchange(request->finish, {})();
  status.set(request->generalised ? request->generalised->status() : request->status);
}

void start_generalised(Callback query, Callback free, Callback withdraw, Aint state,
                       Handles<Request> handle) {
  const auto request = std::make_shared<Request>();
  request->generalised = std::make_unique<Generalised>(query, free, withdraw, state);
  handle.set(request);
}

void complete_generalised(Request& request) {
  require(request.generalised != nullptr, mpi_err_request, "it is not a generalised request");
  const bool is_freed = !request.is_active;
  request.generalised->is_complete = true;
  if (!is_freed) return;
  request.generalised->release();
  Registry<Request>::release(request);
}

std::int64_t primitives_in(Statuses status, const Datatype& type) {
  return type.primitives_in(status.get().bytes).value_or(mpi_undefined);
}

void set_primitives(Statuses status, const Datatype& type, std::int64_t count) {
  MessageStatus fields = status.get();
  fields.bytes = type.bytes_of_primitives(count);
  status.set(fields);
}

}  // namespace

TRYST_MPI(Wait, wait, [](Handles<Request> handle, Statuses status) {
  const RequestArray requests(1, handle);
  requests.complete(Until::one, true);
  requests.conclude(0, status);
})
TRYST_MPI(Test, test, [](Handles<Request> handle, Flag flag, Statuses status) {
  const RequestArray requests(1, handle);
  if (flag.set(requests.complete(Until::one, false))) requests.conclude(0, status);
})
TRYST_MPI(Waitall, waitall, [](int count, Handles<Request> handles, Statuses statuses) {
  const RequestArray requests(count, handles);
  requests.complete(Until::all, true);
  conclude_all(requests, count, statuses);
})
TRYST_MPI(Testall, testall, [](int count, Handles<Request> handles, Flag flag, Statuses statuses) {
  const RequestArray requests(count, handles);
  if (flag.set(requests.complete(Until::all, false))) conclude_all(requests, count, statuses);
})
TRYST_MPI(Waitany, waitany,
          [](Language language, int count, Handles<Request> handles, int& index, Statuses status) {
            const RequestArray requests(count, handles);
            index = mpi_undefined;
            requests.complete(Until::any, true);
            conclude_any(requests, language, index, status);
          })
TRYST_MPI(Testany, testany,
          [](Language language, int count, Handles<Request> handles, int& index, Flag flag,
             Statuses status) {
            const RequestArray requests(count, handles);
            index = mpi_undefined;
            if (flag.set(requests.complete(Until::any, false)))
              conclude_any(requests, language, index, status);
          })
TRYST_MPI(Waitsome, waitsome, complete_some<true>)
TRYST_MPI(Testsome, testsome, complete_some<false>)

TRYST_MPI(Start, start, [](Handles<Request> handle) { start_persistent(1, handle); })
TRYST_MPI(Startall, startall, start_persistent)
TRYST_MPI(Request_free, request_free, free_request)
TRYST_MPI(Request_get_status, request_get_status, get_status)
TRYST_MPI(Cancel, cancel, cancel)
TRYST_MPI(Grequest_start, grequest_start, start_generalised)
TRYST_MPI(Grequest_complete, grequest_complete, complete_generalised)

TRYST_COUNTED(Get_count, get_count, [](Statuses status, Datatype& type, Counts count) {
  const std::int64_t bytes = status.get().bytes;
  count.set(type.size == 0 ? 0 : bytes % type.size == 0 ? bytes / type.size : mpi_undefined);
})
TRYST_COUNTED(Get_elements, get_elements, [](Statuses status, Datatype& type, Counts count) {
  count.set(primitives_in(status, type));
})
TRYST_MPI(Get_elements_x, get_elements_x, [](Statuses status, Datatype& type, std::int64_t& count) {
  count = primitives_in(status, type);
})
TRYST_COUNTED(Status_set_elements, status_set_elements,
              [](Statuses status, Datatype& type, Count count) {
                set_primitives(status, type, count);
              })
TRYST_MPI(Status_set_elements_x, status_set_elements_x, set_primitives)
TRYST_MPI(Test_cancelled, test_cancelled,
          [](Statuses status, Flag flag) { flag.set(status.get().is_cancelled); })
TRYST_MPI(Status_set_cancelled, status_set_cancelled, [](Statuses status, int flag) {
  MessageStatus fields = status.get();
  fields.is_cancelled = flag != 0;
  status.set(fields);
})

}  // namespace tryst::mpi
