#include <fmt/format.h>

#include "sim/error.hpp"
#include "workload/lua/calls/library.hpp"

namespace tryst::lua {

DataPath read_path(const Call& call, const Argument& buffer, const Argument& library) {
  PathOptions options;
  if (buffer.type() == LUA_TSTRING) options.is_on_gpu = buffer.choice(buffer_names) > 0;
  if (library.is_given()) options.is_nccl = library.choice(library_names) > 0;
  return options.applied_to(call.interpreter().usual_path);
}

DataPath without_nccl(const Call& call, DataPath path, const Argument& library,
                      std::string_view what) {
  if (path != DataPath::nccl) return path;
  if (library.is_given()) throw InputError(fmt::format("NCCL has no {}", what));
  call.interpreter().left_to_mpi.insert(what);
  return DataPath::gpu;
}

}  // namespace tryst::lua
