#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

// A program's arguments may hold placeholders for a sweep's keys. {KEY} gives a size in bytes, a
// time in seconds, a rate in bytes a second, and anything else as typed. {KEY:UNIT} gives the
// number in that unit, and {KEY:text} the value as typed. What follows a $ is left to a shell.
namespace tryst {

/// By key.
using ArgumentValues = std::map<std::string, std::string, std::less<>>;

bool has_placeholder(const std::vector<std::string>& words, std::string_view key);

/// Throws InputError for a unit that does not fit its value, and for an argument that is a
/// placeholder with no value.
std::vector<std::string> filled_in(const std::vector<std::string>& words,
                                   const ArgumentValues& values);

}  // namespace tryst
