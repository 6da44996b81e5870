#include "documents/yaml_schema.h"

#include "options/option_docs.h"
#include "sdk/entry.h"
#include "sdk/step.h"

namespace decant {
namespace {

constexpr std::string_view kOutline = R"({
"$schema":"http://json-schema.org/draft-07/schema#",
"title":"decant pipeline",
"type":"object","additionalProperties":false,"required":["decant"],
"oneOf":[{"required":["steps"]},{"required":["entries"]}],
"definitions":{
"text":{"type":["string","number"]},
"names":{"type":["string","array"],"items":{"type":"string"}},
"at":{"type":"array","items":{"type":"integer"},"minItems":2,"maxItems":2}},
"properties":{
"decant":{"const":1,"description":"The version of this format."},
"name":{"$ref":"#/definitions/text"},
"description":{"type":"string"},
"behaviour":{"const":"kettle","description":"Keeps Kettle's rules for values and paths."},
"parameters":{"type":"object","description":"Names with their defaults."},
"connections":{"type":"object","additionalProperties":{"type":["string","object"]}},
"shared_objects":{"type":"string"},
"logging":{"type":["object","array"],"description":"Tables that record each run."},
"unique_connections":{"type":"boolean"},
"notes":{"type":"array"},
"steps":{"type":"array","items":STEP},
"entries":{"type":"array","items":ENTRY}}}
)";

constexpr std::string_view kElementKeys = R"(
"name":{"$ref":"#/definitions/text"},"description":{"type":"string"},
"at":{"$ref":"#/definitions/at"},"kettle_xml":{"type":"string"},)";

constexpr std::string_view kStepKeys = R"(
"from":{"$ref":"#/definitions/names"},"disabled_from":{"$ref":"#/definitions/names"},
"copies":{"$ref":"#/definitions/text"},"distribute":{"type":"boolean"},
"on_error":{"type":["string","object"]})";

constexpr std::string_view kEntryKeys = R"(
"on_success":{"$ref":"#/definitions/names"},"on_failure":{"$ref":"#/definitions/names"},
"always":{"$ref":"#/definitions/names"},"parallel":{"type":"boolean"})";

/// A type's bare name, or a map with one type among its keys.
template <typename Types>
std::string element_schema(const Types& types, std::string_view own_keys) {
  std::vector<std::string> names;
  std::string properties;
  std::string one_type = R"({"required":["kettle_xml"]})";
  for (const ElementType* type : types) {
    const AnyOptions defaults = type->make_options();
    names.push_back(json_string(type->name));
    properties += message(",\n{}:{{\"description\":{},\"allOf\":[{}]}}", names.back(),
                          json_string(type->summary), json_schema(type->options_of(defaults)));
    one_type += message(R"(,{{"required":[{}]}})", names.back());
  }
  return message(R"({{"anyOf":[{{"enum":[{}]}},{{"type":"object","additionalProperties":false,)"
                 R"("oneOf":[{}],"properties":{{{}{}{}}}}}]}})",
                 join(names, ","), one_type, kElementKeys, own_keys, properties);
}

}  // namespace

std::string yaml_schema() {
  const std::vector<std::string> halves = split(kOutline, "ENTRY");
  return replace_all(halves[0], "STEP", element_schema(step_types(), kStepKeys)) +
         element_schema(entry_types(), kEntryKeys) + halves[1];
}

}  // namespace decant
