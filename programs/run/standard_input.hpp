#pragma once

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/error.hpp"

namespace tryst::live {

/// Gives each run of a program the standard input that the first had.
class StandardInput {
 public:
  /// Before a run. Throws an InputError if that cannot be done.
  void rewind() {
    if (!has_been_used_) {
      start_ = lseek(STDIN_FILENO, 0, SEEK_CUR);
      is_filled_pipe_ = is_filled_pipe();
    } else if (is_filled_pipe_) {
      throw InputError(
          "the program must run again, but a pipe can be read only once; give its input with < "
          "FILE");
    }
    has_been_used_ = true;
    if (start_ >= 0) lseek(STDIN_FILENO, start_, SEEK_SET);
  }

 private:
  /// Scripts often leave a pipe open that nothing is ever written to.
  static bool is_filled_pipe() {
    constexpr int patience_ms = 50;
    struct stat status{};
    pollfd input{STDIN_FILENO, POLLIN};
    int bytes = 0;
    return fstat(STDIN_FILENO, &status) == 0 && S_ISFIFO(status.st_mode) &&
           poll(&input, 1, patience_ms) > 0 && ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 &&
           bytes > 0;
  }

  bool has_been_used_ = false;
  bool is_filled_pipe_ = false;
  off_t start_ = -1;
};

}  // namespace tryst::live
