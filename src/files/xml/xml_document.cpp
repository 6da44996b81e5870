#include "files/xml/xml_document.h"

#include <libxml/SAX2.h>

#include <bit>
#include <climits>

#include "files/file_system.h"
#include "files/memory_source.h"
#include "files/xml/libxml.h"
#include "files/xml/xml_text.h"

namespace decant::files {
namespace {

/// libxml2 keeps no greater line number in an element.
constexpr int kLastShortLine = USHRT_MAX;

void remove(xmlNode* node) {
  xmlUnlinkNode(node);
  xmlFreeNode(node);
}

/// Builds the tree with libxml2's own handlers, and watches over them.
class Parsing {
 public:
  Parsing(ByteSource& text, const XmlSettings& settings, XmlPrefixes& prefixes)
      : text_(text), settings_(settings), prefixes_(prefixes), streams_(settings.on_record) {
    start_libxml();
    parser_.reset(xmlNewParserCtxt());
    if (!parser_) throw std::bad_alloc();
    parser_->_private = this;
    xmlCtxtSetErrorHandler(parser_.get(), on_error, this);
    xmlCtxtSetResourceLoader(parser_.get(), refuse, nullptr);
    xmlSAXHandler& handlers = *parser_->sax;
    handlers.startElementNs = on_start;
    handlers.endElementNs = on_end;
    handlers.getEntity = on_entity;
    handlers.entityDecl = on_entity_declared;
    handlers.externalSubset = on_doctype;
    if (!settings.keeps_comments) handlers.comment = nullptr;
  }

  xmlDoc* run() {
    const int options = XML_PARSE_NOENT | XML_PARSE_DTDATTR | XML_PARSE_NO_XXE | XML_PARSE_NONET |
                        XML_PARSE_HUGE | XML_PARSE_IGNORE_ENC | XML_PARSE_BIG_LINES |
                        (settings_.keeps_cdata ? 0 : XML_PARSE_NOCDATA);
    Owned<xmlDoc, xmlFreeDoc> document(
        xmlCtxtReadIO(parser_.get(), on_read, nullptr, this, nullptr, nullptr, options));
    if (failure_) std::rethrow_exception(failure_);
    if (!document) throw Error("bad_xml", "this is not well-formed XML");
    return document.release();
  }

 private:
  static Parsing& of(void* parser) {
    return *static_cast<Parsing*>(static_cast<xmlParserCtxt*>(parser)->_private);
  }

  int line() const { return parser_->inputNr > 0 ? parser_->inputTab[0]->line : 0; }

  /// No exception may pass through the library.
  void guarded(const auto& work) {
    if (failure_) return xmlStopParser(parser_.get());
    try {
      work();
    } catch (...) {
      failure_ = std::current_exception();
      xmlStopParser(parser_.get());
    }
  }

  static int on_read(void* self, char* into, int size) {
    auto& parsing = *static_cast<Parsing*>(self);
    try {
      if (!parsing.failure_) return static_cast<int>(parsing.text_.read(into, size));
    } catch (...) {
      parsing.failure_ = std::current_exception();
    }
    return -1;
  }

  static xmlParserErrors refuse(void* /*self*/, const char* /*url*/, const char* /*id*/,
                                xmlResourceType /*type*/, xmlParserInputFlags /*flags*/,
                                xmlParserInput** /*input*/) {
    return XML_IO_EACCES;
  }

  static std::string_view help_for(int code) {
    switch (code) {
      case XML_ERR_INVALID_ENCODING:
        return "save it in the character set that it declares, or give its \"encoding\"";
      case XML_ERR_RESERVED_XML_NAME:
        return "nothing may come before <?xml, not even a blank line";
      case XML_ERR_DOCUMENT_END:
        return "a document has one root element; put one around all the others";
      case XML_ERR_UNDECLARED_ENTITY:
      case XML_WAR_UNDECLARED_ENTITY:
        return "an external DTD is never read; write the character itself, or its number";
      case XML_ERR_NAME_REQUIRED:
      case XML_ERR_ENTITYREF_SEMICOL_MISSING:
        return "in text, write & as &amp; and < as &lt;";
      default:
        return "";
    }
  }

