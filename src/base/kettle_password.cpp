#include "base/kettle_password.h"

#include <algorithm>

#include "base/hex.h"
#include "base/secrets.h"

namespace decant {
namespace {

constexpr std::string_view kPrefix = "Encrypted ";

// Kettle reads the password's bytes as one number and XORs it with this one.
constexpr std::string_view kSeed = "2be98afc86aa7f2e4cb79ce10bef2cfba";

/// Big-endian, in `size` bytes. Empty for what is not hexadecimal.
std::string number_from_hex(std::string_view digits, size_t size) {
  const std::string padded = std::string(2 * size - digits.size(), '0').append(digits);
  return bytes_of_hex(padded).value_or("");
}

void negate(std::string& number) {
  bool carry = true;
  for (size_t i = number.size(); i-- > 0;) {
    number[i] = static_cast<char>(~number[i] + (carry ? 1 : 0));
    carry = carry && number[i] == 0;
  }
}

std::string decrypt(std::string_view digits) {
  // A password whose first byte is not ASCII makes a negative number.
  const bool negative = digits.starts_with('-');
  if (negative) digits.remove_prefix(1);
  if (digits.empty()) return {};
  const size_t size = std::max(digits.size(), kSeed.size()) / 2 + 1;
  std::string bytes = number_from_hex(digits, size);
  if (negative) negate(bytes);
  const std::string seed = number_from_hex(kSeed, size);
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] ^= seed[i];
  return bytes.erase(0, bytes.find_first_not_of(negative ? '\xFF' : '\0'));
}

}  // namespace

std::string reveal_password(std::string_view stored) {
  std::string password =
      stored.starts_with(kPrefix) ? decrypt(stored.substr(kPrefix.size())) : std::string(stored);
  remember_secret(password);
  return password;
}

}  // namespace decant
