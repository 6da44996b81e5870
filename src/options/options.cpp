#include "options/options.h"

namespace decant {

Option& Option::xml(std::string_view path) {
  facts_.xml = path;
  return *this;
}

Option& Option::yaml_only() {
  facts_.yaml_only = true;
  return *this;
}

Option& Option::absent(std::string_view text) {
  facts_.absent = text;
  return *this;
}

Option& Option::inverted() {
  facts_.inverted = true;
  return *this;
}

Option& Option::side_by_side() {
  facts_.side_by_side = true;
  return *this;
}

Option& Option::forgiving() {
  facts_.forgiving = true;
  return *this;
}

Option& Option::help(std::string_view text) {
  facts_.help = text;
  return *this;
}

Option& Option::injected(std::string_view keys) {
  facts_.injected = keys;
  return *this;
}

Option& Option::role(Role role) {
  facts_.role = role;
  return *this;
}

Option& Option::required() {
  facts_.required = true;
  return *this;
}

Options::Options() = default;
Options::Options(Options&& other) noexcept = default;
Options::~Options() = default;

Option& Options::add(Option::Kind kind, std::string_view key, void* member) {
  Option& option = *options_.emplace_back(std::make_unique<Option>());
  option.facts_ = {.kind = kind, .key = key, .xml = key, .member = member};
  return option;
}

Option& Options::text(Text& member, std::string_view key) { return text(member.raw, key); }

Option& Options::text(std::string& member, std::string_view key) {
  return add(Option::Kind::Text, key, &member);
}

Option& Options::input_field(std::string& member, std::string_view key) {
  return text(member, key).role(Role::InputField);
}

Option& Options::flag(bool& member, std::string_view key) {
  return add(Option::Kind::Flag, key, &member);
}

Option& Options::number(int& member, std::string_view key) {
  return add(Option::Kind::Number, key, &member);
}

Option& Options::texts(std::vector<std::string>& member, std::string_view key) {
  return add(Option::Kind::Texts, key, &member);
}

Option& Options::list(std::string_view key, Option::ListAccess access) {
  Option& option = add(Option::Kind::List, key, nullptr);
  option.facts_.list = std::move(access);
  return option;
}

Option& Options::custom(std::string_view key, CustomOption custom) {
  Option& option = add(Option::Kind::Custom, key, nullptr);
  option.facts_.custom = std::move(custom);
  return option;
}

void Options::unsupported(std::string_view xml_path, std::string_view what,
                          std::string_view harmless) {
  unsupported_.push_back({xml_path, what, harmless});
}

void Options::passes_over(std::string_view xml_paths) { passed_over_.push_back(xml_paths); }

void Options::after_kettle(std::function<void(const Node&)> adjust) {
  after_kettle_ = std::move(adjust);
}

}  // namespace decant
