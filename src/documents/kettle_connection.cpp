#include "documents/kettle_connection.h"

namespace decant {
namespace {

constexpr std::pair<const char*, Text graph::Connection::*> kTexts[] = {
    {"server", &graph::Connection::server},     {"database", &graph::Connection::database},
    {"port", &graph::Connection::port},         {"username", &graph::Connection::user},
    {"password", &graph::Connection::password}, {"servername", &graph::Connection::server_name},
};

}  // namespace

graph::Connection read_kettle_connection(const Node& element, const std::string& file) {
  graph::Connection connection{.name = element.text_at("name"),
                               .type = element.text_at("type"),
                               .access = element.text_at("access"),
                               .location = {file, element.line}};
  for (const auto& [tag, member] : kTexts) connection.*member = element.text_at(tag);
  for (const Node* attribute : element.find_all("attributes/attribute")) {
    const std::string value = attribute->text_at("attribute");
    if (!value.empty()) connection.attributes[attribute->text_at("code")] = value;
  }
  return connection;
}

Node write_kettle_connection(const graph::Connection& connection) {
  graph::Connection written = connection;
  if (!connection.url.empty()) {
    // Kettle's generic connection is the one that takes a URL.
    const std::string& url = connection.url.raw;
    written.type = "GENERIC";
    written.access = "Native";
    written.attributes["CUSTOM_URL"] =
        url.starts_with("jdbc:") || url.starts_with("${") ? url : "jdbc:" + url;
    written.attributes.emplace("SUPPORTS_BOOLEAN_DATA_TYPE", "Y");
    written.attributes.emplace("SUPPORTS_TIMESTAMP_DATA_TYPE", "Y");
  }
  Node element = Node::map("connection");
  element.add_at("name", written.name);
  element.add_at("type", written.type);
  element.add_at("access", written.access);
  for (const auto& [tag, member] : kTexts) element.add_at(tag, (written.*member).raw);
  for (const auto& [code, value] : written.attributes) {
    Node& attribute = element.add_at("attributes/attribute");
    attribute.add_at("code", code);
    attribute.add_at("attribute", value.raw);
  }
  return element;
}

}  // namespace decant
