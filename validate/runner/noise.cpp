#include "runner/noise.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

#include <unistd.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

constexpr std::int64_t ns_per_s = 1'000'000'000;

thread_local std::atomic<std::int64_t> taken_ps;

/// A Time could not hold it on a computer that has been up for long.
std::int64_t monotonic_ns() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * ns_per_s + time.tv_nsec;
}

void take_core(Time duration) {
  const std::int64_t end = monotonic_ns() + duration / 1_ns;
  while (monotonic_ns() < end) {
  }
  taken_ps += duration.count();
}

}  // namespace

std::vector<Detour> measure_detours(const DetourProbe& probe) {
  constexpr std::int64_t most = 1'000'000;
  // Filled in advance, since a page fault would pass for a detour.
  std::vector<Detour> detours(most);
  std::int64_t count = 0;
  const std::int64_t origin = monotonic_ns();
  for (Time last; last < probe.span;) {
    const Time time = std::min(1_ns * (monotonic_ns() - origin), probe.span);
    if (time - last > probe.threshold) {
      if (count == most) {
        throw InputError("there are more than " + counted(most, "detour") + "; raise --threshold");
      }
      detours[count++] = {last, time - last};
    }
    last = time;
  }
  detours.resize(count);
  return detours;
}

NoiseInjector::NoiseInjector(InjectedNoise noise, std::int32_t node, std::int32_t core,
                             std::uint64_t seed)
    : noise_(std::move(noise)), node_(node), core_(core), seed_(seed) {
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGRTMIN;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = gettid();
  if (sigaction(SIGRTMIN, &action, nullptr) != 0 ||
      timer_create(CLOCK_MONOTONIC, &event, &timer_) != 0) {
    throw std::system_error(errno, std::generic_category(), "no timer for the noise");
  }
}

NoiseInjector::~NoiseInjector() { timer_delete(timer_); }

void NoiseInjector::prepare() { detours_.emplace(noise_.config, noise_.cycle, seed_++); }

void NoiseInjector::start() {
  origin_ns_ = monotonic_ns();
  const Time free = detours_->of(node_, core_).free_from({});
  take_core(free);
  await_next(free);
}

void NoiseInjector::stop() {
  const itimerspec never{};
  timer_settime(timer_, 0, &never, nullptr);
}

Time NoiseInjector::taken() { return Time(taken_ps); }

void NoiseInjector::on_signal(int /*signal*/, siginfo_t* info, void* /*context*/) {
  auto& self = *static_cast<NoiseInjector*>(info->si_value.sival_ptr);
  take_core(self.next_duration_);
  self.await_next(1_ns * (monotonic_ns() - self.origin_ns_ + 1));
}

void NoiseInjector::await_next(Time moment) {
  const Detour next = detours_->of(node_, core_).next_detour(moment);
  next_duration_ = next.duration;
  const std::int64_t start = origin_ns_ + next.start / 1_ns;
  const itimerspec once{.it_interval = {}, .it_value = {start / ns_per_s, start % ns_per_s}};
  timer_settime(timer_, TIMER_ABSTIME, &once, nullptr);
}

}  // namespace tryst
