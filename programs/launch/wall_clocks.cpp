// Preloaded into the program. Many time themselves by the C library's clocks and not by MPI_Wtime,
// so those follow the simulated clock too, and a sleep moves it on.

#include <array>
#include <atomic>
#include <cerrno>
#include <ctime>

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <unistd.h>

#include "programs/channel/simulated_clock.hpp"

namespace {

using tryst::live::SimulatedClock;

constexpr std::int64_t second = 1'000'000'000;
constexpr std::array wall_clocks{CLOCK_REALTIME,        CLOCK_MONOTONIC,        CLOCK_MONOTONIC_RAW,
                                 CLOCK_REALTIME_COARSE, CLOCK_MONOTONIC_COARSE, CLOCK_BOOTTIME};

std::atomic<SimulatedClock*> simulated = nullptr;
/// By clock: its reading at MPI_Init.
std::array<std::int64_t, CLOCK_BOOTTIME + 1> origins{};

#define TRYST_REAL(function)                                                                       \
  [] {                                                                                             \
    static const auto next = reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function)); \
    return next;                                                                                   \
  }()

std::int64_t to_nanoseconds(const timespec& time) {
  constexpr std::int64_t most_seconds = 5'000'000'000;
  return (time.tv_sec < most_seconds ? time.tv_sec : most_seconds) * second + time.tv_nsec;
}

timespec to_timespec(std::int64_t nanoseconds) {
  return {nanoseconds / second, nanoseconds % second};
}

bool is_simulated(clockid_t clock) {
  const SimulatedClock* source = simulated;
  return source != nullptr && clock >= 0 && clock <= CLOCK_BOOTTIME && origins[clock] != 0 &&
         source->applies();
}

std::int64_t real_time(clockid_t clock) {
  timespec time{};
  TRYST_REAL(clock_gettime)(clock, &time);
  return to_nanoseconds(time);
}

std::int64_t apparent_time(clockid_t clock) {
  return is_simulated(clock) ? origins[clock] + simulated.load()->estimate() : real_time(clock);
}

/// Has `wait` wait for as long as the deadline is ahead of the apparent time. It gives an error
/// number.
int wait_until(clockid_t clock, const timespec& deadline, auto wait) {
  if (!is_simulated(clock)) return wait(deadline);
  const std::int64_t left = to_nanoseconds(deadline) - apparent_time(clock);
  const int error = wait(to_timespec(real_time(clock) + (left > 0 ? left : 0)));
  if (error == ETIMEDOUT) simulated.load()->pass(left);
  return error;
}

int as_errno(int error) {
  if (error == 0) return 0;
  errno = error;
  return -1;
}

/// It really sleeps too, in case it waits for something outside MPI. Other ranks run meanwhile.
int sleep_for(std::int64_t nanoseconds, timespec* left) {
  const std::int64_t end = real_time(CLOCK_MONOTONIC) + nanoseconds;
  if (nanoseconds > 0) simulated.load()->sleep(nanoseconds);
  const std::int64_t rest = end - real_time(CLOCK_MONOTONIC);
  const timespec duration = to_timespec(rest > 0 ? rest : 0);
  return TRYST_REAL(clock_nanosleep)(CLOCK_MONOTONIC, 0, &duration, left);
}

}  // namespace

void tryst_use_clock(SimulatedClock* clock) {
  if (clock != nullptr) {
    for (const clockid_t id : wall_clocks) origins[id] = real_time(id);
    // A child of the rank is no rank.
    pthread_atfork(nullptr, nullptr, [] { simulated = nullptr; });
  }
  simulated = clock;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#define TRYST_INTERPOSED extern "C" [[gnu::visibility("default")]]

TRYST_INTERPOSED int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if (!is_simulated(clock)) return TRYST_REAL(clock_gettime)(clock, time);
  *time = to_timespec(apparent_time(clock));
  return 0;
}

TRYST_INTERPOSED int gettimeofday(timeval* time, void* /*zone*/) noexcept {
  const timespec now = to_timespec(apparent_time(CLOCK_REALTIME));
  *time = {now.tv_sec, now.tv_nsec / 1000};
  return 0;
}

TRYST_INTERPOSED time_t time(time_t* copy) noexcept {
  const time_t now = apparent_time(CLOCK_REALTIME) / second;
  if (copy != nullptr) *copy = now;
  return now;
}

TRYST_INTERPOSED int clock_nanosleep(clockid_t clock, int flags, const timespec* time,
                                     timespec* left) {
  if (!is_simulated(clock)) return TRYST_REAL(clock_nanosleep)(clock, flags, time, left);
  const bool is_deadline = (flags & TIMER_ABSTIME) != 0;
  return sleep_for(to_nanoseconds(*time) - (is_deadline ? apparent_time(clock) : 0), left);
}

TRYST_INTERPOSED int nanosleep(const timespec* duration, timespec* left) {
  return as_errno(clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left));
}

TRYST_INTERPOSED int usleep(useconds_t microseconds) {
  const timespec duration = to_timespec(std::int64_t{1000} * microseconds);
  return nanosleep(&duration, nullptr);
}

TRYST_INTERPOSED unsigned sleep(unsigned seconds) {
  timespec left{seconds, 0};
  return nanosleep(&left, &left) == 0 ? 0 : static_cast<unsigned>(left.tv_sec);
}

TRYST_INTERPOSED int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                            clockid_t clock, const timespec* deadline) {
  return wait_until(clock, *deadline, [&](const timespec& real) {
    return TRYST_REAL(pthread_cond_clockwait)(condition, mutex, clock, &real);
  });
}

/// Its clock cannot be asked for, but no computer has been up for as long as the calendar has run.
TRYST_INTERPOSED int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                            const timespec* deadline) {
  constexpr time_t thirty_years = 1'000'000'000;
  return pthread_cond_clockwait(condition, mutex,
                                deadline->tv_sec > thirty_years ? CLOCK_REALTIME : CLOCK_MONOTONIC,
                                deadline);
}

TRYST_INTERPOSED int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  return as_errno(wait_until(clock, *deadline, [&](const timespec& real) {
    return TRYST_REAL(sem_clockwait)(semaphore, clock, &real) == 0 ? 0 : errno;
  }));
}

TRYST_INTERPOSED int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  return sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
