#pragma once

#include "db/database.h"

namespace decant::db {

namespace postgres {
std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options);
}

namespace mysql {
std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options);
}

namespace sqlite {
std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options);
}

namespace hive {
std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options);
}

namespace odbc {
std::unique_ptr<Database> connect(const Address& address, const SessionOptions& options);
}

}  // namespace decant::db
