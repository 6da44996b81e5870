#pragma once

#include "copy/endpoint.h"

namespace decant::copy {

std::unique_ptr<Source> hbase_source(const db::Address& address, const EndpointSettings& settings);
std::unique_ptr<Target> hbase_target(const db::Address& address, const EndpointSettings& settings);

}  // namespace decant::copy
