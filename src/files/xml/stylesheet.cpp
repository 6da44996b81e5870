#include "files/xml/stylesheet.h"

#include <libxslt/imports.h>
#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>

#include "files/xml/libxml.h"

namespace decant::files {
namespace {

LibraryCall::Reach reach(bool reads_files) {
  return reads_files ? LibraryCall::Reach::Files : LibraryCall::Reach::Nothing;
}

void add_output(xmlNode* root, const NamedTexts& attributes) {
  if (attributes.empty() || root->ns == nullptr ||
      xmlStrEqual(root->ns->href, XSLT_NAMESPACE) == 0) {
    return;
  }
  xmlNode* output = xmlNewChild(root, root->ns, xml_chars("output"), nullptr);
  for (const auto& [name, value] : attributes) {
    // "{namespace}name" is for one of Java's processors.
    if (!name.starts_with('{')) xmlSetProp(output, xml_chars(name), xml_chars(value));
  }
}

/// libxslt ends the declaration and the document with a line end, and Java does not.
void drop_added_line_ends(std::string& text) {
  const size_t end = text.starts_with("<?xml ") ? text.find("?>\n") : std::string::npos;
  if (end != std::string::npos) text.erase(end + 2, 1);
  if (text.ends_with(">\n")) text.pop_back();
}

}  // namespace

const XmlSettings& Stylesheet::reading() {
  static const XmlSettings settings{.keeps_cdata = false};
  return settings;
}

Stylesheet Stylesheet::of_file(const std::string& path, const Settings& settings) {
  try {
    return {XmlDocument::of_file(path, reading()), settings, true};
  } catch (Error& error) {
    throw error.at({path});
  }
}

Stylesheet Stylesheet::of_text(std::string_view text, const Settings& settings) {
  return {XmlDocument::of_text(text, reading()), settings, false};
}

Stylesheet::Stylesheet(XmlDocument document, const Settings& settings, bool reads_files)
    : reads_files_(reads_files) {
  xmlNode* root = xmlDocGetRootElement(document.raw());
  const Owned<xmlChar, free_xml_memory> version(xmlGetProp(root, xml_chars("version")));
  if (settings.only_version_one && view_of(version.get()) >= "2") {
    throw Error("unsupported_option", "decant runs XSLT 1.0, and this stylesheet is {}",
                view_of(version.get()))
        .help("if it needs nothing newer, say version=\"1.0\" in it");
  }
  add_output(root, settings.output);
  const LibraryCall call(reach(reads_files));
  sheet_.reset(xsltParseStylesheetDoc(document.raw()), xsltFreeStylesheet);
  if (!sheet_) throw call.failure("xslt", "the stylesheet cannot be used: ");
  // The stylesheet owns it now.
  document.release();
}

std::string Stylesheet::charset() const {
  for (xsltStylesheet* sheet = sheet_.get(); sheet != nullptr; sheet = xsltNextImport(sheet)) {
    if (sheet->encoding != nullptr) return std::string(view_of(sheet->encoding));
  }
  return "UTF-8";
}

std::string Stylesheet::apply(const XmlDocument& document, const NamedTexts& parameters) const {
  const LibraryCall call(reach(reads_files_));
  const Owned<xsltTransformContext, xsltFreeTransformContext> run(
      xsltNewTransformContext(sheet_.get(), document.raw()));
  if (!run) throw std::bad_alloc();
  for (const auto& [name, value] : parameters) {
    xsltQuoteOneUserParam(run.get(), xml_chars(name), xml_chars(value));
  }
  const Owned<xmlDoc, xmlFreeDoc> result(
      xsltApplyStylesheetUser(sheet_.get(), document.raw(), nullptr, nullptr, nullptr, run.get()));
  if (!result || run->state != XSLT_STATE_OK || call.refusal()) {
    throw call.failure("xslt", "the stylesheet failed: ");
  }
  // Without a name the library would declare none, where Java declares UTF-8.
  if (sheet_->encoding == nullptr) sheet_->encoding = xmlStrdup(xml_chars(charset()));
  xmlChar* bytes = nullptr;
  int size = 0;
  const int status = xsltSaveResultToString(&bytes, &size, result.get(), sheet_.get());
  const Owned<xmlChar, free_xml_memory> owner(bytes);
  if (status != 0) throw call.failure("xslt", "the result cannot be written: ");
  std::string text(bytes, bytes + size);
  if (sheet_->indent != 1 && run->type == XSLT_OUTPUT_XML) drop_added_line_ends(text);
  return text;
}

}  // namespace decant::files
