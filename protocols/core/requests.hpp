#pragma once

#include "protocols/core/agent.hpp"
#include "protocols/core/message.hpp"
#include "protocols/core/request.hpp"
#include "protocols/core/strand.hpp"
#include "sim/local_pool.hpp"

namespace tryst {

/// The life of requests. Completing one tells whoever waits for it, and explains the wait.
class Requests {
 public:
  Requests(Engine& engine, Rank ranks) : engine_(engine), pool_(ranks) {}

  Request& operator[](RequestId id) { return pool_[id]; }
  const Request& operator[](RequestId id) const { return pool_[id]; }
  RequestId extent() const { return pool_.extent(); }

  Request& add(const Request& request) { return pool_.acquire(request.rank, request); }
  Request& create(const Agent& agent, Request::Kind kind) {
    Request& request = pool_.acquire(agent.rank);
    request.start(agent, kind);
    return request;
  }
  void prefetch_spare(Rank rank) const { pool_.prefetch_spare(rank); }

  void release(Request& request) {
    request.kind = Request::Kind::unused;
    pool_.release(request.rank, request);
  }

  /// The request's id, or no_id after releasing it if it is done already.
  RequestId unless_done(Request& request);

  /// Only software completes a request: a NIC leaves a notice for it.
  void complete(Agent& agent, Request& request, const Delays& delays = {});

 private:
  void explain_wait(Strand& strand, const Request& request, const Delays& delays);

  Engine& engine_;
  LocalPool<Request> pool_;
};

}  // namespace tryst
