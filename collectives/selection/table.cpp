#include "collectives/selection/table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generated/selection_tables.hpp"
#include "sim/files/files.hpp"
#include "sim/text.hpp"

namespace tryst::coll {

namespace {

constexpr std::int64_t table_format = 1;
constexpr std::string_view signs = "<>=";
/// In the order of Condition::Subject.
constexpr auto subjects =
    std::to_array<std::string_view>({"ranks", "size", "total", "element_total"});

/// "size<=8KiB" as its three parts.
struct Term {
  std::string name;
  std::string_view sign;
  std::string_view value;
};

Term split_term(std::string_view word) {
  const std::size_t sign = std::min(word.find_first_of(signs), word.size());
  const std::size_t value = std::min(word.find_first_not_of(signs, sign), word.size());
  return {to_lower(word.substr(0, sign)), word.substr(sign, value - sign), word.substr(value)};
}

int parse_count(const Term& term) {
  const std::optional<std::int64_t> number = to_integer(term.value);
  if (!number || *number < 1 || *number > std::numeric_limits<int>::max()) {
    throw InputError(fmt::format("{} needs a positive whole number, as in {}{}4, not \"{}\"",
                                 term.name, term.name, term.sign, term.value));
  }
  return static_cast<int>(*number);
}

Condition parse_condition(const Term& term) {
  using enum Condition::Subject;
  const bool is_ranks = term.name == "ranks";
  if (is_ranks && term.sign == "=" && equal_ignoring_case(term.value, "power_of_two")) {
    return {power_of_two, 1, 1};
  }
  const auto subject =
      static_cast<Condition::Subject>(std::ranges::find(subjects, term.name) - subjects.begin());
  const std::int64_t value = is_ranks ? parse_count(term) : parse_bytes(term.value).count();
  constexpr std::int64_t any = std::numeric_limits<std::int64_t>::max();
  if (term.sign == "<") return {subject, 0, value - 1};
  if (term.sign == "<=") return {subject, 0, value};
  if (term.sign == "=") return {subject, value, value};
  if (term.sign == ">=") return {subject, value, any};
  if (term.sign == ">") return {subject, std::min(value, any - 1) + 1, any};
  throw InputError(fmt::format("\"{}\" is not one of <, <=, =, >= and >", term.sign));
}

void add_term(Rule& rule, CollectiveKind kind, std::string_view word) {
  const Term term = split_term(word);
  if (term.name.empty() || (term.sign.empty() != term.value.empty())) {
    throw InputError(
        fmt::format("\"{}\" is incomplete; write a term without spaces, as in size<8KiB", word));
  }
  if (term.sign.empty()) {
    if (rule.algorithm) {
      throw InputError(
          fmt::format("the rule names both {} and \"{}\"", rule.algorithm->name, word));
    }
    if (std::ranges::count(subjects, term.name) > 0) {
      throw InputError(fmt::format("write a condition without spaces, as in {}<8", term.name));
    }
    rule.algorithm = &find_algorithm(kind, word);
  } else if (std::ranges::count(subjects, term.name) > 0) {
    rule.conditions.push_back(parse_condition(term));
  } else if (term.name == "k" && term.sign == "=") {
    rule.radix = parse_count(term);
  } else if (term.name == "segment" && term.sign == "=") {
    rule.segment = parse_bytes(term.value);
  } else {
    throw InputError(fmt::format(
        "\"{}\" is neither a condition on ranks, size or total, nor k= or segment=", word));
  }
}

Rule rule_of(std::span<const std::string_view> words) {
  const CollectiveKind kind = find_collective(words.front());
  Rule rule{.text = fmt::format("{}", fmt::join(words, " "))};
  for (const std::string_view word : words.subspan(1)) add_term(rule, kind, word);
  if (!rule.algorithm) throw InputError("the rule names no algorithm");
  if (rule.radix != 0 && !rule.algorithm->takes_radix()) {
    throw InputError(fmt::format("{} takes no k", rule.algorithm->name));
  }
  if (rule.segment != 0_B && !rule.algorithm->takes_segment) {
    throw InputError(fmt::format("{} takes no segment", rule.algorithm->name));
  }
  check_radix(*rule.algorithm, rule.radix);
  return rule;
}

const EmbeddedFile* embedded_table(std::string_view name) {
  const auto* found =
      std::ranges::find(embedded::selection_tables, to_lower(name), &EmbeddedFile::name);
  return found == embedded::selection_tables.end() ? nullptr : found;
}

class TableReader {
 public:
  /// Appends the rules of `text`, and returns the table that it says it extends, if any.
  const EmbeddedFile* read(const std::string& file, std::string_view text, Table& table) {
    Location where{file, 0};
    for (const std::string_view line : split_lines(text)) {
      ++where.line;
      const std::vector<std::string_view> words = split_words(line.substr(0, line.find('#')));
      if (words.empty()) continue;
      try {
        read_line(words, where, table);
      } catch (const InputError& error) {
        throw InputError(where, error.what());
      }
    }
    if (!has_format_) throw InputError({file}, "the table is empty; it starts with \"format 1\"");
    return base_;
  }

