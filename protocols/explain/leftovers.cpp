#include "protocols/explain/leftovers.hpp"

#include <fmt/format.h>

#include "protocols/calls/call_names.hpp"
#include "sim/error.hpp"
#include "sim/text.hpp"

namespace tryst {

void Leftovers::count(ByLine& lines, std::uint32_t line, const Example& example) {
  Count& known = lines[line & ~outside_region];
  if (known.count++ == 0 || example < known.example) known.example = example;
}

void Leftovers::add(const Nodes& nodes) {
  nodes.arrivals.for_each([&](const Arrival& message) {
    if (!message.is_unmatched_envelope) return;
    count(messages_, message.line,
          {message.envelope.source, message.destination, message.envelope.tag, message.bytes});
  });
  nodes.requests.for_each([&](const Request& request) {
    if (request.kind == Request::Kind::unused) return;
    const Rank rank = nodes.processes[request.process].main.rank;
    if (request.is_done) {
      count(forgotten_, request.line, {rank});
    } else if (request.kind == Request::Kind::receive) {
      count(receives_, request.line, {rank, request.peer(), request.envelope.tag});
    }
  });
}

std::vector<std::string> Leftovers::warnings(const SourceMap& source) const {
  const auto message = [](const Example& example) {
    return fmt::format("{} B from rank {} to rank {} with tag {}",
                       with_commas(example.bytes.count()), example.rank, example.peer, example.tag);
  };
  const auto receive = [](const Example& example) {
    return fmt::format("rank {}'s ({})", example.rank, describe_source(example.peer, example.tag));
  };
  const auto request = [](const Example& example) {
    return fmt::format("rank {}'s, whose finish leaves it out", example.rank);
  };
  std::vector<std::string> warnings;
  write(messages_, source, "message", "never received", message, warnings);
  write(receives_, source, "receive", "never matched", receive, warnings);
  write(forgotten_, source, "request", "never waited for", request, warnings);
  return warnings;
}

void Leftovers::write(const ByLine& lines, const SourceMap& source, std::string_view noun,
                      std::string_view fate, std::string (*describe)(const Example&),
                      std::vector<std::string>& warnings) {
  constexpr int most_lines = 10;
  int written = 0;
  std::int64_t elsewhere = 0;
  for (const auto& [line, leftover] : lines) {
    const auto& [count, example] = leftover;
    if (++written > most_lines) {
      elsewhere += count;
      continue;
    }
    warnings.push_back(fmt::format("{}: {} {} {}{} {}", to_string(source.where(line)),
                                   counted(count, noun), count == 1 ? "was" : "were", fate,
                                   count == 1 ? ":" : ", such as", describe(example)));
  }
  if (elsewhere > 0) {
    warnings.push_back(
        fmt::format("{}: on other lines, {} more: {}", source.file, with_commas(elsewhere), fate));
  }
}

}  // namespace tryst
