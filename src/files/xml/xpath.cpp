#include "files/xml/xpath.h"

#include <libxml/xpathInternals.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "files/regex.h"
#include "files/xml/libxml.h"
#include "files/xml/xml_printer.h"
#include "values/decimal.h"

namespace decant::files {
namespace {

using XmlText = Owned<xmlChar, free_xml_memory>;

void change_case(xmlXPathParserContext* call, int count, bool to_upper) {
  if (count != 1) return xmlXPathErr(call, XPATH_INVALID_ARITY);
  const XmlText text(xmlXPathPopString(call));
  auto letters = icu::UnicodeString::fromUTF8(view_of(text.get()));
  to_upper ? letters.toUpper(icu::Locale::getRoot()) : letters.toLower(icu::Locale::getRoot());
  std::string changed;
  xmlXPathValuePush(call, xmlXPathNewString(xml_chars(letters.toUTF8String(changed))));
}

void lower_case(xmlXPathParserContext* call, int count) { change_case(call, count, false); }
void upper_case(xmlXPathParserContext* call, int count) { change_case(call, count, true); }

void ends_with(xmlXPathParserContext* call, int count) {
  if (count != 2) return xmlXPathErr(call, XPATH_INVALID_ARITY);
  const XmlText end(xmlXPathPopString(call));
  const XmlText text(xmlXPathPopString(call));
  xmlXPathValuePush(call,
                    xmlXPathNewBoolean(view_of(text.get()).ends_with(view_of(end.get())) ? 1 : 0));
}

/// The expression with nothing between its quotes.
std::string without_literals(std::string_view text) {
  std::string bare;
  char quote = 0;
  for (const char byte : text) {
    if (quote == 0 || byte == quote) bare += byte;
    if (byte == quote) {
      quote = 0;
    } else if (quote == 0 && (byte == '"' || byte == '\'')) {
      quote = byte;
    }
  }
  return bare;
}

/// The name that ends just before a place.
std::string name_before(std::string_view text, size_t end) {
  text = trim(text.substr(0, end));
  text.remove_prefix(text.find_last_of(" \t\r\n/[]()@,|=!<>+*:$'\"") + 1);
  return std::string(text.substr(std::min(text.find_first_not_of("-.0123456789"), text.size())));
}

bool is_plain_name(const std::string& step) {
  return step.find(':') == std::string::npos && is_xml_name(step);
}

/// Most paths are names, "." and "..", and an attribute at the end. Those need no library.
std::vector<std::string> plain_steps(const std::string& text) {
  std::vector<std::string> steps = split(text, "/");
  bool descends = false;
  for (const std::string& step : steps) {
    const bool is_attribute = &step == &steps.back() && step.starts_with('@');
    const bool is_name = is_plain_name(step.substr(is_attribute ? 1 : 0));
    if (!is_name && step != "." && (step != ".." || descends)) return {};
    descends = descends || is_name;
  }
  return steps;
}

void follow(std::span<const std::string> steps, xmlNode* node, std::vector<XmlNode>& found) {
  if (node == nullptr) return;
  if (steps.empty()) return found.push_back({node});
  const std::string& step = steps.front();
  if (step[0] == '.') return follow(steps.subspan(1), step == "." ? node : node->parent, found);
  const bool is_attribute = step[0] == '@';
  if (is_attribute && node->type != XML_ELEMENT_NODE) return;
  const char* name = step.c_str() + (is_attribute ? 1 : 0);
  xmlNode* child = is_attribute ? reinterpret_cast<xmlNode*>(node->properties) : node->children;
  for (; child != nullptr; child = child->next) {
    if ((is_attribute || child->type == XML_ELEMENT_NODE) && child->ns == nullptr &&
        std::strcmp(reinterpret_cast<const char*>(child->name), name) == 0) {
      follow(steps.subspan(1), child, found);
    }
  }
}

/// libxml2 would round to 15 digits, and use an exponent from a billion on.
std::string number_text(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  std::string text = Decimal::of_number(number).text();
  if (text.ends_with(".0")) text.resize(text.size() - 2);
  return text;
}

}  // namespace

struct XPath::Compiled {
  Error fault() const {
    return Error("bad_path", "{} is not an XPath 1.0 that applies here: {}", quoted_value(text),
                 trim(complaint));
  }

  void read_names() {
    static const Regex node_test("node|text|comment|processing-instruction|and|or|div|mod|");
    for (size_t i = 1; i + 1 < bare.size(); ++i) {
      if (bare[i] == ':' && bare[i - 1] != ':' && bare[i + 1] != ':') {
        prefixes.push_back(name_before(bare, i));
      }
      if (bare[i] != '(') continue;
      const std::string name = name_before(bare, i);
      if (node_test.matches(name) || xmlXPathFunctionLookup(context.get(), xml_chars(name)))
        continue;
      complaint = message("there is no function {}()", name);
      throw fault();
    }
  }

