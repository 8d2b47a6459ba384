#pragma once

#include <list>
#include <map>
#include <utility>
#include <vector>

#include "protocols/core/envelope.hpp"
#include "protocols/core/ids.hpp"

namespace tryst {

/// The reader-writer lock on each rank's part of each window. Requests are granted in order.
class WindowLocks {
 public:
  using Key = std::pair<Context, Rank>;

  void ask(const Key& key, MessageId request, bool is_exclusive) {
    locks_[key].waiting.push_back({request, is_exclusive});
  }

  void release(const Key& key) { --locks_[key].holders; }

  /// The requests that now get the lock.
  std::vector<MessageId> grant(const Key& key) {
    Lock& lock = locks_[key];
    std::vector<MessageId> granted;
    for (; !lock.waiting.empty(); lock.waiting.pop_front()) {
      const Waiter& next = lock.waiting.front();
      if (lock.holders > 0 && (lock.is_exclusive || next.is_exclusive)) break;
      ++lock.holders;
      lock.is_exclusive = next.is_exclusive;
      granted.push_back(next.request);
    }
    return granted;
  }

 private:
  struct Waiter {
    MessageId request = no_id;
    bool is_exclusive = false;
  };

  struct Lock {
    int holders = 0;
    bool is_exclusive = false;
    std::list<Waiter> waiting;
  };

  std::map<Key, Lock> locks_;
};

}  // namespace tryst
