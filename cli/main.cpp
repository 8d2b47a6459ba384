#include <csignal>

#include "cli/execute.hpp"

int main(int argc, char** argv) {
  // A file past the size limit is then an error like a full disk, and its draft is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  tryst::cli::Console terminal;
  return static_cast<int>(tryst::cli::execute({argv, argv + argc}, terminal));
}
