#include "protocols/explain/leftovers.hpp"

#include <map>

#include <fmt/core.h>

#include "protocols/core/engine.hpp"
#include "protocols/explain/call_names.hpp"
#include "sim/text.hpp"

namespace tryst {
namespace {

/// Counts by line, and keeps the first of each as the example.
class Leftovers {
 public:
  void add(std::uint32_t line, auto&& describe) {
    auto& [count, example] = by_line_[line];
    if (count++ == 0) example = describe();
  }

  void write(const Engine& engine, std::string_view noun, std::string_view fate,
             std::vector<std::string>& warnings) const {
    constexpr int most_lines = 10;
    int lines = 0;
    std::int64_t elsewhere = 0;
    for (const auto& [line, leftover] : by_line_) {
      const auto& [count, example] = leftover;
      if (++lines > most_lines) {
        elsewhere += count;
        continue;
      }
      warnings.push_back(fmt::format("{}: {} {} {}{} {}", to_string(engine.at(line)),
                                     counted(count, noun), count == 1 ? "was" : "were", fate,
                                     count == 1 ? ":" : ", such as", example));
    }
    if (elsewhere > 0) {
      warnings.push_back(fmt::format("{}: on other lines, {} more: {}", engine.workload.file,
                                     with_commas(elsewhere), fate));
    }
  }

 private:
  std::map<std::uint32_t, std::pair<std::int64_t, std::string>> by_line_;
};

}  // namespace

std::vector<std::string> describe_leftovers(Engine& engine) {
  Leftovers messages;
  for (MessageId id = 0; id < engine.messages.extent(); ++id) {
    const Message& message = engine.messages[id];
    if (!message.packet || !message.packet->is_envelope()) continue;
    messages.add(message.line, [&] {
      return fmt::format("{} B from rank {} to rank {} with tag {}",
                         with_commas(message.bytes.count()), message.envelope.source,
                         message.destination, message.envelope.tag);
    });
  }

  Leftovers receives;
  Leftovers forgotten;
  for (RequestId id = 0; id < engine.requests.extent(); ++id) {
    const Request& request = engine.requests[id];
    if (request.kind != Request::Kind::unused && request.is_done) {
      forgotten.add(request.line, [&] {
        return fmt::format("rank {}'s, whose finish leaves it out", request.rank);
      });
    }
    if (request.kind != Request::Kind::receive || request.is_done) continue;
    receives.add(request.line, [&] {
      return fmt::format("rank {}'s ({})", request.rank,
                         describe_source(request.peer, request.envelope.tag));
    });
  }

  std::vector<std::string> warnings = engine.collective_order.describe_unfinished();
  messages.write(engine, "message", "never received", warnings);
  receives.write(engine, "receive", "never matched", warnings);
  forgotten.write(engine, "request", "never waited for", warnings);
  return warnings;
}

}  // namespace tryst
