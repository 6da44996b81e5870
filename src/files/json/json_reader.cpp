#include "files/json/json_reader.h"

#include <algorithm>

#include "base/number_text.h"
#include "files/charset.h"
#include "values/digits.h"
#include "values/unicode.h"

namespace decant::files {
namespace {

constexpr size_t kReadBytes = size_t{64} << 10;
constexpr size_t kLongestScalar = size_t{1} << 30;

bool is_number(std::string_view text, bool takes_leading_zeros) {
  const auto skip = [&](std::string_view one_of) {
    const bool found = !text.empty() && one_of.find(text.front()) != std::string_view::npos;
    if (found) text.remove_prefix(1);
    return found;
  };
  const auto digits = [&] {
    const size_t count = std::ranges::find_if_not(text, is_digit) - text.begin();
    text.remove_prefix(count);
    return count;
  };
  skip("-");
  const bool starts_with_zero = text.starts_with('0');
  const size_t whole = digits();
  if (whole == 0 || (whole > 1 && starts_with_zero && !takes_leading_zeros)) return false;
  if (skip(".") && digits() == 0) return false;
  if (skip("eE")) {
    skip("+-");
    if (digits() == 0) return false;
  }
  return text.empty();
}

}  // namespace

void JsonReader::start(ByteSource& text) {
  source_ = &text;
  next_ = end_ = nullptr;
  line_ = 1;
  value_line_ = 0;
  depth_ = 0;
}

bool JsonReader::refill() {
  if (tree_.characters().size() > kLongestScalar) {
    throw Error("too_large", "one value holds more than 1 GB of text")
        .at({.line = value_line_})
        .help("name the array that holds the rows in \"records\", so that they are read in turn");
  }
  char* into = block_.room(kReadBytes);
  next_ = into;
  end_ = into + source_->read(into, kReadBytes);
  return next_ < end_;
}

int JsonReader::skip_blanks() {
  for (;; ++next_) {
    const int byte = peek();
    if (byte == '\n') {
      ++line_;
    } else if (byte != ' ' && byte != '\t' && byte != '\r') {
      return byte;
    }
  }
}

Error JsonReader::fault(std::string_view what) const {
  return Error("bad_json", "this is not JSON: {}", what).at({.line = line_});
}

Error JsonReader::unexpected(std::string_view expected) {
  const int byte = peek();
  if (byte == kEnd) {
    return fault(message("it ends where {} should follow", expected))
        .help("check that it was written to its end");
  }
  if (byte == 0) return fault("it holds a zero byte").help("if it is UTF-16, give its encoding");
  if (byte == '/' || byte == '#') return fault("it holds a comment").help("remove the comment");
  const std::string_view rest(next_, end_);
  const std::string shown = with_bad_bytes_shown(java_prefix(rest.substr(0, rest.find('\n')), 20));
  return fault(message("{} stands where {} should", quoted_value(shown), expected));
}

bool JsonReader::has_value() {
  int byte = skip_blanks();
  if (value_line_ == 0 || !lenient_) return byte != kEnd;
  for (; byte == ',' || byte == ';' || byte == 0; byte = skip_blanks()) ++next_;
  if (byte != kEnd && byte != '{' && byte != '[') throw unexpected("the end of the document");
  return byte != kEnd;
}

template <typename Child>
void JsonReader::for_children(Child child) {
  const bool is_object = *next_++ == '{';
  const char closer = is_object ? '}' : ']';
  if (++depth_ > kDeepestJson) {
    throw Error("too_large", "JSON nests deeper than {}", kDeepestJson).at({.line = line_});
  }
  int64_t comma_line = 0;
  while (true) {
    int byte = skip_blanks();
    for (; lenient_ && byte == ','; byte = skip_blanks()) ++next_;
    if (byte == closer && comma_line > 0 && !lenient_) {
      line_ = comma_line;
      throw fault(message("a trailing comma comes before \"{}\"", closer)).help("remove the comma");
    }
    if (byte == closer) break;
    if (is_object) parse_key();
    child();
    byte = skip_blanks();
    if (byte == closer) break;
    if (byte != ',') throw unexpected(message("\",\" or \"{}\"", closer));
    comma_line = line_;
    ++next_;
  }
  ++next_;
  --depth_;
}

void JsonReader::parse_key() {
  const int byte = peek();
  if (byte == '"' || (lenient_ && byte == '\'')) {
    parse_string();
  } else if (!lenient_ || parse_word(":}").empty()) {
    throw unexpected("a key in double quotes");
  }
  tree_.end_key();
  if (skip_blanks() != ':') throw unexpected("\":\"");
  ++next_;
}

char32_t JsonReader::parse_hex(int digits) {
  char32_t code = 0;
  for (int i = 0; i < digits; ++i, ++next_) {
    const int byte = peek();
    const size_t digit = std::string_view("0123456789abcdef")
                             .find(static_cast<char>(byte >= 'A' ? byte | ' ' : byte));
    if (digit == std::string_view::npos) throw unexpected("a hexadecimal digit");
    code = code * 16 + digit;
  }
  return code;
}

void JsonReader::parse_escape() {
  constexpr std::string_view kNames = "\"\\/bfnrt";
  constexpr std::string_view kNamed = "\"\\/\b\f\n\r\t";
  Bytes& out = tree_.characters();
  const int byte = peek();
  const size_t named = kNames.find(static_cast<char>(byte));
  if (named == std::string_view::npos && byte != 'u' && (!lenient_ || byte == kEnd)) {
    throw unexpected("an escape such as \\n or \\\\");
  }
  ++next_;
  if (named != std::string_view::npos) return out.append(kNamed[named]);
  if (byte == 'x') return append_character(parse_hex(2), out);
  if (byte != 'u') {
    // Kettle drops both characters of an escape that it does not know.
    if (byte != '\'') out.append('\\');
    return out.append(static_cast<char>(byte));
  }
  char32_t code = parse_hex(4);
  if (code >= 0xD800 && code < 0xDC00 && peek() == '\\') {
    ++next_;
    if (peek() != 'u' && lenient_) {
      out.append('?');
      return parse_escape();
    }
    if (peek() != 'u') throw unexpected("the second half of a surrogate pair");
    ++next_;
    const char32_t low = parse_hex(4);
    if (low >= 0xDC00 && low < 0xE000) code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
  }
  const bool is_half = code >= 0xD800 && code < 0xE000;
  if (is_half && !lenient_) throw fault("a string holds half of a surrogate pair");
  append_character(is_half ? U'?' : code, out);
}

void JsonReader::parse_string() {
  Bytes& out = tree_.characters();
  const size_t start = out.size();
  const char quote = *next_++;
  unsigned char seen = 0;
  while (true) {
    const char* stop = next_;
    for (; stop < end_ && *stop != quote && *stop != '\\' && (*stop & 0xE0) != 0; ++stop) {
      seen |= *stop;
    }
    out.append({next_, stop});
    next_ = stop;
    const int byte = peek();
    if (byte == quote) break;
    if (byte == kEnd) throw unexpected("the end of a string");
    if (byte == '\\') {
      ++next_;
      parse_escape();
    } else if (byte < ' ') {
      if (!lenient_) {
        throw fault("a string holds a line break or another control character")
            .help("close the string, or write \\n or \\t");
      }
      if (byte == '\n') ++line_;
      out.append(*next_++);
    }
  }
  ++next_;
  if (seen >= 0x80 && !is_utf8(out.view().substr(start))) {
    throw Error("bad_charset", "{} is not in the file's character set",
                quoted_value(with_bad_bytes_shown(out.view().substr(start))))
        .at({.line = line_})
        .help("save it as UTF-8, or give its \"encoding\", such as windows-1252");
  }
}

std::string_view JsonReader::parse_word(std::string_view stops) {
  Bytes& out = tree_.characters();
  const size_t start = out.size();
  for (int byte = peek(); byte != kEnd; byte = peek()) {
    const auto letter = static_cast<char>(byte);
    if (!is_digit(letter) && stops.find(letter) != std::string_view::npos) break;
    if (byte == '\n') ++line_;
    out.append(*next_++);
  }
  out.truncate(start + trim(out.view().substr(start)).size());
  return out.view().substr(start);
}

JsonKind JsonReader::kind_of_word(std::string_view word) const {
  if (is_number(word, lenient_)) return JsonKind::Number;
  if (word == "null") return JsonKind::Null;
  if (word == "true" || word == "false") return JsonKind::Boolean;
  // Python writes these.
  if (is_nan_or_infinity(word)) return JsonKind::Number;
  if (lenient_ && is_utf8(word)) return JsonKind::String;
  throw fault(message("{} is not a value", quoted_value(with_bad_bytes_shown(word))))
      .help("text goes in double quotes, and so does a number with a leading zero");
}

void JsonReader::check_keys(JsonValue object) {
  keys_.clear();
  for (const JsonValue member : object) keys_.push_back(member.key());
  std::ranges::sort(keys_, [](std::string_view left, std::string_view right) {
    return left.size() != right.size() ? left.size() < right.size() : left < right;
  });
  if (const auto twice = std::ranges::adjacent_find(keys_); twice != keys_.end()) {
    throw Error("bad_json", "the key {} comes twice in one object", quoted_value(*twice))
        .at({.line = line_});
  }
}

void JsonReader::parse_value() {
  const int byte = skip_blanks();
  if (byte == '{' || byte == '[') {
    const size_t opened = tree_.open(byte == '{' ? JsonKind::Object : JsonKind::Array);
    for_children([this] { parse_value(); });
    tree_.close(opened);
    if (byte == '{' && !lenient_) check_keys(tree_.at(opened));
  } else if (byte == '"' || (lenient_ && byte == '\'')) {
    parse_string();
    tree_.end_scalar(JsonKind::String);
  } else {
    if (byte == 0 || (!lenient_ && (byte == '/' || byte == '#'))) throw unexpected("a value");
    const std::string_view lenient_stops = depth_ == 0 ? "" : ",]}";
    const std::string_view word = parse_word(lenient_ ? lenient_stops : ",]} \t\r\n");
    if (word.empty()) throw unexpected("a value");
    tree_.end_scalar(kind_of_word(word));
  }
}

void JsonReader::skip_value() {
  tree_.clear();
  const int byte = skip_blanks();
  if (byte == '{' || byte == '[') {
    for_children([this] { skip_value(); });
  } else {
    parse_value();
  }
  tree_.clear();
}

JsonValue JsonReader::read_value() {
  tree_.clear();
  skip_blanks();
  value_line_ = line_;
  parse_value();
  return tree_.root();
}

bool JsonReader::read_items(std::span<const std::string> keys, Objects objects,
                            const std::function<void(JsonValue)>& visit) {
  tree_.clear();
  const int byte = skip_blanks();
  value_line_ = line_;
  if (keys.empty()) {
    if (byte == '[' || (byte == '{' && objects == Objects::Members)) {
      for_children([&] { visit(read_value()); });
    } else if (const JsonValue value = read_value(); objects == Objects::Whole) {
      if (!value.is(JsonKind::Null) || depth_ == 0) visit(value);
    }
    return true;
  }
  if (byte != '{') {
    skip_value();
    return false;
  }
  bool found = false;
  for_children([&] {
    if (tree_.characters().view() == keys.front()) {
      found = read_items(keys.subspan(1), objects, visit) || found;
    } else {
      skip_value();
    }
    tree_.clear();
  });
  return found;
}

}  // namespace decant::files
