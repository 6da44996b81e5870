#pragma once

#include "documents/document.h"

namespace decant {

/// The version of the YAML format that this build writes. It reads every version up to this one.
constexpr int kYamlVersion = 1;

/// The graph of a YAML pipeline. Throws for a fault in its outline; the options of its steps are
/// not looked at here.
AnyDocument read_yaml_document(const Node& root, const std::string& file);

/// The reverse. A step of a type that decant does not have keeps its XML, under `kettle_xml`.
Node write_yaml_document(const AnyDocument& document);

/// `name: URL` or `name: {url: ..., user: ...}`, in a pipeline or in decant.yaml.
graph::Connection read_yaml_connection(const Node& entry, const std::string& file);

}  // namespace decant
