#pragma once

#include "base/secrets.h"
#include "base/wire.h"
#include "db/address.h"

namespace decant::db {

/// With the password.
inline void transfer(Wire& wire, Address& address) {
  KettleTraits& traits = address.kettle;
  wire(address.driver, address.product, address.host, address.port, address.database, address.user,
       address.password, address.options, address.sql_on_connect);
  wire(traits.booleans, traits.timestamps, traits.quote_all_names, traits.lower_case_names,
       traits.upper_case_names, traits.keep_case_of_reserved_words, traits.preferred_schema,
       traits.two_dots_after_schema, traits.number_38_is_big);
  remember_secret(address.password);
}

}  // namespace decant::db
