#include "files/xml/libxml.h"
#include "files/xml/xml_document.h"

namespace decant::files {
namespace {

constexpr std::string_view kSchemaInstance = "http://www.w3.org/2001/XMLSchema-instance";

bool is_text(const xmlNode* node) {
  return node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE;
}

bool is_about_schema(const xmlAttr* attribute) {
  return attribute->ns != nullptr && view_of(attribute->ns->href) == kSchemaInstance;
}

class ValueWalk {
 public:
  explicit ValueWalk(const XmlValueVisitor& visit) : visit_(visit) {}

  void walk(xmlNode* element) {
    bool has_parts = false;
    for (xmlAttr* each = element->properties; each != nullptr; each = each->next) {
      if (is_about_schema(each)) continue;
      has_parts = true;
      below(reinterpret_cast<xmlNode*>(each));
    }
    text_.clear();
    for (const xmlNode* child = element->children; child != nullptr; child = child->next) {
      if (is_text(child)) text_ += view_of(child->content);
      has_parts = has_parts || child->type == XML_ELEMENT_NODE;
    }
    const bool is_record = key_.empty();
    if (!trim(text_).empty() || !(has_parts || is_record)) {
      // Where text runs through child elements, it is read whole.
      if (has_parts) take_text(element);
      visit_(key_, is_record ? view_of(element->name) : name_,
             text_.empty() && XmlNode{element}.is_nil() ? nullptr : &text_);
    }
    for (xmlNode* child = xmlFirstElementChild(element); child != nullptr;
         child = xmlNextElementSibling(child)) {
      below(child);
    }
  }

 private:
  void take_text(xmlNode* node) {
    text_.clear();
    XmlNode{node}.append_text(text_);
  }

  void below(xmlNode* node) {
    const size_t key_size = key_.size();
    const size_t name_size = name_.size();
    const bool is_attribute = node->type == XML_ATTRIBUTE_NODE;
    if (key_size > 0) {
      key_ += '/';
      name_ += '_';
    }
    if (is_attribute) key_ += '@';
    if (node->ns != nullptr && node->ns->prefix != nullptr) {
      key_.append(view_of(node->ns->prefix)) += ':';
    }
    key_ += view_of(node->name);
    name_ += view_of(node->name);
    if (is_attribute) {
      take_text(node);
      visit_(key_, name_, &text_);
    } else {
      walk(node);
    }
    key_.resize(key_size);
    name_.resize(name_size);
  }

  const XmlValueVisitor& visit_;
  std::string key_;
  std::string name_;
  std::string text_;
};

}  // namespace

int64_t XmlNode::line() const {
  if (raw->type != XML_ELEMENT_NODE) return 0;
  return raw->_private != nullptr ? reinterpret_cast<intptr_t>(raw->_private) : raw->line;
}

void XmlNode::append_text(std::string& out) const {
  if (raw->type == XML_NAMESPACE_DECL) {
    out += view_of(reinterpret_cast<const xmlNs*>(raw)->href);
  } else if (is_text(raw) || raw->type == XML_COMMENT_NODE || raw->type == XML_PI_NODE) {
    out += view_of(raw->content);
  } else {
    for (xmlNode* child = raw->children; child != nullptr; child = child->next) {
      if (is_text(child) || child->type == XML_ELEMENT_NODE) XmlNode{child}.append_text(out);
    }
  }
}

bool XmlNode::is_nil() const {
  if (raw->type != XML_ELEMENT_NODE) return false;
  for (const xmlAttr* each = raw->properties; each != nullptr; each = each->next) {
    if (!is_about_schema(each) || view_of(each->name) != "nil" || each->children == nullptr)
      continue;
    const std::string_view value = view_of(each->children->content);
    return value == "true" || value == "1";
  }
  return false;
}

void for_each_xml_value(XmlNode record, const XmlValueVisitor& visit) {
  if (record.raw->type == XML_ELEMENT_NODE) return ValueWalk(visit).walk(record.raw);
  std::string text;
  record.append_text(text);
  visit("value", "value", &text);
}

}  // namespace decant::files
