#include "traces/sites/capture/native_stack.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>
#include <string_view>

#include <link.h>
#include <unwind.h>

namespace tryst::stacks {
namespace {

/// Enough for wrappers of wrappers, and for the unnamed functions of a stripped library.
constexpr std::size_t most_frames = 6;

/// A frame as the unwinder gives it: where it goes on, and its stack pointer during the call.
struct Level {
  std::uintptr_t address = 0;
  std::uintptr_t pointer = 0;
};

struct Levels {
  std::array<Level, 32> all;
  std::size_t count = 0;
};

Levels unwind() {
  Levels levels;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* state) {
        auto& [all, count] = *static_cast<Levels*>(state);
        all[count++] = {_Unwind_GetIP(context), _Unwind_GetCFA(context)};
        return count < all.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &levels);
  return levels;
}

struct Module {
  std::uintptr_t address = 0;
  /// Null if no module holds the address. Empty for the executable.
  const char* path = nullptr;
  std::uintptr_t base = 0;
};

Module module_at(std::uintptr_t address) {
  Module found{address};
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* state) {
        auto& module = *static_cast<Module*>(state);
        for (const auto& segment : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
          if (segment.p_type == PT_LOAD &&
              module.address - info->dlpi_addr - segment.p_vaddr < segment.p_memsz) {
            module = {module.address, info->dlpi_name, info->dlpi_addr};
            return 1;
          }
        }
        return 0;
      },
      &found);
  return found;
}

bool is_mpi_library(std::string_view path) {
  constexpr std::array prefixes{"libmpi.",   "libmpi_",   "libmpich",     "libmpifort",
                                "libmpicxx", "libfmpich", "libboost_mpi", "libtryst"};
  const std::string_view name = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(prefixes, [&](const char* start) { return name.starts_with(start); });
}

/// The callee's frame has it: at the top on x86-64, and lower on other processors.
const std::uintptr_t* place_of(const Level& level, std::uintptr_t callee_pointer) {
  // NOLINTBEGIN(performance-no-int-to-ptr): the unwinder gives addresses as integers
  const auto* place = reinterpret_cast<const std::uintptr_t*>(level.pointer);
  const auto* bottom = reinterpret_cast<const std::uintptr_t*>(callee_pointer);
  // NOLINTEND(performance-no-int-to-ptr)
  while (place > bottom) {
    if (*--place == level.address) return place;
  }
  return nullptr;
}

std::string path_of(const Module& module) {
  std::error_code ignored;
  return std::filesystem::canonical(*module.path == '\0' ? "/proc/self/exe" : module.path, ignored);
}

}  // namespace

NativeStack unwind_above(std::uintptr_t depth) {
  static constexpr std::uintptr_t nowhere = 0;
  const Levels levels = unwind();
  const std::uintptr_t own_base = module_at(levels.all[0].address).base;
  NativeStack stack{.into_caller = &nowhere};
  for (std::size_t i = 1; i < levels.count && stack.frames.size() < most_frames; ++i) {
    const Level& level = levels.all[i];
    if (level.pointer <= depth) continue;
    const Module module = module_at(level.address);
    const std::uintptr_t* place = place_of(level, levels.all[i - 1].pointer);
    if (!module.path || !place) break;
    stack.returns.push_back({place, level.address});
    if (stack.frames.empty()) {
      if (module.base == own_base || is_mpi_library(module.path)) continue;
      stack.into_caller = place;
      stack.is_from_python = std::string_view(module.path).find("/mpi4py/") != std::string::npos;
      if (stack.is_from_python) break;
    }
    stack.frames.push_back({path_of(module), level.address - module.base});
  }
  return stack;
}

}  // namespace tryst::stacks