  static void on_error(void* self, const xmlError* error) {
    auto& parsing = *static_cast<Parsing*>(self);
    const bool is_pedantic =
        error->domain == XML_FROM_VALID || error->domain == XML_FROM_DTD ||
        error->code == XML_WAR_NS_URI ||
        (error->domain == XML_FROM_NAMESPACE && parsing.settings_.allows_unbound_prefixes);
    const bool loses_text = error->code == XML_WAR_UNDECLARED_ENTITY && parsing.depth_ > 0;
    if (parsing.failure_ || is_pedantic || (error->level < XML_ERR_ERROR && !loses_text)) return;
    const std::string_view said = error->message != nullptr ? error->message : "";
    Error failure =
        error->code == XML_ERR_RESOURCE_LIMIT
            ? Error("too_large", "the XML or its entities pass the limits on size")
            : Error("bad_xml", "this is not well-formed XML: {}", said.substr(0, said.find('\n')));
    parsing.failure_ =
        std::make_exception_ptr(failure.at({.line = parsing.line()}).help(help_for(error->code)));
  }

  static void on_doctype(void* parser, const xmlChar* /*name*/, const xmlChar* /*id*/,
                         const xmlChar* /*url*/) {
    Parsing& self = of(parser);
    self.guarded([&] {
      if (self.settings_.allows_doctype) return;
      throw Error("bad_xml", "a DOCTYPE is not allowed").at({.line = self.line()});
    });
  }

  static void on_entity_declared(void* parser, const xmlChar* name, int type, const xmlChar* id,
                                 const xmlChar* url, xmlChar* content) {
    // The elements of an entity are copied into the tree unseen, and could be records.
    if (view_of(content).find('<') != std::string_view::npos) of(parser).streams_ = false;
    xmlSAX2EntityDecl(parser, name, type, id, url, content);
  }

  static xmlEntity* on_entity(void* parser, const xmlChar* name) {
    xmlEntity* entity = xmlSAX2GetEntity(parser, name);
    if (entity == nullptr || entity->etype != XML_EXTERNAL_GENERAL_PARSED_ENTITY) return entity;
    Parsing& self = of(parser);
    self.guarded([&] {
      throw Error("outside_reach", "the external entity &{}; is never read", view_of(name))
          .at({.line = self.line()})
          .help("put its text into the document");
    });
    return nullptr;
  }

  bool is_wanted(std::string_view wanted, xmlNode* element) const {
    if (wanted == "*") return true;
    const size_t colon = wanted.find(':');
    if (wanted.substr(colon + 1) != view_of(element->name)) return false;
    if (settings_.by_local_names) return true;
    if (colon == std::string_view::npos || element->ns == nullptr) {
      return colon == std::string_view::npos && element->ns == nullptr;
    }
    const auto bound = prefixes_.find(wanted.substr(0, colon));
    return bound != prefixes_.end() && bound->second == view_of(element->ns->href);
  }

  static void on_start(void* parser, const xmlChar* name, const xmlChar* prefix, const xmlChar* uri,
                       int declared, const xmlChar** namespaces, int attribute_count, int defaulted,
                       const xmlChar** attributes) {
    Parsing& self = of(parser);
    if (prefix == nullptr && self.settings_.drops_default_namespace) uri = nullptr;
    xmlSAX2StartElementNs(parser, name, prefix, uri, declared, namespaces, attribute_count,
                          defaulted, attributes);
    self.guarded([&] {
      for (const xmlChar** pair = namespaces; declared-- > 0; pair += 2) {
        if (pair[0] != nullptr) self.prefixes_[std::string(view_of(pair[0]))] = view_of(pair[1]);
      }
      self.entered(self.parser_->node);
    });
  }

