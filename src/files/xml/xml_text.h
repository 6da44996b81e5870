#pragma once

#include <optional>

#include "files/charset.h"

namespace decant::files {

constexpr int kDeepestXml = 1000;

/// What the first bytes of a document say of its character set. If nothing, UTF-8.
std::string declared_xml_charset(std::string_view start);

/// A document's text in UTF-8: by its byte order mark, else by `charset`, else as it declares.
std::unique_ptr<ByteSource> open_xml_text(std::unique_ptr<ByteSource> bytes,
                                          const std::optional<Charset>& charset = {});

}  // namespace decant::files
