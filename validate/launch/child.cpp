#include "validate/launch/child.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/cancellation.hpp"
#include "validate/launch/supervisor.hpp"

namespace tryst {

DeferredInterrupts::DeferredInterrupts() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, &before_);
  descriptor_ = signalfd(-1, &signals, SFD_CLOEXEC);
}

DeferredInterrupts::~DeferredInterrupts() {
  close(descriptor_);
  pthread_sigmask(SIG_SETMASK, &before_, nullptr);
}

Child::Child(const std::vector<std::string>& command, Time timeout,
             const DeferredInterrupts& interrupts)
    : interrupts_(interrupts.descriptor()),
      deadline_(std::chrono::steady_clock::now() + std::chrono::nanoseconds(timeout / 1_ns)) {
  // The input is a socket because a write to it can fail without SIGPIPE.
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  std::array<int, 2> err{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, in.data()) != 0 ||
      pipe2(out.data(), O_CLOEXEC) != 0 || pipe2(err.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "pipe");
  }
  const std::array theirs{in[1], out[1], err[1]};
  supervisor_ = start_supervisor(command, theirs);
  for (const int descriptor : theirs) close(descriptor);
  input_ = in[0];
  outputs_ = {Stream{out[0]}, Stream{err[0]}};
}

Child::~Child() {
  finish();
  close(input_);
  for (const Stream& stream : outputs_) close(stream.descriptor);
}

std::optional<std::string> Child::read_line() {
  const auto is_open = [](const Stream& stream) { return stream.descriptor >= 0; };
  while (lines_.empty() && std::ranges::any_of(outputs_, is_open)) await_output();
  if (lines_.empty()) return std::nullopt;
  std::string line = std::move(lines_.front());
  lines_.pop_front();
  return line;
}

// Once the supervisor has gone nobody holds the pipes, so what is left in them ends.
void Child::await_output() {
  constexpr std::int64_t longest_sleep_ms = 200;
  stop_if_cancelled();
  std::array<pollfd, 3> watched{{{outputs_[0].descriptor, POLLIN, 0},
                                 {outputs_[1].descriptor, POLLIN, 0},
                                 {interrupts_, POLLIN, 0}}};
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline_ - std::chrono::steady_clock::now());
  poll(watched.data(), watched.size(),
       static_cast<int>(std::clamp<std::int64_t>(left.count(), 0, longest_sleep_ms)));
  if (!status_ && (left.count() <= 0 || watched[2].revents != 0)) {
    has_timed_out_ = left.count() <= 0;
    finish();
  }
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (watched[i].revents != 0) read_from(outputs_[i]);
  }
}

void Child::read_from(Stream& stream) {
  constexpr std::size_t longest_line = 1 << 16;
  std::array<char, 4096> block{};
  const ssize_t size = read(stream.descriptor, block.data(), block.size());
  for (const char letter : std::string_view(block.data(), std::max<ssize_t>(size, 0))) {
    if (letter != '\n') stream.unfinished += letter;
    if (letter == '\n' || stream.unfinished.size() == longest_line) {
      lines_.push_back(std::exchange(stream.unfinished, {}));
    }
  }
  if (size > 0) return;
  if (!stream.unfinished.empty()) lines_.push_back(stream.unfinished);
  close(std::exchange(stream.descriptor, -1));
}

void Child::write_line(std::string_view line) const {
  const std::string text = std::string(line) + '\n';
  send(input_, text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

int Child::finish() {
  if (!status_) {
    // Its pipes close only as it exits, and by then the signal changes nothing.
    kill(supervisor_, SIGTERM);
    int status = 0;
    waitpid(supervisor_, &status, 0);
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return *status_;
}

}  // namespace tryst
