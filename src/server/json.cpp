#include "server/json.h"

#include <simdjson.h>

#include "base/diagnostic.h"

namespace decant::server {
namespace {

Node node_of(simdjson::dom::element value) {
  using Kind = simdjson::dom::element_type;
  Node node;
  if (value.type() == Kind::ARRAY) {
    node = Node::list();
    for (const auto item : simdjson::dom::array(value)) node.add(node_of(item));
  } else if (value.type() == Kind::OBJECT) {
    node = Node::map();
    for (const auto [key, item] : simdjson::dom::object(value)) node.add(node_of(item)).name = key;
  } else if (value.type() == Kind::STRING) {
    node = Node::scalar("", std::string(std::string_view(value)));
  } else if (!value.is_null()) {
    node = Node::scalar("", simdjson::minify(value));
  }
  return node;
}

}  // namespace

Json::Json(std::string_view text) : text_(json_string(text)) {}

Json::Json(double number) : text_(message("{:.4f}", number)) {}

Json::Json(const std::vector<Json>& items) : text_("[") {
  for (const Json& item : items) {
    if (text_.size() > 1) text_ += ',';
    text_ += item.text_;
  }
  text_ += ']';
}

Json::Json(const Node& node) {
  if (node.kind == Node::Kind::Scalar) {
    *this = node.text;
  } else if (node.kind == Node::Kind::List) {
    *this = std::vector<Json>(node.children.begin(), node.children.end());
  } else if (node.kind == Node::Kind::Map) {
    std::vector<std::pair<std::string_view, Json>> members;
    members.reserve(node.children.size());
    for (const Node& child : node.children) members.emplace_back(child.name, child);
    *this = object(members);
  }
}

Json Json::object(const std::vector<std::pair<std::string_view, Json>>& members) {
  std::string text = "{";
  for (const auto& [key, value] : members) {
    if (text.size() > 1) text += ',';
    text += json_string(key) + ':' + value.text_;
  }
  return raw(text + '}');
}

Json Json::raw(std::string text) {
  Json json;
  json.text_ = std::move(text);
  return json;
}

Node parse_json(const std::string& text) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (const auto fault = parser.parse(text).get(root)) {
    throw Error("bad_request", "this is not JSON: {}", simdjson::error_message(fault));
  }
  return node_of(root);
}

}  // namespace decant::server
