#pragma once

#include <string>
#include <string_view>

#include "workload/operation.hpp"

namespace tryst {

std::string_view name_of_call(const op::CreateCommunicator& call);
std::string_view name_of_call(const op::Synchronise& call);

/// Such as "ibcast(1,024 B, root 2)".
std::string describe_collective(const CollectiveCall& call, Form form);

/// A call that can block, as its script has it, such as "send(to 1, 16,385 B, tag 0)".
std::string describe_call(const Operation& operation);

/// The MPI function of a call, such as "MPI_Isend"; and a number that differs if that does.
std::string function_of(const Operation& operation);
std::uint32_t function_number_of(const Operation& operation);

/// "from 3, tag 7" or "from any source, any tag".
std::string describe_source(Rank source, Tag tag);

}  // namespace tryst
