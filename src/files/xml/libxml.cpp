#include "files/xml/libxml.h"

#include <libexslt/exslt.h>
#include <libxml/uri.h>
#include <libxslt/security.h>
#include <libxslt/xsltutils.h>

#include <array>
#include <cstdarg>

#include "files/file_system.h"
#include "files/xml/xml_document.h"
#include "files/xml/xml_printer.h"

namespace decant::files {
namespace {

constexpr size_t kLongestMessages = 1000;

thread_local LibraryCall* current_call = nullptr;

std::string path_of(const std::string& url) {
  const bool is_file_url = url.starts_with("file:");
  const std::string lower = to_lower(url);
  if (lower.starts_with("http:") || lower.starts_with("https:") || lower.starts_with("ftp:")) {
    throw Error("outside_reach", "{} is not fetched", quoted_value(url))
        .help("save it beside the file that names it, and name it by its path");
  }
  if (!is_file_url && file_system_of(url).info(url)) return url;
  const size_t start = is_file_url ? url.find_first_not_of('/', url.find(':') + 1) - 1 : 0;
  const Owned<char, free_xml_memory> plain(
      xmlURIUnescapeString(url.substr(start).c_str(), 0, nullptr));
  return plain ? plain.get() : url;
}

}  // namespace

void start_libxml() {
  [[maybe_unused]] static const bool started = [] {
    xmlInitParser();
    xmlSetExternalEntityLoader(LibraryCall::load);
    xsltSetGenericErrorFunc(nullptr, LibraryCall::on_text);
    exsltRegisterAll();
    xsltSecurityPrefs* rights = xsltNewSecurityPrefs();
    for (const auto right :
         {XSLT_SECPREF_WRITE_FILE, XSLT_SECPREF_CREATE_DIRECTORY, XSLT_SECPREF_WRITE_NETWORK}) {
      xsltSetSecurityPrefs(rights, right, xsltSecurityForbid);
    }
    xsltSetDefaultSecurityPrefs(rights);
    return true;
  }();
}

LibraryCall::LibraryCall(Reach reach) : reach_(reach) {
  start_libxml();
  current_call = this;
  xmlSetStructuredErrorFunc(this, on_error);
  xmlSetGenericErrorFunc(nullptr, on_text);
}

LibraryCall::~LibraryCall() {
  xmlSetStructuredErrorFunc(nullptr, nullptr);
  current_call = nullptr;
}

xmlParserInput* LibraryCall::load(const char* url, const char* /*id*/, xmlParserCtxt* /*parser*/) {
  LibraryCall* call = current_call;
  if (call == nullptr || url == nullptr) return nullptr;
  try {
    if (call->reach_ == Reach::Nothing) {
      throw Error("outside_reach", "a stylesheet from a field may not read {}", quoted_value(url));
    }
    // Printed again, it has no DTD, so the library finds no entity to ask for.
    Bytes text;
    print_xml(XmlDocument::of_file(path_of(url)).top(), XmlEscaper(XmlEscaper::Style::Exact), text);
    return xmlNewInputFromMemory(url, text.data(), text.size(),
                                 static_cast<xmlParserInputFlags>(0));
  } catch (...) {
    if (!call->refusal_) call->refusal_ = current_error();
    return nullptr;
  }
}

void LibraryCall::on_error(void* call, const xmlError* error) {
  auto& self = *static_cast<LibraryCall*>(call);
  if (error->level < XML_ERR_ERROR || error->message == nullptr || !self.messages_.empty()) return;
  self.messages_ = error->message;
  self.location_ = {error->file != nullptr ? error->file : "", error->line};
}

void LibraryCall::on_text(void* /*unused*/, const char* format, ...) {
  if (current_call == nullptr) return;
  std::array<char, kLongestMessages> text{};
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  // A stylesheet's own messages come before its failure, so the last are kept.
  std::string& messages = current_call->messages_;
  messages += text.data();
  if (messages.size() > kLongestMessages) messages.erase(0, messages.size() - kLongestMessages);
}

Error LibraryCall::failure(std::string_view code, std::string_view what) const {
  if (refusal_) return *refusal_;
  return Error(code, "{}{}", what, replace_all(trim(messages_), "\n", "; ")).at(location_);
}

}  // namespace decant::files
