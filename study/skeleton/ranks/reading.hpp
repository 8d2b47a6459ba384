#pragma once

#include <set>
#include <string>

#include "study/skeleton/ranks/run.hpp"
#include "traces/model/trace.hpp"

namespace tryst::skeleton {

/// The sites whose alltoallv mostly sends nothing. Such a call is an exchange with a few peers.
std::set<std::string> sparse_exchanges_in(const trace::Trace& trace);

/// Keeps what a pattern can repeat. A probe is left to its receive, waits that follow each other
/// become one, and the calls at `sparse_exchanges` become their blocks.
Run read_run(const trace::Trace& trace, const std::set<std::string>& sparse_exchanges,
             Shapes& shapes);

}  // namespace tryst::skeleton
