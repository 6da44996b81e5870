#include "server/editing/source.h"

#include <unicode/utf8.h>

#include "documents/kettle_document.h"
#include "documents/xml.h"
#include "documents/yaml.h"
#include "documents/yaml_document.h"
#include "files/charset.h"
#include "files/xml/xml_text.h"

namespace decant::server {
namespace {

constexpr std::pair<std::string_view, const char*> kMarks[] = {
    {"\xEF\xBB\xBF", "UTF-8"}, {"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"}};

/// Writes each character that the character set lacks as an XML reference.
std::string with_references(const std::string& text, files::Recoder& recoder) {
  std::string result;
  const auto* units = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t next = 0; next < text.size();) {
    const size_t start = next;
    UChar32 character = 0;
    U8_NEXT(units, next, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    const std::string one = text.substr(start, next - start);
    Bytes unused;
    result += character < 0x80 || recoder.encode(one, unused) ? one : message("&#{};", character);
  }
  return result;
}

}  // namespace

Source::Source(std::string path, std::string bytes)
    : path_(std::move(path)), bytes_(std::move(bytes)) {
  if (syntax() == Syntax::Kettle) charset_ = files::declared_xml_charset(bytes_);
  for (const auto& [mark, charset] : kMarks) {
    if (!bytes_.starts_with(mark)) continue;
    mark_ = mark;
    charset_ = charset;
  }
  text_ = bytes_.substr(mark_.size());
  if (const files::Charset charset(charset_); !charset.is_utf8()) {
    Bytes decoded;
    files::Recoder(charset).decode(text_, true, decoded);
    text_ = decoded.view();
  }
  if (!files::is_utf8(text_)) {
    throw Error("bad_charset", "this file is not {} text", charset_).at({path_});
  }
  tree_ = syntax() == Syntax::Yaml ? read_yaml_text(text_, path_) : parse_xml(text_, path_);
}

std::string Source::encode(const std::string& text) const {
  if (text == text_) return bytes_;
  const files::Charset charset(charset_);
  if (charset.is_utf8()) return mark_ + text;
  files::Recoder recoder(charset);
  Bytes encoded;
  recoder.encode(with_references(text, recoder), encoded);
  return mark_ + std::string(encoded.view());
}

bool is_project_file(const std::string& path) {
  return path == "decant.yaml" || path.ends_with("/decant.yaml");
}

AnyDocument parse_document(const std::string& text, const std::string& path) {
  if (syntax_of(path) == Syntax::Yaml) return read_yaml_document(read_yaml_text(text, path), path);
  return read_kettle_document(parse_xml(text, path), path);
}

}  // namespace decant::server
