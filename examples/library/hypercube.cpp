// Adds a topology and a broadcast to Tryst, and compares that broadcast with a built-in one.
#include <cstdio>
#include <exception>

#include <tryst/tryst.hpp>

namespace {

class Hypercube final : public tryst::api::Topology {
 public:
  explicit Hypercube(int dimensions) : switches_(1 << dimensions) {}

  int switches() const override { return switches_; }

  std::vector<int> neighbours(int at) const override {
    std::vector<int> others;
    for (int bit = 1; bit < switches_; bit *= 2) others.push_back(at ^ bit);
    return others;
  }

  /// Corrects the lowest bit that differs.
  int next_hop(int at, int destination) const override {
    const int differing = at ^ destination;
    return at ^ (differing & -differing);
  }

 private:
  int switches_;
};

/// In each round, all who have the data pass it along one more dimension.
void broadcast_by_dimension(tryst::api::Steps& steps) {
  const int position = steps.rank() ^ steps.root();
  for (int bit = 1; bit < steps.ranks(); bit *= 2) {
    if (position < bit) {
      steps.isend(steps.rank() ^ bit, steps.bytes());
    } else if (position < 2 * bit) {
      steps.irecv(steps.rank() ^ bit, steps.bytes());
    }
    steps.wait_all();
  }
}

}  // namespace

int main() try {
  tryst::api::Run run;
  run.workload = "bcast";
  run.parameters["size"] = "1KiB";
  run.machine = "torus";
  run.ranks = 64;
  run.topology = std::make_shared<Hypercube>(6);
  run.algorithms.push_back({"bcast", "by_dimension", broadcast_by_dimension});

  for (const char* algorithm : {"linear", "by_dimension"}) {
    run.parameters["algorithm"] = algorithm;
    const tryst::api::Result result = tryst::api::simulate(run);
    std::printf("%s: %.2f us, %.2f hops a byte\n", algorithm, result.time_s * 1e6,
                static_cast<double>(result.hop_bytes) / static_cast<double>(result.bytes));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
