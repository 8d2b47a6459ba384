#pragma once

#include "protocols/core/agent.hpp"
#include "protocols/core/message.hpp"
#include "protocols/core/request.hpp"
#include "protocols/core/strand.hpp"
#include "sim/pool.hpp"

namespace tryst {

/// The life of requests. Completing one tells whoever waits for it, and explains the wait.
class Requests {
 public:
  explicit Requests(Engine& engine) : engine_(engine) {}

  Request& operator[](RequestId id) { return pool_[id]; }
  RequestId extent() const { return pool_.extent(); }

  Request& create(const Agent& agent, Request::Kind kind);
  void release(Request& request);
  /// The request's id, or no_id after releasing it if it is done already.
  RequestId unless_done(Request& request);

  /// Only software completes a request: a NIC leaves a notice for it.
  void complete(Agent& agent, Request& request, const Delays& delays = {});

 private:
  void explain_wait(Strand& strand, const Request& request, const Delays& delays);

  Engine& engine_;
  Pool<Request> pool_;
};

}  // namespace tryst
