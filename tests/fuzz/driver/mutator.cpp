#include "mutator.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.h"

namespace decant::fuzz {
namespace {

constexpr size_t kLongestInput = size_t{256} << 10;
constexpr std::array<uint64_t, 14> kEdgeIntegers = {
    0,      1,           2,           0x7F,  0x80,  0xFF,       0x7FFF,
    0x8000, 0x7FFF'FFFF, 0x8000'0000, ~1ULL, ~0ULL, ~0ULL >> 1, 0x7FF0ULL << 48};
const std::vector<std::string> kEdgeNumbers = split(
    "0 -1 1 00 255 256 65536 1048577 999999999 2147483647 2147483648 -2147483648 4294967296 "
    "999999999999999999 9223372036854775807 -9223372036854775808 99999999999999999999999 0.5 1e308 "
    "-1e308 1E-400 1E999999999 1E-999999999 1E2147483648 NaN Infinity",
    " ");
const std::vector<std::string> kMarks = split(
    "\n|\r|\r\n|\t| |\"|'|\\|,|;|.|-|(|)|[|]|${|}|%|\\u|&#0;|é|🙂|\xFF|\xC3|\xEF\xBB\xBF", "|");

/// In a binary format the offsets lose their meaning once a byte is added or dropped.
bool is_binary(const std::string& bytes) { return std::ranges::count(bytes, '\0') > 8; }

}  // namespace

std::string Mutator::next() {
  std::string input = any_seed();
  const bool binary = is_binary(input);
  const bool markup = input.find("</") != std::string::npos;
  for (size_t changes = 1 + below(size_t{1} << below(binary ? 6 : 4)); changes > 0; --changes) {
    if (binary == (below(16) > 0)) {
      overwrite(input);
    } else if (markup && below(4) > 0) {
      edit_markup(input);
    } else {
      edit(input);
    }
    input.resize(std::min(input.size(), kLongestInput));
  }
  return input;
}

Mutator::Span Mutator::any_span(const std::string& text) {
  const size_t start = below(text.size() + 1);
  return {start, std::min(text.size() - start, 1 + below(size_t{1} << below(7)))};
}

Mutator::Span Mutator::any_run(const std::string& text, int (*belongs)(int)) {
  const auto holds = [&](size_t at) { return belongs(static_cast<uint8_t>(text[at])) != 0; };
  size_t start = below(text.size());
  while (start < text.size() && !holds(start)) ++start;
  size_t end = start;
  while (end < text.size() && holds(end)) ++end;
  while (start > 0 && holds(start - 1)) --start;
  return {start, end - start};
}

void Mutator::overwrite(std::string& bytes) {
  size_t at = below(bytes.size());
  // Much of a binary file is padding.
  while (at + 1 < bytes.size() && bytes[at] == bytes[at + 1]) ++at;
  const bool is_edge = below(2) == 0;
  uint64_t value = is_edge ? kEdgeIntegers[below(kEdgeIntegers.size())] : random_();
  const size_t end = std::min(bytes.size(), at + (is_edge ? size_t{1} << below(4) : 1));
  for (; at < end; ++at, value >>= 8) bytes[at] = static_cast<char>(value);
}

void Mutator::edit(std::string& text) {
  const auto put = [&](Span span, const std::string& part) {
    text.replace(span.start, span.size, part);
  };
  const std::string& other = any_seed();
  const Span span = any_span(text);
  const size_t kind = below(8);
  if (kind == 0) {
    put(span, "");
  } else if (kind == 1) {
    text.resize(span.start);
  } else if (kind == 2) {
    put({span.start}, kMarks[below(kMarks.size())]);
  } else if (kind == 3) {
    const std::string part = text.substr(span.start, span.size);
    std::string repeated;
    for (size_t times = size_t{1} << below(below(4) == 0 ? 13 : 4); times > 0; --times)
      repeated += part;
    put({span.start}, repeated);
  } else if (kind == 4) {
    const Span part = any_span(other);
    put({span.start, below(2) * span.size}, other.substr(part.start, part.size));
  } else if (kind == 5) {
    const Span word = any_run(other, isalnum);
    put(any_run(text, isalnum), other.substr(word.start, word.size));
  } else {
    const Span digits = any_run(text, isdigit);
    put(digits, kEdgeNumbers[below(kEdgeNumbers.size())]);
  }
}

/// Changes the text or an attribute of one element, or a whole element that has no children, so
/// that the XML mostly stays well formed.
void Mutator::edit_markup(std::string& text) {
  const bool in_attribute = below(2) == 0 && std::ranges::count(text, '"') > 8;
  const size_t place = text.find(in_attribute ? "=\"" : "</", below(text.size()));
  if (place == std::string::npos) return;
  const size_t start = in_attribute ? place + 2 : text.rfind('>', place) + 1;
  const size_t end = in_attribute ? std::min(text.find('"', start), text.size()) : place;
  std::string value = text.substr(start, end - start);
  const size_t kind = below(6);
  if (kind == 0 && !in_attribute) {
    const size_t open = std::min(text.rfind('<', start - 1), start);
    const size_t size = std::min(text.find('>', end), text.size() - 1) + 1 - open;
    text.replace(open, size,
                 below(2) == 0 ? "" : text.substr(open, size) + text.substr(open, size));
    return;
  }
  if (kind == 1) value.clear();
  if (kind == 2) value = kEdgeNumbers[below(kEdgeNumbers.size())];
  if (kind == 3) value = value == "Y" ? "N" : "Y";
  if (kind == 0 || kind > 3) edit(value);
  text.replace(start, end - start, value);
}

}  // namespace decant::fuzz
