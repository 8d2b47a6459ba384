#include "study/nccl_setting.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/text.hpp"

namespace tryst {
namespace {

/// As NCCL's manual spells them.
std::string spelling_of(nccl::Algorithm algorithm) {
  return std::array{"Tree", "Ring"}[nccl::index_of(algorithm)];
}
std::string spelling_of(nccl::Protocol protocol) {
  return std::array{"LL", "LL128", "Simple"}[nccl::index_of(protocol)];
}

}  // namespace

std::string NcclSetting::name() const {
  std::vector<std::string> parts;
  if (algorithm) parts.push_back(spelling_of(*algorithm));
  if (protocol) parts.push_back(spelling_of(*protocol));
  if (channels > 0) parts.push_back(counted(channels, "channel"));
  return parts.empty() ? "its own choice" : fmt::format("{}", fmt::join(parts, ", "));
}

Environment NcclSetting::variables() const {
  Environment all;
  if (algorithm) all["NCCL_ALGO"] = spelling_of(*algorithm);
  if (protocol) all["NCCL_PROTO"] = spelling_of(*protocol);
  if (channels > 0)
    all["NCCL_MIN_NCHANNELS"] = all["NCCL_MAX_NCHANNELS"] = std::to_string(channels);
  return all;
}

std::string NcclSetting::risk() const {
  std::vector<std::string_view> sentences;
  if (algorithm || protocol) sentences.emplace_back("It holds for every call, whatever its size.");
  if (channels > 0)
    sentences.emplace_back("Each channel takes a multiprocessor from the program's own kernels.");
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::vector<NcclSetting> nccl_settings(const Machine& machine, bool varies_algorithm,
                                       std::span<const int> channels) {
  using enum nccl::Protocol;
  std::vector<std::optional<nccl::Algorithm>> algorithms{std::nullopt};
  if (varies_algorithm) algorithms = {std::nullopt, nccl::Algorithm::tree, nccl::Algorithm::ring};
  std::vector<std::optional<nccl::Protocol>> protocols{std::nullopt, ll, simple};
  if (machine.protocols.nccl.settings.may_use_protocol[nccl::index_of(ll128)])
    protocols.emplace_back(ll128);
  std::vector<int> counts{0};
  counts.insert(counts.end(), channels.begin(), channels.end());

  std::vector<NcclSetting> all;
  for (const int count : counts) {
    for (const auto algorithm : algorithms) {
      for (const auto protocol : protocols) all.push_back({algorithm, protocol, count});
    }
  }
  std::ranges::stable_sort(all, {}, [](const NcclSetting& of) { return of.variables().size(); });
  return all;
}

}  // namespace tryst
