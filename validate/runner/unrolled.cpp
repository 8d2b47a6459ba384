#include "runner/unrolled.hpp"

#include <algorithm>

namespace tryst {
namespace {

UnrolledStage link_steps(const Stage& stage) {
  UnrolledStage unrolled{.steps = stage.steps};
  if (!stage.dependencies.empty()) unrolled.links.resize(stage.steps.size());
  for (const Dependency& dependency : stage.dependencies) {
    UnrolledStage::Links& before = unrolled.links[dependency.before];
    (dependency.on_start ? before.after_start : before.after_finish).push_back(dependency.after);
    ++unrolled.links[dependency.after].prerequisites;
  }
  return unrolled;
}

}  // namespace

UnrolledSchedule unroll(Schedule schedule) {
  UnrolledSchedule unrolled;
  const auto reach = [&](Place place, Bytes bytes) {
    Bytes& extent = unrolled.extents[static_cast<std::size_t>(place.buffer)];
    extent = std::max(extent, Bytes(place.offset) + bytes);
  };
  while (const Stage* stage = schedule.next()) {
    unrolled.stages.push_back(link_steps(*stage));
    for (const Step& step : stage->steps) {
      if (step.kind != Step::Kind::recv) reach(step.from, step.bytes);
      if (step.kind != Step::Kind::send) reach(step.to, step.bytes);
    }
  }
  return unrolled;
}

}  // namespace tryst
