#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "workload/program.hpp"

namespace tryst {

/// The message that a receive got.
struct ReceivedMessage {
  /// Counts the rank's receives from 0, in the order of posting.
  std::int64_t receive = 0;
  /// In the receive's communicator.
  Rank source = 0;
  Tag tag = 0;
  Bytes bytes;

  friend auto operator<=>(const ReceivedMessage&, const ReceivedMessage&) = default;
};

/// Finds one rank's matches in the answers that any executor gives. Receives in threads and in
/// collectives give none.
class MatchLog {
 public:
  /// Takes each batch once it has been executed.
  void read(const Batch& batch);

  /// In the order of posting.
  std::vector<ReceivedMessage> matches() const;

 private:
  void post(const Operation& operation, const Batch& batch);
  void complete(std::int64_t receive, const Status& status);

  std::int64_t posted_ = 0;
  /// The receive that each request last stood for.
  std::map<RequestSlot, std::int64_t> receives_;
  std::vector<ReceivedMessage> matches_;
};

}  // namespace tryst