  /// To what they mean at the node, or else anywhere. One that is bound nowhere matches nothing.
  void bind_prefixes(xmlNode* node, const XmlPrefixes& known) const {
    if (node->type == XML_DOCUMENT_NODE) node = xmlDocGetRootElement(node->doc);
    for (const std::string& prefix : prefixes) {
      const xmlNs* near =
          node != nullptr ? xmlSearchNs(node->doc, node, xml_chars(prefix)) : nullptr;
      const auto far = known.find(prefix);
      const std::string other = far != known.end() ? far->second : "unbound:";
      xmlXPathRegisterNs(context.get(), xml_chars(prefix),
                         near != nullptr ? near->href : xml_chars(other));
    }
  }

  std::string text;
  std::string bare;
  std::vector<std::string> steps;
  std::vector<std::string> prefixes;
  std::string complaint;
  Owned<xmlXPathContext, xmlXPathFreeContext> context;
  Owned<xmlXPathCompExpr, xmlXPathFreeCompExpr> expression;
  Found found;
};

XPath::XPath(const std::string& text) : compiled_(std::make_unique<Compiled>()) {
  start_libxml();
  Compiled& path = *compiled_;
  path.text = trim(text);
  path.bare = without_literals(path.text);
  path.steps = plain_steps(path.text);
  if (!path.steps.empty()) return;
  path.context.reset(xmlXPathNewContext(nullptr));
  if (!path.context) throw std::bad_alloc();
  const auto on_error = [](void* self, const xmlError* error) {
    if (error->message != nullptr) static_cast<Compiled*>(self)->complaint = error->message;
  };
  xmlXPathSetErrorHandler(path.context.get(), on_error, &path);
  xmlXPathContextSetCache(path.context.get(), 1, -1, 0);
  xmlXPathRegisterFunc(path.context.get(), xml_chars("lower-case"), lower_case);
  xmlXPathRegisterFunc(path.context.get(), xml_chars("upper-case"), upper_case);
  xmlXPathRegisterFunc(path.context.get(), xml_chars("ends-with"), ends_with);
  path.expression.reset(xmlXPathCtxtCompile(path.context.get(), xml_chars(path.text)));
  if (!path.expression) throw path.fault();
  path.read_names();
}

XPath::XPath(XPath&& other) noexcept = default;
XPath::~XPath() = default;

void XPath::set_variable(const std::string& name, const std::string& value) {
  if (!compiled_->context) return;
  xmlXPathRegisterVariable(compiled_->context.get(), xml_chars(name),
                           xmlXPathNewString(xml_chars(value)));
}

const XPath::Found& XPath::evaluate(XmlNode node, const XmlPrefixes& prefixes) {
  Compiled& path = *compiled_;
  Found& found = path.found;
  found.nodes.clear();
  found.value.reset();
  if (!path.steps.empty()) {
    follow(path.steps, node.raw, found.nodes);
    return found;
  }
  path.bind_prefixes(node.raw, prefixes);
  path.context->doc = node.raw->doc;
  path.context->node = node.raw;
  path.context->contextSize = path.context->proximityPosition = 1;
  const Owned<xmlXPathObject, xmlXPathFreeObject> result(
      xmlXPathCompiledEval(path.expression.get(), path.context.get()));
  if (!result) throw path.fault();
  if (result->type == XPATH_NUMBER) {
    found.value = number_text(result->floatval);
  } else if (result->type != XPATH_NODESET) {
    found.value = view_of(XmlText(xmlXPathCastToString(result.get())).get());
  } else if (const xmlNodeSet* set = result->nodesetval) {
    for (xmlNode* each : std::span(set->nodeTab, set->nodeNr)) {
      // A namespace node is a copy that goes with the result.
      if (each->type != XML_NAMESPACE_DECL) {
        found.nodes.push_back({each});
      } else if (!found.value) {
        XmlNode{each}.append_text(found.value.emplace());
      }
    }
  }
  return found;
}

bool XPath::is_local() const {
  static const Regex ancestor_attribute(R"((\.\.?/)+@[\w:.-]+)");
  static const Regex leaves(
      R"((?s).*(\.\.|parent|ancestor|preceding|following)\s*(::|-sibling|-or-self).*)"
      R"(|.*(\.\.|\bid\s*\(|(^|[\s\[(,|=<>+*-])/).*)");
  return ancestor_attribute.matches(compiled_->bare) || !leaves.matches(compiled_->bare);
}

std::vector<std::string> XPath::names_from_root() const {
  const std::string& text = compiled_->text;
  if (!text.starts_with('/') || text.find("::") != std::string::npos) return {};
  std::vector<std::string> names = split(text.substr(1), "/");
  const auto is_name = [](const std::string& name) { return name == "*" || is_xml_name(name); };
  return std::ranges::all_of(names, is_name) ? names : std::vector<std::string>();
}

void index_for_paths(const XmlDocument& document) { xmlXPathOrderDocElems(document.raw()); }

}  // namespace decant::files