 private:
  void read_line(std::span<const std::string_view> words, const Location& where, Table& table) {
    if (!has_format_) {
      read_format(words);
    } else if (equal_ignoring_case(words.front(), "extends")) {
      base_ = words.size() == 2 ? embedded_table(words[1]) : nullptr;
      if (!base_) throw InputError("a table extends mpich, openmpi, openmpi3 or openmpi5");
    } else if (table.size() >= most_rules) {
      throw InputError(fmt::format("a table has at most {} rules", with_commas(most_rules)));
    } else {
      table.push_back(rule_of(words));
      table.back().where = where;
    }
  }

  void read_format(std::span<const std::string_view> words) {
    if (words.size() != 2 || !equal_ignoring_case(words[0], "format")) {
      throw InputError("a selection table starts with \"format 1\"");
    }
    if (to_integer(words[1]) != table_format) {
      throw InputError(
          fmt::format("the table has format {}, and this version of Tryst reads format {}",
                      words[1], table_format));
    }
    has_format_ = true;
  }

  bool has_format_ = false;
  const EmbeddedFile* base_ = nullptr;
};

/// A fit makes many short runs, each of which would spend most of its time reading the table.
void append_built_in(const EmbeddedFile* file, Table& table) {
  static const std::map<const EmbeddedFile*, Table> tables = [] {
    std::map<const EmbeddedFile*, Table> all;
    for (const EmbeddedFile& first : embedded::selection_tables) {
      for (const EmbeddedFile* next = &first; next != nullptr;)
        next = TableReader().read(std::string(next->name), next->text, all[&first]);
    }
    return all;
  }();
  const Table& rules = tables.at(file);
  table.insert(table.end(), rules.begin(), rules.end());
}

}  // namespace

bool Condition::holds(const Case& call) const {
  if (subject == Subject::power_of_two) {
    return std::has_single_bit(static_cast<std::uint32_t>(call.ranks));
  }
  const std::array<std::int64_t, subjects.size()> values{
      call.ranks, call.size.count(), call.total.count(), call.element_total.count()};
  const std::int64_t value = values[static_cast<std::size_t>(subject)];
  return least <= value && value <= most;
}

bool Rule::matches(const Case& call) const {
  return std::ranges::all_of(conditions, [&](const Condition& c) { return c.holds(call); });
}

Rule parse_rule(std::string_view text, const Location& where) {
  Rule rule = rule_of(split_words(text));
  rule.where = where;
  return rule;
}

std::optional<Table> built_in_table(std::string_view name) {
  const EmbeddedFile* file = embedded_table(name);
  if (!file) return std::nullopt;
  Table table;
  append_built_in(file, table);
  return table;
}

bool is_built_in(const Rule& rule) { return embedded_table(rule.where.file) != nullptr; }

Table parse_table(std::string_view text, const std::string& file) {
  Table table;
  const EmbeddedFile* extended = TableReader().read(file, text, table);
  append_built_in(extended ? extended : embedded_table("mpich"), table);
  return table;
}

}  // namespace tryst::coll
