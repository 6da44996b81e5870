#include "files/xml/xml_events.h"

#include <expat.h>

#include <memory>

#include "base/diagnostic.h"
#include "files/xml/xml_text.h"

namespace decant::files {
namespace {

using Kind = XmlEvent::Kind;

constexpr int kReadBytes = 64 << 10;
constexpr size_t kLongestText = size_t{1} << 30;
/// Between a name's namespace, its own part and its prefix. XML cannot hold it.
constexpr char kSeparator = '\x1F';

class EventReader {
 public:
  explicit EventReader(const std::function<void(const XmlEvent&)>& visit)
      : visit_(visit), parser_(XML_ParserCreateNS("UTF-8", kSeparator), XML_ParserFree) {
    XML_Parser parser = parser_.get();
    if (parser == nullptr) throw std::bad_alloc();
    XML_SetUserData(parser, this);
    XML_SetReturnNSTriplet(parser, 1);
    XML_SetElementHandler(parser, call<&EventReader::start>, call<&EventReader::end>);
    XML_SetStartNamespaceDeclHandler(parser, call<&EventReader::declare>);
    XML_SetCharacterDataHandler(parser, call<&EventReader::characters>);
    XML_SetCdataSectionHandler(parser, call<&EventReader::start_cdata>,
                               call<&EventReader::end_text>);
    XML_SetCommentHandler(parser, call<&EventReader::comment>);
    XML_SetSkippedEntityHandler(parser, call<&EventReader::skip_entity>);
    XML_SetExternalEntityRefHandler(parser, [](auto...) -> int { return XML_STATUS_ERROR; });
  }

  void read(ByteSource& text) {
    visit_({Kind::StartDocument});
    for (size_t size = 1; size > 0;) {
      auto* buffer = static_cast<char*>(XML_GetBuffer(parser_.get(), kReadBytes));
      if (buffer == nullptr) throw fault();
      size = text.read(buffer, kReadBytes);
      const XML_Status status =
          XML_ParseBuffer(parser_.get(), static_cast<int>(size), size == 0 ? 1 : 0);
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK) throw fault();
    }
    visit_(here(Kind::EndDocument));
  }

 private:
  /// No exception may pass through the library.
  template <auto Method, typename... Arguments>
  static void call(void* reader, Arguments... arguments) {
    auto& self = *static_cast<EventReader*>(reader);
    try {
      if (!self.failure_) (self.*Method)(arguments...);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  XmlEvent here(Kind kind) const {
    return {kind, static_cast<int64_t>(XML_GetCurrentLineNumber(parser_.get())),
            static_cast<int64_t>(XML_GetCurrentColumnNumber(parser_.get())) + 1};
  }

  Location location() const { return {.line = here(Kind::Characters).line}; }

  Error fault() const {
    const XML_Error code = XML_GetErrorCode(parser_.get());
    if (code == XML_ERROR_EXTERNAL_ENTITY_HANDLING) {
      return Error("outside_reach", "an external entity is never read").at(location());
    }
    if (code == XML_ERROR_NO_MEMORY) {
      return Error("too_large", "a tag or comment is longer than 1 GB, or than fits in memory")
          .at(location());
    }
    return Error("bad_xml", "this is not well-formed XML: {}, at character {} of the line",
                 XML_ErrorString(code), here(Kind::Characters).column)
        .at(location())
        .help(code == XML_ERROR_INVALID_TOKEN
                  ? "check the file's \"encoding\", and that text has &amp; for & and &lt; for <"
                  : "");
  }

  static XmlEvent named(XmlEvent event, std::string_view parts) {
    parts.remove_prefix(parts.find(kSeparator) + 1);
    event.name = parts.substr(0, parts.find(kSeparator));
    event.prefix = parts.substr(std::min(event.name.size() + 1, parts.size()));
    return event;
  }

  void declare(const char* prefix, const char* uri) {
    declared_.emplace_back(prefix != nullptr ? prefix : "", uri != nullptr ? uri : "");
  }

  void start(const char* name, const char** attributes) {
    end_text();
    if (++depth_ > kDeepestXml) {
      throw Error("too_large", "XML nests deeper than {}", kDeepestXml).at(location());
    }
    started_ = here(Kind::StartElement);
    visit_(named(started_, name));
    for (const auto& [prefix, uri] : declared_) {
      visit_({Kind::Namespace, started_.line, started_.column, {}, prefix, uri});
    }
    declared_.clear();
    for (; *attributes != nullptr; attributes += 2) {
      visit_(named({Kind::Attribute, started_.line, started_.column, {}, {}, attributes[1]},
                   attributes[0]));
    }
  }

  void end(const char* name) {
    end_text();
    --depth_;
    const bool is_own_end = XML_GetCurrentByteCount(parser_.get()) == 0;
    XmlEvent event = is_own_end ? started_ : here(Kind::Characters);
    event.kind = Kind::EndElement;
    visit_(named(event, name));
  }

  void characters(const char* text, int size) {
    if (!text_event_) text_event_ = here(Kind::Characters);
    text_.append(text, size);
    if (text_.size() > kLongestText) {
      throw Error("too_large", "a text is longer than 1 GB").at(location());
    }
  }

  void start_cdata() {
    end_text();
    text_event_ = here(Kind::Cdata);
  }

  void end_text() {
    if (!text_event_) return;
    text_event_->value = text_;
    visit_(*text_event_);
    text_event_.reset();
    text_.clear();
  }

  void comment(const char* /*text*/) { end_text(); }

  void skip_entity(const char* name, int is_parameter) {
    if (is_parameter != 0) return;
    throw Error("outside_reach", "&{}; is not declared in the document", name)
        .at(location())
        .help("an external DTD is never read; write the character itself, or its number");
  }

  const std::function<void(const XmlEvent&)>& visit_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_;
  std::exception_ptr failure_;
  int depth_ = 0;
  XmlEvent started_{Kind::StartElement};
  std::vector<std::pair<std::string, std::string>> declared_;
  std::optional<XmlEvent> text_event_;
  std::string text_;
};

}  // namespace

void read_xml_events(ByteSource& text, const std::function<void(const XmlEvent&)>& visit) {
  EventReader(visit).read(text);
}

}  // namespace decant::files
