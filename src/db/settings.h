#pragma once

#include "db/url.h"

namespace decant::db {

/// Puts a connection's settings, JDBC's among them, into `address.options` in its driver's terms.
/// Drops those that only tune JDBC, and throws "unsupported_option" for any other that decant
/// cannot honour. TLS is never weaker than they ask.
void translate_settings(WrittenAddress& written);

/// The value of one of `address.options`, or the empty text.
std::string option(const Address& address, const std::string& name);

}  // namespace decant::db
