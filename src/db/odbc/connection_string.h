#pragma once

#include <string>
#include <vector>

#include "db/address.h"

namespace decant::db::odbc {

/// The string for SQLDriverConnect, with every value escaped. For Oracle and SQL Server it picks
/// among the names of the installed drivers, or throws an error that names the one to install.
std::string connection_string(const Address& address, std::vector<std::string> drivers);

}  // namespace decant::db::odbc