  void entered(xmlNode* element) {
    if (++depth_ > kDeepestXml) {
      throw Error("too_large", "XML nests deeper than {}", kDeepestXml).at({.line = line()});
    }
    if (line() >= kLastShortLine) element->_private = std::bit_cast<void*>(intptr_t{line()});
    const auto& path = settings_.record_path;
    if (matched_ + 1 == depth_ && depth_ <= path.size() && is_wanted(path[matched_], element)) {
      ++matched_;
    }
  }

  static void on_end(void* parser, const xmlChar* name, const xmlChar* prefix, const xmlChar* uri) {
    Parsing& self = of(parser);
    xmlNode* element = self.parser_->node;
    xmlSAX2EndElementNs(parser, name, prefix, uri);
    self.guarded([&] { self.left(element); });
  }

  void left(xmlNode* element) {
    const size_t depth = depth_--;
    const bool is_within_record = matched_ == settings_.record_path.size();
    const bool is_record = is_within_record && matched_ == depth;
    matched_ = std::min(matched_, depth_);
    if (!streams_) return;
    if (is_record) settings_.on_record({element}, prefixes_);
    if (!is_record && (is_within_record || !settings_.keeps_only_records || depth == 1)) return;
    // The text before it goes too: the library would add to it, by lengths that are stale by now.
    while (depth > 1 && element->prev != nullptr && element->prev->type != XML_ELEMENT_NODE) {
      remove(element->prev);
    }
    remove(element);
  }

  ByteSource& text_;
  const XmlSettings& settings_;
  XmlPrefixes& prefixes_;
  bool streams_;
  Owned<xmlParserCtxt, xmlFreeParserCtxt> parser_;
  std::exception_ptr failure_;
  size_t depth_ = 0;
  /// How many of the open elements are on the records' path.
  size_t matched_ = 0;
};

void remove_empty_below(xmlNode* parent) {
  for (xmlNode* next = xmlFirstElementChild(parent); next != nullptr;) {
    xmlNode* element = std::exchange(next, xmlNextElementSibling(next));
    remove_empty_below(element);
    const bool has_attributes = element->properties != nullptr || element->nsDef != nullptr;
    if (element->children == nullptr && !has_attributes) remove(element);
  }
}

}  // namespace

XmlDocument::XmlDocument(ByteSource& text, const XmlSettings& settings)
    : document_(nullptr, xmlFreeDoc) {
  document_.reset(Parsing(text, settings, prefixes_).run());
}

XmlDocument XmlDocument::of_text(std::string_view text, const XmlSettings& settings) {
  MemorySource source(text);
  return XmlDocument(source, settings);
}

XmlDocument XmlDocument::of_file(const std::string& path, const XmlSettings& settings) {
  try {
    XmlDocument document(*open_xml_text(file_system_of(path).open(path)), settings);
    xmlNodeSetBase(document.top().raw, xml_chars(path));
    return document;
  } catch (Error& error) {
    throw error.at({path});
  }
}

XmlNode XmlDocument::top() const { return {reinterpret_cast<xmlNode*>(raw())}; }

bool XmlDocument::has_default_namespace() const {
  const xmlNode* root = xmlDocGetRootElement(raw());
  return root != nullptr && root->ns != nullptr && root->ns->prefix == nullptr;
}

void XmlDocument::append(XmlNode parent, const XmlDocument& other) {
  if (parent.raw->type != XML_ELEMENT_NODE) throw Error("bad_path", "the path is no element's");
  xmlAddChild(parent.raw, xmlDocCopyNode(xmlDocGetRootElement(other.raw()), raw(), 1));
  prefixes_.insert(other.prefixes_.begin(), other.prefixes_.end());
}

void XmlDocument::remove_empty_elements() { remove_empty_below(top().raw); }

}  // namespace decant::files
