#include "validate/fitting/job/candidates.hpp"

namespace tryst {

std::vector<LikelyAlgorithm> likely_algorithms(CollectiveKind kind) {
  using enum CollectiveKind;
  constexpr Rank any = std::numeric_limits<Rank>::max();
  switch (kind) {
    case barrier:
      return {{}, {"dissemination"}, {"recursive_doubling"}, {"tree"}, {"smp"}};
    case bcast:
      return {{},
              {"binomial"},
              {"binomial_near_first"},
              {"knomial", 0_B, 64_KiB},
              {"two_level_tree"},
              {"two_level_tree k=4", 0_B, 64_KiB},
              {"binary_tree segment=32KiB", 32_KiB},
              {"split_binary_tree segment=8KiB", 2_KiB, 1_MiB},
              {"scatter_recursive_doubling_allgather", 8_KiB},
              {"scatter_ring_allgather", 64_KiB},
              {"two_level_halving", 8_KiB},
              {"pipeline segment=128KiB", 4_MiB},
              {"hierarchical", 64_KiB}};
    case reduce:
      return {{},
              {"binomial"},
              {"smp"},
              {"reduce_scatter_gather", 2_KiB},
              {"binary_tree segment=32KiB", 32_KiB},
              {"hierarchical", 64_KiB}};
    case allreduce:
      return {{},
              {"recursive_doubling", 0_B, 64_KiB},
              {"two_level_tree", 0_B, 64_KiB, any, "recursive_doubling"},
              {"two_level_tree k=4", 0_B, 16_KiB, any, "recursive_doubling"},
              {"two_level_tree k=16", 0_B, 1_KiB, any, "recursive_doubling"},
              {"two_level_tree", 1_KiB, Bytes::max(), any, "reduce_scatter_allgather"},
              {"two_level_halving", 1_KiB, 64_KiB, any, "recursive_doubling"},
              {"two_level_halving", 1_KiB, Bytes::max(), any, "reduce_scatter_allgather"},
              {"reduce_scatter_allgather", 1_KiB},
              {"ring", 8_KiB, Bytes::max(), 64}};
    case gather:
    case scatter:
      return {{}, {"binomial"}, {"linear"}};
    case allgather:
      return {{},
              {"recursive_doubling", 0_B, 32_KiB, any, "", 1_MiB},
              {"bruck", 0_B, 32_KiB, any, "", 512_KiB},
              {"two_level_tree", 0_B, 4_KiB, any, "", 1_MiB},
              {"two_level_tree k=4", 0_B, 256_B},
              {"two_level_halving", 16_B, 8_KiB, any, "", 1_MiB},
              {"two_level_ring", 16_B, 8_KiB, any, "", 1_MiB},
              {"ring", 256_B}};
    case alltoall:
      return {{}, {"bruck", 0_B, 2_KiB}, {"scattered"}, {"pairwise", 256_B}};
    case reduce_scatter:
      return {{}, {"recursive_halving"}, {"ring", 256_B}, {"pairwise", 256_B}};
    default:
      return {};
  }
}

}  // namespace tryst
