#include "traces/sites/debug_info.hpp"

#include <cstdlib>
#include <filesystem>
#include <string_view>

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

namespace tryst::trace {
namespace {

/// A thin function has at most this much code, and makes its call within so many lines.
constexpr std::uint64_t most_thin_bytes = 512;
constexpr std::int64_t most_thin_lines = 10;

struct FreeMemory {
  void operator()(void* memory) const { std::free(memory); }
};

/// Compilers mark the parts and copies of a function, as in "solve.constprop.0".
std::string function_of_symbol(std::string_view symbol) {
  std::string whole(symbol.substr(0, symbol.find_first_of(".@")));
  if (!whole.starts_with("_Z")) return whole;
  const std::unique_ptr<char, FreeMemory> signature(
      abi::__cxa_demangle(whole.c_str(), nullptr, nullptr, nullptr));
  return signature ? bare_name(signature.get()) : whole;
}

std::string text_attribute(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
  return text ? text : "";
}

std::int64_t number_attribute(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &number);
  return static_cast<std::int64_t>(number & INT32_MAX);
}

std::string function_of_die(Dwarf_Die& die) {
  const std::string symbol = text_attribute(die, DW_AT_linkage_name);
  return symbol.starts_with("_Z") ? function_of_symbol(symbol) : text_attribute(die, DW_AT_name);
}

std::uint64_t code_size(Dwarf_Die& die) {
  std::uint64_t size = 0;
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;) {
    size += end - start;
  }
  return size;
}

/// Adds the functions around the address, the innermost first. Tells whether it found any.
bool find_functions(Dwarf_Die& parent, Dwarf_Addr address, std::vector<Dwarf_Die>& functions) {
  Dwarf_Die die;
  for (int end = dwarf_child(&parent, &die); end == 0; end = dwarf_siblingof(&die, &die)) {
    const int tag = dwarf_tag(&die);
    const bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
    // A function may be described within another whose code is elsewhere, as a lambda is.
    const bool is_inside = find_functions(die, address, functions);
    const bool is_here = is_function && dwarf_haspc(&die, address) > 0;
    if (is_here) functions.push_back(die);
    if (is_here || is_inside) return true;
  }
  return false;
}

std::vector<Frame> frames_in_unit(Dwarf_Die& unit, Dwarf_Addr address) {
  Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
  Dwarf_Files* files = nullptr;
  int first_line = 0;
  if (dwarf_lineno(row, &first_line) != 0 || dwarf_getsrcfiles(&unit, &files, nullptr) != 0) {
    return {};
  }
  const std::filesystem::path folder = text_attribute(unit, DW_AT_comp_dir);
  const char* file = dwarf_linesrc(row, nullptr, nullptr);
  std::int64_t line = first_line;

  std::vector<Dwarf_Die> functions;
  find_functions(unit, address, functions);
  std::vector<Frame> frames;
  for (Dwarf_Die& function : functions) {
    frames.push_back(
        {.function = function_of_die(function),
         .file = file ? (folder / file).lexically_normal().string() : "",
         .line = line,
         .is_thin = code_size(function) <= most_thin_bytes &&
                    line - number_attribute(function, DW_AT_decl_line) <= most_thin_lines});
    file = dwarf_filesrc(files, number_attribute(function, DW_AT_call_file), nullptr, nullptr);
    line = number_attribute(function, DW_AT_call_line);
  }
  return frames;
}

constexpr Dwfl_Callbacks find_in_usual_places{.find_elf = dwfl_build_id_find_elf,
                                              .find_debuginfo = dwfl_standard_find_debuginfo,
                                              .section_address = dwfl_offline_section_address};

}  // namespace

std::string bare_name(std::string_view signature) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  std::string name;
  for (int depth = 0; !signature.empty();) {
    if (depth == 0 && name.ends_with("operator")) {
      return name.append(signature.substr(0, signature.find('(', 1)));
    }
    const bool is_anonymous = signature.starts_with(anonymous);
    const char letter = signature.front();
    signature.remove_prefix(is_anonymous ? anonymous.size() : 1);
    if (is_anonymous) continue;
    if (std::string_view("<([").find(letter) != std::string_view::npos) {
      ++depth;
    } else if (std::string_view(">)]").find(letter) != std::string_view::npos) {
      // A lambda's name goes on after the parameters of the function that holds it.
      if (--depth == 0 && letter == ')' && signature.find("::") == std::string_view::npos) break;
    } else if (depth == 0 && letter == ' ') {
      if (!signature.starts_with("const")) name.clear();
      if (signature.starts_with("const")) signature.remove_prefix(5);
    } else if (depth == 0) {
      name += letter;
    }
  }
  return name;
}

DebugInfo::DebugInfo(const std::string& path)
    : session_(dwfl_begin(&find_in_usual_places), dwfl_end) {
  std::error_code ignored;
  if (!session_ || !std::filesystem::is_regular_file(path, ignored)) return;
  module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
  dwfl_report_end(session_.get(), nullptr, nullptr);
}

std::vector<Frame> DebugInfo::frames_at(std::uint64_t offset) const {
  if (!module_) return {};
  const Dwarf_Addr call = offset - 1;
  std::vector<Frame> frames;
  Dwarf_Addr bias = 0;
  // Clang writes no index of the units' addresses.
  for (Dwarf_Die* unit = nullptr;
       frames.empty() && (unit = dwfl_module_nextcu(module_, unit, &bias));) {
    if (dwarf_haspc(unit, call - bias) > 0) frames = frames_in_unit(*unit, call - bias);
  }

  GElf_Off within = 0;
  GElf_Sym symbol{};
  const char* name =
      dwfl_module_addrinfo(module_, call, &within, &symbol, nullptr, nullptr, nullptr);
  if (!name || within >= symbol.st_size) return frames;
  if (frames.empty()) {
    frames.push_back(
        {.function = function_of_symbol(name), .is_thin = symbol.st_size <= most_thin_bytes});
  } else if (std::string_view(name).starts_with("_Z")) {
    frames.back().function = function_of_symbol(name);
  }
  const std::string outermost = function_of_symbol(name);
  if (outermost == "main" || outermost == "MAIN__") frames.back().is_thin = false;
  return frames;
}

}  // namespace tryst::trace
