#pragma once

#include "server/json.h"
#include "values/batch.h"

namespace decant::server {

Json fields_json(const Schema& fields);

/// Fields and rows for the page. Values are texts without their masks and without secrets, dates
/// are on the clock of `zone`, and long ones are cut short.
Json rows_json(const std::vector<Batch>& batches, const std::string& zone);

}  // namespace decant::server
