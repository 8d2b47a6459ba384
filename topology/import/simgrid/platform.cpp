#include "topology/import/simgrid/platform.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "sim/formats/host_list.hpp"
#include "sim/text.hpp"
#include "topology/import/simgrid/attributes.hpp"
#include "topology/simgrid_conventions.hpp"

namespace tryst::importers::simgrid {
namespace {

class PlatformParser {
 public:
  PlatformParser(const XmlFile& xml, pugi::xml_node top) : xml_(&xml), top_(top) {}

  /// Each kind of element needs only those before it.
  Platform parse() {
    each("peer", [](auto) {
      throw InputError("a peer has coordinates in place of links, so it cannot be imported");
    });
    each("include",
         [](auto) { throw InputError("an <include> is not followed; put its text in its place"); });
    for (const char* zone : {"zone", "AS"}) each(zone, [&](auto element) { check_zone(element); });
    each("host", [&](auto host) { add_host(host); });
    each("router", [&](auto router) { add_router(router); });
    each("link", [&](auto link) { add_link(link); });
    each("cluster", [&](auto cluster) { add_cluster(cluster); });
    each("cabinet", [&](auto cabinet) { add_hosts_of(cabinet, hub_of(cabinet.parent())); });
    each("host_link", [&](auto element) { add_host_link(element); });
    each("route", [&](auto route) { add_route(route, "src", "dst"); });
    for (const char* route : {"zoneRoute", "ASroute"})
      each(route, [&](auto element) { add_route(element, "gw_src", "gw_dst"); });
    for (const char* other :
         {"bypassRoute", "bypassZoneRoute", "bypassASroute", "trace_connect", "config"}) {
      each(other, [&](auto) { note_left_out(fmt::format("<{}>", other)); });
    }
    return std::move(platform_);
  }

 private:
  /// The switch of a cluster. Each of its cables takes on half the backbone's latency.
  struct Hub {
    std::size_t point = 0;
    Rate rate;
    Time latency;
  };

  void each(const char* name, auto action) {
    for (const auto& found : XmlFile::all_in(top_, name))
      xml_->within(found.node(), [&] { action(found.node()); });
  }

  void note_left_out(std::string_view what) {
    platform_.notes.insert(fmt::format("{} is left out.", what));
  }

  void note_attributes(pugi::xml_node element, std::initializer_list<const char*> attributes) {
    for (const char* attribute : attributes) {
      if (!text_of(element, attribute).empty()) note_left_out(attribute);
    }
  }

  static void check_zone(pugi::xml_node zone) {
    const std::string routing = to_lower(text_of(zone, "routing"));
    if (routing != "vivaldi" && routing != "wifi") return;
    throw InputError(fmt::format("a {} zone has no cables to import", text_of(zone, "routing")));
  }

  std::size_t add_point(std::string_view id, std::string_view name, bool is_host) {
    if (!points_.emplace(id, platform_.points.size()).second)
      throw InputError(fmt::format("the id \"{}\" is used twice", id));
    platform_.points.push_back({std::string(name), is_host});
    check_host_count(platform_.points.size());
    return platform_.points.size() - 1;
  }

  void count_cores(pugi::xml_node element) {
    if (!text_of(element, "core").empty())
      platform_.cores.insert(count_in(text_of(element, "core"), 1));
  }

  void add_host(pugi::xml_node host) {
    const std::string_view name = property_of(host, simgrid_property::name);
    add_point(text_of(host, "id"), name.empty() ? text_of(host, "id") : name, true);
    count_cores(host);
    note_attributes(host, {"state_file"});
  }

  void add_router(pugi::xml_node router) {
    const std::string_view id = text_of(router, "id");
    const std::size_t point = add_point(id, id, false);
    if (equal_ignoring_case(text_of(router.parent(), "routing"), "cluster"))
      plug(point, hub_of(router.parent()), {}, {});
  }

  std::size_t point_named(std::string_view id) {
    if (const auto found = points_.find(id); found != points_.end()) return found->second;
    if (id.starts_with(simgrid_property::switch_prefix))
      return add_point(id, id.substr(simgrid_property::switch_prefix.size()), false);
    throw InputError(fmt::format("\"{}\" is no host or router", id));
  }

  void add_link(pugi::xml_node element) {
    const std::string id(text_of(element, "id"));
    if (!links_.emplace(id, platform_.links.size()).second)
      throw InputError(fmt::format("the id \"{}\" is used twice", id));
    Platform::Link link{rate_of(element, "bandwidth"), time_of(element, "latency")};
    if (const std::string_view from = property_of(element, simgrid_property::from); !from.empty()) {
      link.ends = {point_named(from), point_named(property_of(element, simgrid_property::to))};
      link.is_one_way = platform_.is_own = true;
    }
    if (const std::string_view cables = property_of(element, simgrid_property::cables);
        !cables.empty()) {
      link.cables = count_in(cables, 1);
    }
    platform_.links.push_back(link);
    note_attributes(element, {"bandwidth_file", "latency_file", "state_file"});
    policies_[links_[id]] = element.attribute("sharing_policy").as_string("SHARED");
  }

