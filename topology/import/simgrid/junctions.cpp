#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include <fmt/format.h>

#include "topology/import/partition.hpp"
#include "topology/import/simgrid/platform.hpp"

// A SimGrid route is a list of links, and says nothing of what lies between them. Where one link
// follows another they share a junction, and each junction that has no name is a switch.
namespace tryst::importers::simgrid {
namespace {

using Ends = std::pair<std::size_t, std::size_t>;

class Junctions {
 public:
  explicit Junctions(Platform& platform)
      : platform_(&platform),
        parts_(platform.points.size() + platform.links.size()),
        uses_(platform.links.size()) {}

  /// Goes back from the route's end as far as the links are known, and then forward to meet that.
  void follow(const Platform::Route& route) {
    std::span rest(route.links);
    std::size_t goal = route.to;
    for (; !rest.empty() && touches(rest.back(), goal); rest = rest.first(rest.size() - 1)) {
      const Ends ends = ends_of(rest.back());
      const bool is_forward = ends.second == parts_.find(goal);
      use(rest.back(), is_forward, route);
      goal = is_forward ? ends.first : ends.second;
    }
    std::size_t at = route.from;
    for (const std::size_t link : rest) {
      auto& given = platform_->links[link].ends;
      if (!given) given = {at, platform_->points.size() + link};
      if (!touches(link, at)) join(at, ends_of(link).first);
      const bool is_forward = ends_of(link).first == parts_.find(at);
      use(link, is_forward, route);
      at = is_forward ? ends_of(link).second : ends_of(link).first;
    }
    join(at, goal);
  }

  FabricGraph graph() {
    for (const auto& [name, is_host] : platform_->points) {
      if (is_host) graph_.hosts.push_back(name);
    }
    for (std::size_t link = 0; link < platform_->links.size(); ++link) {
      if (platform_->links[link].ends) add_cables(link);
    }
    for (const auto& [from, to, rate, latency, cables] : unpaired_) {
      const auto back = unpaired_.lower_bound({to, from, 0, Time(), 0});
      if (back == unpaired_.end() || get<0>(*back) != to || get<1>(*back) != from) continue;
      throw InputError(fmt::format(
          "the two directions between {} and {} differ, but a cable has one rate and one latency",
          name_of(from), name_of(to)));
    }
    if (!unpaired_.empty())
      platform_->notes.emplace(
          "A cable carries both ways, also that of a link which routes take only one way.");
    join_cables_in_series();
    return std::move(graph_);
  }

 private:
  struct Use {
    bool forward = false;
    bool backward = false;
  };

  Ends ends_of(std::size_t link) {
    const auto [first, second] = platform_->links[link].ends.value();
    return {parts_.find(first), parts_.find(second)};
  }

  bool touches(std::size_t link, std::size_t junction) {
    if (!platform_->links[link].ends) return false;
    const auto [first, second] = ends_of(link);
    return first == parts_.find(junction) || second == parts_.find(junction);
  }

  void use(std::size_t link, bool is_forward, const Platform::Route& route) {
    uses_[link].forward |= is_forward || route.is_symmetrical;
    uses_[link].backward |= !is_forward || route.is_symmetrical;
  }

  void join(std::size_t a, std::size_t b) {
    const auto [least, other] = std::minmax({parts_.find(a), parts_.find(b)});
    if (least != other && other < platform_->points.size()) {
      throw InputError(
          fmt::format("by this route, one end of a link is both {} and {}; a link must join the "
                      "same two points in every route",
                      platform_->points[least].name, platform_->points[other].name));
    }
    parts_.join(a, b);
  }

  /// A switch joins the graph when it is first named.
  std::string name_of(std::size_t junction) {
    const bool is_named = junction < platform_->points.size();
    if (is_named && platform_->points[junction].is_host) return platform_->points[junction].name;
    const auto [entry, is_new] = switches_.emplace(junction, graph_.switches.size());
    if (is_new)
      graph_.switches.push_back(is_named ? platform_->points[junction].name
                                         : fmt::format("switch {}", entry->second));
    return graph_.switches[entry->second];
  }

  /// Two opposite links that each go one way are one cable.
  void add_cables(std::size_t position) {
    const Platform::Link& link = platform_->links[position];
    auto [from, to] = ends_of(position);
    if (from == to)
      throw InputError(
          "by the routes, a link ends where it starts; a link must join the same two points in "
          "every route");
    const double rate = link.rate.bytes_per_second();
    if (link.is_one_way || uses_[position].forward != uses_[position].backward) {
      if (uses_[position].backward) std::swap(from, to);
      if (const auto back = unpaired_.find({to, from, rate, link.latency, link.cables});
          back != unpaired_.end()) {
        unpaired_.erase(back);
        return;
      }
      unpaired_.emplace(from, to, rate, link.latency, link.cables);
    }
    if (graph_.cables.size() + link.cables > most_cables)
      throw InputError(fmt::format("the fabric has more than {} links", most_cables));
    const Cable cable{name_of(from), name_of(to), Rate(rate / static_cast<double>(link.cables)),
                      link.latency};
    graph_.cables.insert(graph_.cables.end(), link.cables, cable);
  }

  /// A junction of only two cables is no switch, unless that would join two hosts.
  void join_cables_in_series() {
    std::vector<Cable>& cables = graph_.cables;
    const std::set<std::string_view> hosts(graph_.hosts.begin(), graph_.hosts.end());
    std::map<std::string, std::set<std::size_t>> cables_at;
    for (std::size_t i = 0; i < cables.size(); ++i) {
      cables_at[cables[i].from].insert(i);
      cables_at[cables[i].to].insert(i);
    }
    for (const auto& [junction, position] : switches_) {
      const std::string& name = graph_.switches[position];
      const std::set<std::size_t>& pair = cables_at[name];
      if (junction < platform_->points.size() || pair.size() != 2) continue;
      Cable& kept = cables[*pair.begin()];
      Cable& next = cables[*pair.rbegin()];
      const std::string from = kept.from == name ? kept.to : kept.from;
      const std::string to = next.from == name ? next.to : next.from;
      if (from == to || (hosts.contains(from) && hosts.contains(to))) continue;
      kept = {from, to, std::min(kept.bandwidth, next.bandwidth),
              kept.latency.value_or(Time()) + next.latency.value_or(Time())};
      next = {};
      cables_at[to].erase(*pair.rbegin());
      cables_at[to].insert(*pair.begin());
      cables_at.erase(name);
    }
    std::erase(cables, Cable());
    std::erase_if(graph_.switches,
                  [&](const std::string& name) { return !cables_at.contains(name); });
  }

  Platform* platform_;
  /// The platform's points, and after them a junction for the far end of each link.
  Partition parts_;
  std::vector<Use> uses_;
  /// Positions in `graph_`, by junction.
  std::map<std::size_t, std::size_t> switches_;
  /// From, to, bytes per second, latency and cables.
  std::multiset<std::tuple<std::size_t, std::size_t, double, Time, std::int64_t>> unpaired_;
  FabricGraph graph_;
};

}  // namespace

FabricGraph graph_of(Platform& platform, const XmlFile& xml) {
  if (platform.is_own) return located(xml.file(), [&] { return Junctions(platform).graph(); });
  give_links_two_ends(platform);
  // A short route leaves less open.
  std::ranges::stable_sort(platform.routes, {},
                           [](const auto& route) { return route.links.size(); });
  Junctions junctions(platform);
  for (const auto& route : platform.routes)
    xml.within(route.element, [&] { junctions.follow(route); });
  return located(xml.file(), [&] { return junctions.graph(); });
}

}  // namespace tryst::importers::simgrid
