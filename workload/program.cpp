#include "workload/program.hpp"

#include <fmt/format.h>

#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {

void check_rank_count(std::int64_t ranks, const Limits& limits) {
  if (ranks < 1) throw InputError("a run needs at least one rank");
  if (ranks > limits.ranks) {
    throw InputError(fmt::format("{} pass the limit of {}; raise it with --limit ranks=N",
                                 counted(ranks, "rank"), with_commas(limits.ranks)));
  }
}

}  // namespace tryst
