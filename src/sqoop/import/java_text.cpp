#include "sqoop/import/java_text.h"

#include "base/text.h"
#include "db/sql_text.h"

namespace decant::sqoop {

void print_timestamp(Timestamp wall, Bytes& out) {
  db::print_date_time(wall, out);
  if (wall.nanos == 0) out.append(".0");
}

void print_time(std::string_view text, Bytes& out) {
  const size_t point = text.find('.');
  if (point != std::string_view::npos &&
      text.find_first_of("+-", point) == std::string_view::npos) {
    const size_t last = text.find_last_not_of('0');
    text = text.substr(0, last == point ? point : last + 1);
  }
  out.append(text);
}

void print_bytes(std::string_view bytes, Bytes& out) {
  constexpr std::string_view kHex = "0123456789abcdef";
  if (bytes.empty()) return;
  char* at = out.room(3 * bytes.size());
  for (const unsigned char byte : bytes) {
    *at++ = kHex[byte >> 4];
    *at++ = kHex[byte & 0xF];
    *at++ = ' ';
  }
  out.advance(3 * bytes.size() - 1);
}

void print_scientific(std::string_view digits, Bytes& out) {
  constexpr size_t kMostPlainZeros = 5;
  const size_t sign = digits.starts_with('-') ? 1 : 0;
  if (!digits.substr(sign).starts_with("0.")) return out.append(digits);
  const std::string_view fraction = digits.substr(sign + 2);
  const size_t zeros = std::min(fraction.find_first_not_of('0'), fraction.size() - 1);
  if (zeros <= kMostPlainZeros) return out.append(digits);
  const std::string_view rest = fraction.substr(zeros + 1);
  out.append(message("{}{}{}{}E-{}", digits.substr(0, sign), fraction[zeros],
                     rest.empty() ? "" : ".", rest, zeros + 1));
}

}  // namespace decant::sqoop
