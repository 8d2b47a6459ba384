#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tryst {

/// The names in a Slurm host list such as "nid[008-011,020],rack[1-2]n[0-3]", in its order. Commas
/// or blanks separate entries. Throws an InputError with no location.
std::vector<std::string> expand_host_list(std::string_view list);

}  // namespace tryst
