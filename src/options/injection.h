#pragma once

#include "options/options.h"

namespace decant {

/// Sets the option that a key of metadata injection names.
///
/// The key is one that the option declares; or its YAML path, such as "fields.name"; or its Kettle
/// tag, in a list also after the item's tag, such as "field_name". An option of a list takes one
/// value for each item, and the list grows to hold them; any other takes the first. A constant
/// goes to every item. An empty value changes nothing.
void inject_rows(const Options& options, std::string_view key,
                 const std::vector<std::string>& values);
void inject_constant(const Options& options, std::string_view key, const std::string& value);

/// Whether an injected text switches a flag on.
bool injects_yes(std::string_view value);

/// Throws unless the key names exactly one option.
void check_injection_key(const Options& options, std::string_view key);

}  // namespace decant
