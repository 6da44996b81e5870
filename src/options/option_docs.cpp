#include "options/option_docs.h"

#include "base/text.h"
#include "options/members.h"
#include "options/yaml_options.h"

namespace decant {
namespace {

using Kind = Option::Kind;
using Facts = Option::Facts;

// YAML reads 42 and true as a number and a boolean, and an option that takes text takes those too.
constexpr std::string_view kScalar = R"({"type":["string","number","boolean","null"]})";

std::string takes(const Facts& option) {
  std::vector<std::string> words;
  words.reserve(option.choices.size());
  for (const Choice& choice : option.choices) words.emplace_back(choice.yaml);
  switch (option.kind) {
    case Kind::Flag:
      return "true, false";
    case Kind::Number:
      return "a number";
    case Kind::Choice:
      return join(words, ", ");
    case Kind::List:
      return "a list";
    case Kind::Texts:
      return "a list of texts";
    case Kind::Text:
      return option.role == Role::InputField ? "a field" : "text";
    case Kind::Custom:
      break;
  }
  return "";
}

std::string one_or_many(std::string_view item) {
  return message(R"({{"anyOf":[{{"type":"array","items":{0}}},{0}]}})", item);
}

std::string value_schema(const Facts& option) {
  std::vector<std::string> words;
  for (const Choice& choice : option.choices) {
    words.push_back(json_string(choice.yaml));
    if (choice.yaml == "true" || choice.yaml == "false") words.emplace_back(choice.yaml);
  }
  switch (option.kind) {
    case Kind::Flag:
      return R"({"type":"boolean"})";
    case Kind::Number:
      return R"({"type":"integer"})";
    case Kind::Choice:
      return message(R"({{"enum":[{}]}})", join(words, ","));
    case Kind::List:
      return one_or_many(with_new_item(option, json_schema));
    case Kind::Texts:
      return one_or_many(kScalar);
    case Kind::Custom:
      return option.custom.json_schema;
    case Kind::Text:
      break;
  }
  return std::string(kScalar);
}

}  // namespace

std::vector<OptionDoc> option_docs(const Options& options) {
  const Node defaults = all_as_yaml(options);
  std::vector<OptionDoc> docs;
  for (size_t index = 0; index < options.all().size(); ++index) {
    const Facts& option = options.all()[index]->facts();
    const std::string key(option.key);
    docs.push_back({key, takes(option),
                    option.required ? "required" : defaults.children[index].text,
                    std::string(option.help)});
    if (option.kind != Kind::List) continue;
    for (OptionDoc& inner : with_new_item(option, option_docs)) {
      inner.key = key + "." + inner.key;
      docs.push_back(std::move(inner));
    }
  }
  return docs;
}

std::string json_schema(const Options& options) {
  std::vector<std::string> properties;
  std::vector<std::string> required;
  for (const auto& each : options.all()) {
    const Facts& option = each->facts();
    properties.push_back(message(R"({}:{{"description":{},"allOf":[{}]}})", json_string(option.key),
                                 json_string(option.help), value_schema(option)));
    if (option.required) required.push_back(json_string(option.key));
  }
  std::vector<std::string> forms = {message(
      R"({{"type":"object","additionalProperties":false,"properties":{{{}}},"required":[{}]}})",
      join(properties, ","), join(required, ","))};
  if (required.empty()) forms.emplace_back(R"({"type":"null"})");
  if (!options.all().empty() &&
      required.size() <= (options.all().front()->facts().required ? 1U : 0U)) {
    forms.push_back(message(R"({{"not":{{"type":"object"}},"allOf":[{}]}})",
                            value_schema(options.all().front()->facts())));
  }
  return message(R"({{"anyOf":[{}]}})", join(forms, ","));
}

}  // namespace decant
