#include <array>
#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"
#include "workload/lua/calls/library.hpp"

namespace tryst::lua {
namespace {

bool has_size_list(CollectiveKind kind) {
  using enum CollectiveKind;
  return kind == gatherv || kind == scatterv || kind == allgatherv || kind == alltoallv;
}

/// A size for each rank, in a list or in a table that is indexed by rank from 0.
void read_size_list(const Call& call, const Argument& list, const Comm& comm,
                    std::vector<Bytes>& sizes) {
  if (!list.is_table()) list.reject("a list with a size for each rank");
  const bool starts_at_zero = lua_rawgeti(call.state(), list.index(), 0) != LUA_TNIL;
  lua_pop(call.state(), 1);
  list.for_each(
      "each size", [&](const Argument& size) { sizes.push_back(size.bytes()); },
      starts_at_zero ? 0 : 1);
  if (std::ssize(sizes) != comm.size) {
    throw InputError(fmt::format("it has {} for {}", counted(std::ssize(sizes), "size"),
                                 counted(comm.size, "rank")));
  }
}

/// Reads collective calls. Ranks mostly make the same few, and then share one description.
class CollectiveReader {
 public:
  int operator()(Call& call, CollectiveKind kind, Form form) {
    call.require_main_thread();
    op::Collective collective{.comm = read(call, kind).id, .form = form};
    collective.call = share();
    if (form != Form::blocking) collective.request = push_request(call, form, false);
    call.emit(std::move(collective));
    return form == Form::blocking ? 0 : 1;
  }

 private:
  /// ([size or sizes] [, sizes received] [, root] [, options])
  const Comm& read(Call& call, CollectiveKind kind) {
    using enum CollectiveKind;
    const bool has_size = kind != barrier && kind != neighbor_alltoallv;
    const Argument size = has_size ? call.take("the size") : call.left_out();
    const Argument received = kind == alltoallv ? call.take("the size received") : call.left_out();
    const Argument root = has_root(kind) ? call.take_optional("root") : call.left_out();
    const auto [handle, root_option, algorithm, radix, segment, element_size, buffer, library] =
        call.take_last("options").fields("comm", "root", "algorithm", "k", "segment",
                                         "element_size", "buffer", "library");
    const Comm& comm = call.comm(handle);
    if (kind == neighbor_alltoallv && comm.topology != Comm::Topology::graph) {
      throw InputError("it needs the option comm, with a communicator from dist_graph_create");
    }
    if (root_option.is_given() && (!has_root(kind) || root.is_given())) {
      throw InputError(has_root(kind) ? "the root is given twice" : "it has no root");
    }

    next_.kind = kind;
    const Argument& any_root = root.is_given() ? root : root_option;
    next_.root = any_root.is_given() ? Call::member(any_root, comm) : 0;
    next_.size = Bytes();
    next_.sizes.clear();
    next_.receive_sizes.clear();
    if (has_size_list(kind) || (kind == reduce_scatter && size.is_table())) {
      read_size_list(call, size, comm, next_.sizes);
    } else if (has_size) {
      next_.size = size.bytes();
    }
    if (kind == alltoallv) read_size_list(call, received, comm, next_.receive_sizes);
    if (buffer.is_given()) buffer.choice(buffer_names);
    next_.path = read_path(call, buffer, library);
    if (!nccl_can_run(next_)) {
      next_.path = without_nccl(call, next_.path, library,
                                kind == reduce_scatter ? "uneven reduce_scatter" : name_of(kind));
    }
    read_tuning(algorithm, radix, segment, element_size);
    return comm;
  }

  void read_tuning(const Argument& algorithm, const Argument& radix, const Argument& segment,
                   const Argument& element_size) {
    next_.algorithm = algorithm.is_given() ? algorithm.text() : "";
    next_.radix = radix.is_given() ? radix.integer(next_.path == DataPath::nccl ? 1 : 2) : 0;
    next_.segment = segment.is_given() ? segment.bytes() : Bytes();
    next_.element_size = element_size.is_given() ? element_size.bytes() : 4_B;
    if (next_.element_size == Bytes()) element_size.reject("at least 1 byte");
  }

  std::shared_ptr<const CollectiveCall> share() {
    for (const auto& known : recent_) {
      if (known && *known == next_) return known;
    }
    return recent_[made_++ % recent_.size()] = std::make_shared<const CollectiveCall>(next_);
  }

  CollectiveCall next_;
  std::array<std::shared_ptr<const CollectiveCall>, 16> recent_;
  std::size_t made_ = 0;
};

}  // namespace

void define_collective_calls(ScriptInterpreter& interpreter) {
  const auto reader = std::make_shared<CollectiveReader>();
  const auto define = [&](std::string_view name, CollectiveKind kind) {
    for (const Form form : all_forms) {
      interpreter.define(name_in_form(name, form),
                         [=](Call& call) { return (*reader)(call, kind, form); });
    }
  };
  for (std::size_t kind = 0; kind < collective_names.size(); ++kind) {
    define(collective_names[kind], static_cast<CollectiveKind>(kind));
  }
  define("reduce_scatter_block", CollectiveKind::reduce_scatter);
}

}  // namespace tryst::lua
