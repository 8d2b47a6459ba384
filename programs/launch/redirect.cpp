// An auditor for the dynamic loader (rtld-audit(7)). Whatever asks for a real MPI library gets
// Tryst's for that ABI. A search path would not do: a program's own RPATH comes before it.

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include <link.h>

#include "programs/channel/shared_file.hpp"

namespace {

struct Replacement {
  std::string_view prefix;
  const char* library;
};

constexpr const char* for_open_mpi = "libtryst-mpi-openmpi.so";
constexpr const char* for_mpich = "libtryst-mpi.so";

/// The C++ bindings, and Open MPI's Fortran modules, are layers over these and stay as they are.
constexpr auto replacements = std::to_array<Replacement>({
    {"libmpi.so.40", for_open_mpi},
    {"libmpi_mpifh.so.40", for_open_mpi},
    {"libmpi.so.12", for_mpich},
    {"libmpich.so.12", for_mpich},
    {"libmpi_cray.so.12", for_mpich},
    {"libmpifort.so.12", for_mpich},
    {"libmpichfort.so.12", for_mpich},
    {"libtryst-mpi.so", for_mpich},
});

}  // namespace

#pragma GCC visibility push(default)

extern "C" unsigned la_version(unsigned version) { return version; }

extern "C" char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned flag) {
  static std::array<char, PATH_MAX> path;
  const std::string_view file = basename(name);
  const char* folder = std::getenv(tryst::live::folder_variable);
  for (const auto& [prefix, library] : replacements) {
    if (flag != LA_SER_ORIG || folder == nullptr || !file.starts_with(prefix)) continue;
    std::snprintf(path.data(), path.size(), "%s/%s", folder, library);
    return path.data();
  }
  return const_cast<char*>(name);
}

#pragma GCC visibility pop
