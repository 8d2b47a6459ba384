#pragma once

#include <map>
#include <set>

#include "traces/model/trace.hpp"

namespace tryst::trace {

/// How many events a replay looks ahead for the message that a wildcard receive got.
inline constexpr std::int64_t lookahead = 256;

/// Checks what one rank's events must obey, and notes in its survey the results that lie further
/// ahead than a replay looks.
class RankChecker {
 public:
  explicit RankChecker(RankSurvey& survey);

  /// The survey's count of events includes this one. Throws an InputError with no location.
  void check(const Event& event);
  void finish();

  bool has_ended() const { return has_ended_; }

 private:
  struct Comm {
    Rank size = 0;
    bool is_window = false;
    std::set<Rank> locks;
  };

  struct Posted {
    std::int64_t position = 0;
    Rank comm_size = 0;
    bool is_receive = false;
    bool has_wildcard = false;
    Bytes size;
  };

  Comm& comm_of(const Event& event);
  Comm& window_of(const Event& event);
  void check_message(const Event& event);
  void check_collective(const Event& event);
  void check_creation(const Event& event);
  void check_synchronisation(const Event& event);
  void post(const Event& event);
  void check_completion(const Completion& completion);

  RankSurvey& survey_;
  std::map<CommNumber, Comm> comms_;
  std::map<RequestNumber, Posted> posted_;
  RequestNumber last_request_ = 0;
  bool has_ended_ = false;
};

}  // namespace tryst::trace
