#include "report/what_if/sweep_notes.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "report/formats/json.hpp"

namespace tryst {
namespace {

std::vector<SweepNote> notes_in(const Json& fields) {
  std::vector<SweepNote> notes;
  for (const Json& choice : fields.at("algorithms")) {
    if (!choice.at("fallback").get<bool>()) continue;
    const auto text_of = [&](const char* key) { return choice.at(key).get<std::string>(); };
    notes.push_back({fmt::format("{} fell back to {}: {}.", text_of("collective"),
                                 text_of("algorithm"), text_of("reason")),
                     text_of("algorithm")});
  }
  for (const Json& warning : fields.at("warnings")) notes.push_back({warning.get<std::string>()});
  return notes;
}

}  // namespace

SweepNotes notes_on(const Sweep& sweep) {
  SweepNotes notes;
  std::map<std::string, std::size_t> places;
  std::map<std::size_t, std::ptrdiff_t> uses;
  for (const SweepRun& run : sweep.runs) {
    std::vector<std::size_t>& own = notes.of_run.emplace_back();
    if (!run.is_done()) continue;
    for (const SweepNote& note : notes_in(Json::parse(run.text))) {
      const auto [entry, is_new] = places.try_emplace(note.text, notes.all.size());
      if (is_new) notes.all.push_back(note);
      if (std::ranges::count(own, entry->second) == 0) ++uses[own.emplace_back(entry->second)];
    }
  }
  const std::ptrdiff_t finished = std::ranges::count_if(sweep.runs, &SweepRun::is_done);
  for (const auto& [place, count] : uses) {
    SweepNote& note = notes.all[place];
    note.tells_runs_apart = count < finished || !note.fallback.empty();
  }
  return notes;
}

}  // namespace tryst
