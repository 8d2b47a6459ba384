#include "study/skeleton/lua/script.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "study/skeleton/lua/body.hpp"
#include "study/skeleton/lua/definitions.hpp"

namespace tryst::skeleton {
namespace {

std::string heading_of(const Model& model, const std::string& name) {
  std::vector<Rank> sizes;
  sizes.reserve(model.grids.size());
  for (const Grid& grid : model.grids) sizes.push_back(grid.size());
  std::string text = fmt::format("-- A skeleton of {}, from traces on {} ranks.\n",
                                 as_comment(name), fmt::join(sizes, ", "));
  if (!model.left_out.empty()) text += "-- It leaves out traffic that has no structure:\n";
  for (const auto& [site, volume] : model.left_out) {
    text += fmt::format("--   {:.1f}% of the calls and {:.1f}% of the bytes, at {}\n",
                        100 * volume.share_of_calls(model.all),
                        100 * volume.share_of_bytes(model.all), as_comment(site));
  }
  return text;
}

}  // namespace

std::string script_of(const Model& model, const std::string& name) {
  Listing body = body_of(model);
  // With other steps than the trace's, requests may be left.
  const auto any_lag = [&](const auto& test) {
    return std::ranges::any_of(model.outline,
                               [&](const Statement& call) { return test(call.token.lag); });
  };
  if (any_lag([](int lag) { return lag > 0; })) body.add("for _ = 1, #pending do finish() end");
  if (any_lag([](int lag) { return lag == Token::until_the_end; })) body.add("waitall(lasting)");
  return heading_of(model, name) + definitions_for(model, body.code()) + '\n' + body.text();
}

}  // namespace tryst::skeleton
