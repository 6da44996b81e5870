#pragma once

#include <functional>

#include "files/json/json_tree.h"
#include "values/field.h"

namespace decant {

/// Visits each document of a YAML text as JSON, with the line where it starts. Aliases and merges
/// are expanded. With Kettle's behaviour, scalars follow YAML 1.1: "yes" is true and 010 is 8.
void for_each_yaml_document(const std::string& text, bool kettle,
                            const std::function<void(files::JsonValue, int64_t)>& visit);

/// The text that Kettle's YAML input makes of a value.
std::string kettle_yaml_text(files::JsonValue value, const Conventions& conventions);

}  // namespace decant
