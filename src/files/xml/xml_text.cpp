#include "files/xml/xml_text.h"

#include "files/memory_source.h"

namespace decant::files {
namespace {

constexpr size_t kDeclarationBytes = 256;

/// A source whose first bytes can be looked at before they are read.
class PeekedSource : public ByteSource {
 public:
  explicit PeekedSource(std::unique_ptr<ByteSource> bytes) : bytes_(std::move(bytes)) {
    bytes_->append_to(start_, kDeclarationBytes);
    unread_ = MemorySource(start_.view());
  }

  std::string_view start() const { return start_.view(); }

  size_t read(char* into, size_t size) override {
    const size_t count = unread_.read(into, size);
    return count > 0 ? count : bytes_->read(into, size);
  }

 private:
  std::unique_ptr<ByteSource> bytes_;
  Bytes start_;
  MemorySource unread_{""};
};

}  // namespace

std::string declared_xml_charset(std::string_view start) {
  using namespace std::string_view_literals;
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return "UTF-16";
  if (start.starts_with("<\0"sv)) return "UTF-16LE";
  if (start.starts_with("\0<"sv)) return "UTF-16BE";
  if (!start.starts_with("<?xml")) return "UTF-8";
  const std::string_view declaration = start.substr(0, start.find("?>"));
  const size_t quote = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (quote == std::string_view::npos) return "UTF-8";
  const std::string_view rest = declaration.substr(quote + 1);
  const std::string_view name = rest.substr(0, rest.find_first_of("\"'"));
  // Programs that built the text in UTF-16 leave that name in it. These bytes were not UTF-16.
  return name.ends_with("-16") && (name[0] == 'u' || name[0] == 'U') ? "UTF-8" : std::string(name);
}

std::unique_ptr<ByteSource> open_xml_text(std::unique_ptr<ByteSource> bytes,
                                          const std::optional<Charset>& charset) {
  if (charset) return std::make_unique<TextSource>(std::move(bytes), *charset);
  auto peeked = std::make_unique<PeekedSource>(std::move(bytes));
  Charset declared(declared_xml_charset(peeked->start()));
  return std::make_unique<TextSource>(std::move(peeked), std::move(declared));
}

}  // namespace decant::files
