#pragma once

#include "base/bytes.h"
#include "values/value.h"

// Values as Java's classes print them.

namespace decant::sqoop {

/// "2015-10-22 01:02:03.0"
void print_timestamp(Timestamp wall, Bytes& out);
/// A database's time of day, without the zeros that end its fraction.
void print_time(std::string_view text, Bytes& out);
/// "de ad 00"
void print_bytes(std::string_view bytes, Bytes& out);
/// `BigDecimal.toString`, which has an exponent for what is below a millionth.
void print_scientific(std::string_view digits, Bytes& out);

}  // namespace decant::sqoop
