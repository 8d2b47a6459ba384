#pragma once

#include <cstdlib>
#include <optional>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "programs/channel/shared_file.hpp"

namespace tryst::live {

struct Attachment {
  int file = -1;
  Roster* roster = nullptr;
};

/// Opens the shared file of the run that this process belongs to, if there is one.
inline std::optional<Attachment> attach() {
  const char* path = std::getenv(file_variable);
  const int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
  FileLayout layout;
  if (pread(file, &layout.ranks, sizeof layout.ranks, offsetof(Roster, ranks)) <= 0) return {};
  void* roster = mmap(nullptr, layout.roster_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (roster == MAP_FAILED) return {};
  return Attachment{file, static_cast<Roster*>(roster)};
}

}  // namespace tryst::live
