#include "traces/sites/capture/call_stacks.hpp"

#include <algorithm>
#include <cerrno>
#include <map>
#include <mutex>
#include <new>
#include <unordered_map>
#include <utility>
#include <vector>

#include <pthread.h>

#include "traces/sites/capture/native_stack.hpp"
#include "traces/sites/capture/python_stack.hpp"
#include "traces/sites/stack_text.hpp"

namespace tryst::stacks {
namespace {

/// The process's stacks. It is never destroyed, since a program may call MPI while it exits.
class Catalogue {
 public:
  static Catalogue& instance() {
    static auto* const catalogue = new Catalogue;
    return *catalogue;
  }

  std::uint32_t number_of(std::string_view call, std::vector<Frame> frames) {
    std::string text = trace::text_of({std::string(call), std::move(frames)});
    const std::scoped_lock lock(mutex_);
    texts_.reserve(texts_.size() + 1);
    const auto [entry, is_new] =
        numbers_.try_emplace(std::move(text), static_cast<std::uint32_t>(texts_.size() + 1));
    if (is_new) texts_.push_back(&entry->first);
    return entry->second;
  }

  std::string text_of(std::uint32_t number) {
    const std::scoped_lock lock(mutex_);
    return *texts_.at(number - 1);
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::uint32_t> numbers_;
  std::vector<const std::string*> texts_;
};

/// A call's name is a literal, and so is told by its address.
std::uintptr_t word_of(std::string_view call) {
  return reinterpret_cast<std::uintptr_t>(call.data());
}

/// Unwinding takes microseconds. But a thread that is at the same depth as before, with the same
/// return addresses in the same places, is in the same stack.
class ThreadStacks {
 public:
  std::uint32_t number_of(std::string_view call, std::uintptr_t depth) {
    const std::uintptr_t entry = depth * 31 + word_of(call);
    const Known* known = find(entry, depth, call);
    if (!known) known = &learn(entry, depth, call);
    return known->is_from_python ? python_number(*known, call) : known->number;
  }

 private:
  struct Known {
    std::uintptr_t depth = 0;
    std::string_view call;
    std::vector<ReturnAddress> returns;
    bool is_from_python = false;
    std::uint32_t number = 0;
  };

  /// The stacks that enter the library by one function at one depth.
  struct Entry {
    /// Where the address is that most often tells them apart.
    const std::uintptr_t* into_caller = nullptr;
    std::unordered_multimap<std::uintptr_t, Known> by_caller;
  };

  const Known* find(std::uintptr_t key, std::uintptr_t depth, std::string_view call) const {
    const auto entry = entries_.find(key);
    if (entry == entries_.end()) return nullptr;
    const auto& by_caller = entry->second.by_caller;
    const std::uintptr_t caller = *entry->second.into_caller;
    for (auto next = by_caller.find(caller); next != by_caller.end() && next->first == caller;
         ++next) {
      const Known& known = next->second;
      if (known.depth == depth && known.call.data() == call.data() &&
          std::ranges::all_of(known.returns,
                              [](const auto& saved) { return *saved.place == saved.value; })) {
        return &known;
      }
    }
    return nullptr;
  }

  [[gnu::noinline]] const Known& learn(std::uintptr_t key, std::uintptr_t depth,
                                       std::string_view call) {
    // Arrays of changing length on the stack give it ever new depths.
    constexpr std::size_t most_known = 1 << 15;
    if (++learnt_ % most_known == 0) entries_.clear();
    const int error = errno;
    NativeStack stack = unwind_above(depth);
    const std::uint32_t number =
        stack.is_from_python ? 0 : Catalogue::instance().number_of(call, std::move(stack.frames));
    Entry& entry = entries_.try_emplace(key, stack.into_caller).first->second;
    errno = error;
    return entry.by_caller
        .emplace(*entry.into_caller,
                 Known{depth, call, std::move(stack.returns), stack.is_from_python, number})
        ->second;
  }

  [[gnu::noinline]] std::uint32_t python_number(const Known& known, std::string_view call) {
    const PythonStack stack;
    std::uint32_t& number = python_numbers_[{word_of(known.call), stack.identity()}];
    if (number == 0) number = Catalogue::instance().number_of(call, stack.frames());
    return number;
  }

  std::unordered_map<std::uintptr_t, Entry> entries_;
  std::size_t learnt_ = 0;
  std::map<std::pair<std::uintptr_t, PythonStack::Identity>, std::uint32_t> python_numbers_;
};

thread_local ThreadStacks* own_stacks = nullptr;

/// A key's destructor runs when a thread ends but, unlike a thread_local's, not at exit.
[[gnu::noinline]] void make_own_stacks() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void*) { delete std::exchange(own_stacks, nullptr); });
    return made;
  }();
  own_stacks = new ThreadStacks;
  pthread_setspecific(key, own_stacks);
}

}  // namespace

[[gnu::noinline]] std::uint32_t capture(std::string_view call) noexcept try {
  if (!own_stacks) make_own_stacks();
  return own_stacks->number_of(call, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
} catch (const std::exception&) {
  return 0;
}

std::string describe(std::uint32_t number) { return Catalogue::instance().text_of(number); }

}  // namespace tryst::stacks
