#pragma once

#include "base/properties.h"
#include "db/address.h"
#include "sqoop/tool.h"

namespace decant::sqoop {

/// The database of --connect, --username and --connection-param-file, with the password of
/// --password or --password-file. Without those it is looked for as `decant copy` does, first in
/// $DECANT_TARGET_PASSWORD for an export and $DECANT_SOURCE_PASSWORD otherwise.
db::Address address_of(const CommandLine& line, const Session& session);

/// A JDBC URL with more connection parameters.
std::string with_parameters(std::string url, const Properties& parameters);

/// That of `-- --schema NAME`, or the empty text. Throws for any extra that would change results.
std::string schema_of(const CommandLine& line);

}  // namespace decant::sqoop
