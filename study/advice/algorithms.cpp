#include <optional>
#include <set>

#include <fmt/format.h>

#include "collectives/selection/export.hpp"
#include "sim/text.hpp"
#include "study/advice/remedy.hpp"
#include "study/advice/rewritten.hpp"
#include "study/advice/stack.hpp"
#include "study/tune_advice.hpp"

namespace tryst {
namespace {

/// How a workload uses one collective.
struct CollectiveUse {
  std::set<std::string> algorithms;
  bool is_named = false;
};

std::map<CollectiveKind, CollectiveUse> collective_uses(const Baseline& baseline) {
  std::map<CollectiveKind, CollectiveUse> uses;
  for (const AlgorithmChoice& choice : baseline.result.algorithms) {
    if (choice.is_inner) continue;
    CollectiveUse& use = uses[choice.kind];
    use.algorithms.insert(algorithm_label(choice.algorithm, choice.radix, choice.segment));
    use.is_named = baseline.named_collectives.contains(choice.kind);
  }
  return uses;
}

std::optional<coll::Library> library_that_takes_orders(MpiStack stack) {
  if (is_open_mpi(stack)) return coll::Library::openmpi;
  if (stack == MpiStack::mpich_ucx || stack == MpiStack::mpich_ofi) return coll::Library::mpich;
  return std::nullopt;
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

/// As a library's variable does, this decides every call of the collective.
auto forcing(CollectiveKind kind, const coll::Variant& variant) {
  const auto rewrite = [kind, variant](Operation& operation) {
    auto* collective = std::get_if<op::Collective>(&operation.call);
    if (!collective || collective->call->kind != kind) return;
    CollectiveCall call = *collective->call;
    call.algorithm = variant.algorithm ? variant.algorithm->name : "";
    call.radix = variant.radix;
    call.segment = variant.segment;
    collective->call = std::make_shared<const CollectiveCall>(std::move(call));
  };
  return
      [rewrite](Scenario& scenario) { scenario.workload = rewritten(scenario.workload, rewrite); };
}

Remedy algorithm_remedy(CollectiveKind kind, const CollectiveUse& use,
                        const coll::Variant& variant) {
  Remedy remedy{
      .topic = Topic::algorithm,
      .subject = std::string(name_of(kind)),
      .title = variant.algorithm
                   ? fmt::format("Use {} for {}", to_string(variant), name_of(kind))
                   : fmt::format("Let the library choose the algorithm for {}", name_of(kind)),
      .mechanism = fmt::format("It replaces {}.", fmt::join(use.algorithms, " and ")),
      .apply = forcing(kind, variant)};
  if (use.is_named) {
    remedy.job_script.push_back(
        fmt::format("# The workload names its own algorithm: call the library's {}{}.",
                    name_of(kind), variant.algorithm ? "" : ", and force none"));
  }
  return remedy;
}

Remedy forced_algorithm(CollectiveKind kind, const CollectiveUse& use, coll::Library library,
                        const coll::Variant& variant) {
  Remedy remedy = algorithm_remedy(kind, use, variant);
  const std::string exports = export_lines(variables_forcing(library, variant));
  for (const std::string_view line : split_lines(exports)) remedy.job_script.emplace_back(line);
  remedy.risk = library == coll::Library::mpich
                    ? "It holds for every size, and needs MPICH 4.3 or later."
                    : "It holds for every size; `tryst tune` writes rules by size.";
  return remedy;
}

}  // namespace

void offer_algorithms(const Baseline& baseline, Remedies& remedies) {
  const auto uses = collective_uses(baseline);
  const auto library = library_that_takes_orders(baseline.stack);
  for (const auto& [kind, use] : uses) {
    if (use.is_named) remedies.offered.push_back(algorithm_remedy(kind, use, {}));
    if (!library) continue;
    for (const coll::Variant& variant : variants_offered(*library, kind)) {
      if (use.algorithms == std::set{to_string(variant)}) continue;
      remedies.offered.push_back(forced_algorithm(kind, use, *library, variant));
    }
  }
  if (uses.empty()) {
    remedies.lacking.push_back({Topic::algorithm, "the workload calls no collective"});
  } else if (!library) {
    remedies.lacking.push_back(
        {Topic::algorithm,
         fmt::format("no variable is known that forces one in {}", label_of(baseline.stack))});
  }
}

}  // namespace tryst
