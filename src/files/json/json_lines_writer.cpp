#include <algorithm>

#include "base/text.h"
#include "files/json/json_lines.h"
#include "values/digits.h"

namespace decant::files {
namespace {

void append_string(std::string_view text, Bytes& out) {
  const auto needs_escape = [](unsigned char byte) {
    return byte < ' ' || byte == '"' || byte == '\\';
  };
  if (std::ranges::any_of(text, needs_escape)) return out.append(json_string(text));
  out.append('"');
  out.append(text);
  out.append('"');
}

}  // namespace

JsonLinesWriter::JsonLinesWriter(std::span<const Field> fields) {
  for (const Field& field : fields) {
    keys_.push_back(message("{}{}:", keys_.empty() ? "" : ",", json_string(field.name)));
    types_.push_back(field.type);
  }
}

void JsonLinesWriter::print(std::span<const Column> texts, size_t rows, Bytes& out) const {
  for (size_t row = 0; row < rows; ++row) {
    out.append('{');
    for (size_t index = 0; index < keys_.size(); ++index) {
      out.append(keys_[index]);
      const std::string_view text = texts[index].text(row);
      if (texts[index].is_null(row)) {
        out.append("null");
      } else if (types_[index] == Type::Boolean ||
                 (is_numeric(types_[index]) && is_digit(text.back()))) {
        out.append(text);
      } else {
        append_string(text, out);
      }
    }
    out.append("}\n");
  }
}

}  // namespace decant::files