  /// The directions of a split link L are also called L_UP and L_DOWN.
  std::size_t link_named(std::string_view id) const {
    auto found = links_.find(id);
    if (found == links_.end() && (id.ends_with("_UP") || id.ends_with("_DOWN")))
      found = links_.find(id.substr(0, id.rfind('_')));
    if (found == links_.end()) throw InputError(fmt::format("\"{}\" is no link", id));
    return found->second;
  }

  void note_policy(std::string_view policy, bool goes_both_ways) {
    if (policy == "FATPIPE")
      platform_.notes.emplace("The transfers on a link share its rate, unlike FATPIPE.");
    if (policy == "SHARED" && goes_both_ways)
      platform_.notes.emplace("Each direction of a link has its own rate, unlike SHARED.");
  }

  /// Of a <cluster>, or of a zone that routes as one.
  const Hub& hub_of(pugi::xml_node zone) {
    if (const auto found = hubs_.find(zone); found != hubs_.end()) return found->second;
    const std::string name = fmt::format("switch of {}", text_of(zone, "id"));
    Hub hub{.point = add_point(name, name, false), .latency = time_of(zone, "bb_lat")};
    if (!text_of(zone, "bb_bw").empty()) hub.rate = rate_of(zone, "bb_bw");
    if (const pugi::xml_node backbone = zone.child("backbone")) {
      hub.rate = rate_of(backbone, "bandwidth");
      hub.latency = time_of(backbone, "latency");
    }
    if (!hub.rate.is_unlimited() && text_of(zone, "bb_sharing_policy") != "FATPIPE")
      platform_.notes.emplace(backbone_note);
    return hubs_[zone] = hub;
  }

  void plug(std::size_t point, const Hub& hub, Rate rate, Time latency) {
    platform_.links.push_back(
        {std::min(rate, hub.rate), latency + hub.latency / 2, std::pair(point, hub.point)});
  }

  void add_hosts_of(pugi::xml_node cluster, const Hub& hub) {
    const Rate rate = rate_of(cluster, "bw");
    const Time latency = time_of(cluster, "lat");
    for (const std::string& name : expand_host_list(host_list_of(cluster)))
      plug(add_point(name, name, true), hub, rate, latency);
  }

  void add_cluster(pugi::xml_node cluster) {
    const std::string_view id = text_of(cluster, "id");
    if (!equal_ignoring_case(cluster.attribute("topology").as_string("flat"), "flat")) {
      throw InputError(fmt::format("a {} cluster can be imported only alone, with --name {}",
                                   text_of(cluster, "topology"), shell_word(id)));
    }
    const Hub& hub = hub_of(cluster);
    add_hosts_of(cluster, hub);
    std::string router(text_of(cluster, "router_id"));
    if (router.empty())
      router =
          fmt::format("{}{}_router{}", text_of(cluster, "prefix"), id, text_of(cluster, "suffix"));
    plug(add_point(router, router, false), hub, {}, {});
    count_cores(cluster);
    note_attributes(cluster, {"limiter_link", "loopback_bw", "loopback_lat"});
    note_policy(text_of(cluster, "sharing_policy"), true);
  }

  void add_host_link(pugi::xml_node element) {
    const std::size_t up = link_named(text_of(element, "up"));
    const std::size_t down = link_named(text_of(element, "down"));
    const Platform::Link link = platform_.links[up];
    if (link.rate != platform_.links[down].rate || link.latency != platform_.links[down].latency) {
      throw InputError("the links up and down differ, but a cable has one rate and one latency");
    }
    if (!taken_by_hosts_.insert(up).second)
      throw InputError("two hosts share this link, but a cable has only two ends");
    note_policy(policies_[up], up == down);
    const std::size_t host = point_named(text_of(element, "id"));
    plug(host, hub_of(element.parent()), link.rate, link.latency);
  }

  void add_route(pugi::xml_node element, const char* from, const char* to) {
    Platform::Route route{element, point_named(text_of(element, from)),
                          point_named(text_of(element, to))};
    route.is_symmetrical = !equal_ignoring_case(text_of(element, "symmetrical"), "no");
    if (route.from == route.to) {
      note_left_out("A route from a host to itself");
      return;
    }
    for (const pugi::xml_node step : element.children("link_ctn")) {
      route.links.push_back(link_named(text_of(step, "id")));
      note_policy(policies_[route.links.back()], route.is_symmetrical);
    }
    if (route.links.empty()) throw InputError("this route has no link");
    platform_.routes.push_back(std::move(route));
  }

  const XmlFile* xml_;
  pugi::xml_node top_;
  Platform platform_;
  /// Positions, by id.
  std::map<std::string, std::size_t, std::less<>> points_;
  std::map<std::string, std::size_t, std::less<>> links_;
  /// Of the <link> elements, by position.
  std::map<std::size_t, std::string_view> policies_;
  std::set<std::size_t> taken_by_hosts_;
  std::map<pugi::xml_node, Hub> hubs_;
};

}  // namespace

Platform parse_platform(const XmlFile& xml, pugi::xml_node top) {
  return PlatformParser(xml, top).parse();
}

}  // namespace tryst::importers::simgrid
