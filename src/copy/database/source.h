#pragma once

#include "copy/endpoint.h"

namespace decant::copy {

/// As `database_source`, but a SQLite file that is yet to be made counts as one without tables.
std::unique_ptr<Source> source_of_target(const db::Address& address,
                                         const EndpointSettings& settings);

}  // namespace decant::copy
