#include "server/catalog.h"

#include "options/members.h"
#include "sdk/entry.h"
#include "sdk/step.h"
#include "server/editing/option_values.h"

namespace decant::server {
namespace {

using Kind = Option::Kind;

const char* name_of(Kind kind) {
  switch (kind) {
    case Kind::Text:
      return "text";
    case Kind::Flag:
      return "flag";
    case Kind::Number:
      return "number";
    case Kind::Choice:
      return "choice";
    case Kind::List:
      return "list";
    case Kind::Texts:
      return "texts";
    case Kind::Custom:
      break;
  }
  return "custom";
}

std::string_view name_of(Role role) {
  constexpr std::pair<Role, std::string_view> kNames[] = {
      {Role::InputField, "field"},      {Role::Step, "step"},
      {Role::TargetStep, "target"},     {Role::InfoStep, "info"},
      {Role::Connection, "connection"}, {Role::Table, "table"},
      {Role::Schema, "schema"},         {Role::Path, "path"},
      {Role::Folder, "folder"},         {Role::Document, "document"},
      {Role::Charset, "charset"},       {Role::Sql, "sql"},
      {Role::JavaScript, "javascript"}, {Role::LongText, "long"},
      {Role::Password, "password"},
  };
  for (const auto& [each, name] : kNames) {
    if (each == role) return name;
  }
  return "plain";
}

Json describe_choice(const Choice& choice) {
  return Json::object({{"value", choice.yaml}, {"yamlOnly", choice.kettle.empty()}});
}

Json describe_options(const Options& options) {
  const Node defaults = default_values(options);
  size_t index = 0;
  return json_list(options.all(), [&](const auto& each) {
    const Option::Facts& option = each->facts();
    return Json::object({
        {"key", option.key},
        {"kind", name_of(option.kind)},
        {"role", name_of(option.role)},
        {"help", option.help},
        {"required", option.required},
        {"yamlOnly", option.yaml_only},
        {"default", defaults.children[index++]},
        {"choices", json_list(option.choices, describe_choice)},
        {"items", option.kind == Kind::List ? with_new_item(option, describe_options)
                                            : Json(std::vector<Json>())},
        {"schema", Json::raw(replace_all(option.custom.json_schema, "\n", " "))},
    });
  });
}

Json describe(const ElementType& type, bool is_source) {
  const AnyOptions values = type.make_options();
  return Json::object({{"name", type.name},
                       {"kettle", type.kettle},
                       {"family", type.family},
                       {"summary", type.summary},
                       {"source", is_source},
                       {"sideEffects", type.side_effects},
                       {"options", describe_options(type.options_of(values))}});
}

}  // namespace

Json catalog() {
  const auto step = [](const StepType* type) { return describe(*type, type->source); };
  const auto entry = [](const EntryType* type) { return describe(*type, false); };
  return Json::object(
      {{"steps", json_list(step_types(), step)}, {"entries", json_list(entry_types(), entry)}});
}

}  // namespace decant::server
