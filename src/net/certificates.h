#pragma once

#include <string>

namespace decant::net {

/// The PEM file of the authorities to trust: the one that SSL_CERT_FILE names, or else the host's.
/// Empty if there is none. The bundled libraries' own defaults know nothing of the host.
std::string host_certificates();

}  // namespace decant::net
