#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace decant {

/// Two small letters or digits for each byte.
void print_hex(std::string_view bytes, Bytes& out);
std::string hex_of(std::string_view bytes);

/// Takes either letter case. Nothing unless the text is whole pairs of digits.
std::optional<std::string> bytes_of_hex(std::string_view digits);

/// That many bytes from the system's generator, as digits: a name that nobody has or can guess.
std::string random_hex(size_t bytes);

}  // namespace decant
