#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "collectives/selection/components.hpp"
#include "collectives/selection/export.hpp"
#include "collectives/selection/selection.hpp"
#include "machine/stack.hpp"
#include "study/advice/remedy.hpp"
#include "study/advice/rewritten.hpp"

namespace tryst {
namespace {

/// How a workload uses one collective.
struct CollectiveUse {
  std::set<std::string> algorithms;
  bool is_named = false;
  bool goes_to_han = false;
};

std::map<CollectiveKind, CollectiveUse> collective_uses(const Baseline& baseline) {
  std::map<CollectiveKind, CollectiveUse> uses;
  for (const AlgorithmChoice& choice : baseline.result.algorithms) {
    if (choice.is_inner || choice.is_nccl) continue;
    CollectiveUse& use = uses[choice.kind];
    use.algorithms.insert(algorithm_label(choice.algorithm, choice.radix, choice.segment));
    use.is_named = baseline.named_collectives.contains(choice.kind);
    use.goes_to_han |= !use.is_named && coll::is_han(choice.algorithm);
  }
  return uses;
}

std::vector<coll::Variant> variants_offered(coll::Library library, CollectiveKind kind) {
  std::vector<coll::Variant> variants;
  for (const coll::Algorithm& algorithm : coll::algorithms_of(kind)) {
    std::set<int> radices{0};
    if (algorithm.takes_radix()) radices = {algorithm.radix.standard, 4, 8};
    for (const int radix : radices) {
      const coll::Variant variant{&algorithm, radix, algorithm.standard_segment};
      if (offers(library, variant)) variants.push_back(variant);
    }
  }
  return variants;
}

/// The workload calls the library's collective in place of an algorithm of its own.
Workload leaving_to_library(const Workload& workload, CollectiveKind kind) {
  return rewritten(workload, [kind](Operation& operation) {
    auto* collective = std::get_if<op::Collective>(&operation.call);
    if (!collective || collective->call->kind != kind || path_of(operation) == DataPath::nccl)
      return;
    CollectiveCall call = *collective->call;
    call.algorithm.clear();
    call.radix = 0;
    call.segment = 0_B;
    collective->call = std::make_shared<const CollectiveCall>(std::move(call));
  });
}

std::string risk_of_forcing(coll::Library library, const coll::Variant& variant) {
  if (!variant.algorithm) return {};
  std::string risk = "It holds for every blocking call, whatever its size";
  if (library == coll::Library::openmpi) {
    risk += "; `tryst tune` writes rules by size";
  } else if (const std::string_view version = coll::first_mpich_with(variant); !version.empty()) {
    risk += fmt::format(". An MPICH before {} stops in MPI_Init", version);
  }
  const auto assumption = coll::assumption_of(library, variant);
  return assumption ? fmt::format("{}. {}", risk, risk_of(*assumption)) : risk + ".";
}

Remedy algorithm_remedy(CollectiveKind kind, const CollectiveUse& use, coll::Library library,
                        const coll::Variant& variant, coll::Han han = coll::Han::off) {
  Remedy remedy = exporting(
      {.topic = Topic::algorithm,
       .subject = std::string(name_of(kind)),
       .title = variant.algorithm
                    ? fmt::format("Use {} for {}", to_string(variant), name_of(kind))
                    : fmt::format("Let the library choose the algorithm for {}", name_of(kind)),
       .mechanism = fmt::format("It replaces {}.", fmt::join(use.algorithms, " and ")),
       .risk = risk_of_forcing(library, variant)},
      variables_forcing(library, variant, han));
  if (!use.is_named) return remedy;
  remedy.job_script.insert(
      remedy.job_script.begin(),
      fmt::format("# The workload names its own algorithm: call the library's {}{}.", name_of(kind),
                  variant.algorithm ? "" : ", and force none"));
  remedy.run_options.clear();
  remedy.apply = [kind, set_variables = remedy.apply](Scenario& scenario) {
    set_variables(scenario);
    scenario.workload = leaving_to_library(scenario.workload, kind);
  };
  return remedy;
}

/// These keep the library's own care for the operation and the datatypes.
void offer_ways_round_han(CollectiveKind kind, const CollectiveUse& use, Remedies& remedies) {
  const std::string name(name_of(kind));
  remedies.offered.push_back(exporting(
      {.topic = Topic::algorithm,
       .subject = name,
       .title = fmt::format("Take {} from HAN", name),
       .mechanism =
           "Open MPI's component \"tuned\" then chooses the algorithm, as it does in version 4."},
      coll::handing_to_tuned(kind)));
  const Environment simple = coll::asking_for_simple_han(kind);
  if (simple.empty() || use.algorithms.contains("han_simple")) return;
  remedies.offered.push_back(exporting(
      {.topic = Topic::algorithm,
       .subject = name,
       .title = fmt::format("Use han_simple for {}", name),
       .mechanism =
           "The vector is sent whole, within nodes and between them, instead of in segments."},
      simple));
}

void offer_forcing(const Baseline& baseline, coll::Library library, CollectiveKind kind,
                   const CollectiveUse& use, Remedies& remedies) {
  std::map<coll::Assumption, std::set<std::string_view>> withheld;
  const coll::Han han =
      coll::uses_han(baseline.scenario.machine.collectives) ? coll::Han::kept : coll::Han::off;
  if (library == coll::Library::openmpi && use.goes_to_han)
    offer_ways_round_han(kind, use, remedies);
  for (const coll::Variant& variant : variants_offered(library, kind)) {
    if (use.algorithms == std::set{to_string(variant)}) continue;
    const auto assumption = coll::assumption_of(library, variant);
    if (assumption && !baseline.assumed.contains(*assumption)) {
      withheld[*assumption].insert(variant.algorithm->name);
    } else {
      remedies.offered.push_back(algorithm_remedy(kind, use, library, variant, han));
    }
  }
  for (const auto& [assumption, names] : withheld) {
    remedies.lacking.push_back(
        {Topic::algorithm, fmt::format("{} by {}: safe only with --assume {}", name_of(kind),
                                       fmt::join(names, ", "), name_of(assumption))});
  }
}

}  // namespace

void offer_algorithms(const Baseline& baseline, Remedies& remedies) {
  const auto uses = collective_uses(baseline);
  const auto library = library_that_takes_orders(baseline.stack);
  for (const auto& [kind, use] : uses) {
    if (use.is_named) remedies.offered.push_back(algorithm_remedy(kind, use, {}, {}));
    if (library) offer_forcing(baseline, *library, kind, use, remedies);
  }
  if (uses.empty()) {
    remedies.lacking.push_back({Topic::algorithm, baseline.result.algorithms.empty()
                                                      ? "the workload calls no collective"
                                                      : "its collectives are all NCCL's"});
  } else if (!library) {
    remedies.lacking.push_back(
        {Topic::algorithm,
         fmt::format("no variable is known that forces one in {}", label_of(baseline.stack))});
  }
}

}  // namespace tryst
