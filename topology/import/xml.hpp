#pragma once

#include <algorithm>
#include <string_view>

#include <pugixml.hpp>

#include "topology/import/readers.hpp"

namespace tryst::importers {

/// A parsed document that can tell an element's line.
class XmlFile {
 public:
  explicit XmlFile(const Source& source) : source_(&source) {
    const pugi::xml_parse_result result = document_.load_buffer(
        source.text.data(), source.text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) throw InputError(at_offset(result.offset), result.description());
  }

  /// At any depth, in document order.
  pugi::xpath_node_set all(const std::string& name) const {
    pugi::xpath_node_set found =
        document_.select_nodes(("/descendant::*[local-name()='" + name + "']").c_str());
    found.sort();
    return found;
  }

  /// Runs `action`, and puts the element's line before the message of an InputError that it throws.
  /// Counting lines takes long, so it is done only then.
  decltype(auto) within(pugi::xml_node element, auto&& action) const {
    try {
      return action();
    } catch (const InputError& error) {
      throw InputError(at_offset(element.offset_debug()), error.what());
    }
  }

 private:
  Location at_offset(std::ptrdiff_t offset) const {
    return source_->at(1 + std::ranges::count(source_->text.substr(0, offset), '\n'));
  }

  const Source* source_;
  pugi::xml_document document_;
};

}  // namespace tryst::importers
