#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "topology/import/readers.hpp"

namespace tryst::importers {

struct IbPort {
  std::int64_t line = 0;
  std::int64_t number = 0;
  /// The GUID of the device at the other end.
  std::string peer;
  std::int64_t peer_port = 0;
  std::optional<Rate> rate;
};

struct IbDevice {
  std::string guid;
  std::string description;
  bool is_switch = false;
  std::vector<IbPort> ports;
};

/// The records of ibnetdiscover's output, by GUID. Each port's peer is among them.
std::map<std::string, IbDevice> parse_ib_dump(const Source& source);

}  // namespace tryst::importers
