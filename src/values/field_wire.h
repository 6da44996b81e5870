#pragma once

#include "base/wire.h"
#include "values/field.h"

namespace decant {

/// All but `lazy`, which only the run's conventions can make again.
inline void transfer(Wire& wire, Field& field) {
  Format& format = field.format;
  Ordering& order = field.ordering;
  wire(field.name, field.type, field.native_type, field.origin);
  wire(format.mask, format.length, format.precision, format.decimal, format.grouping,
       format.currency, format.trim, format.pad, format.lenient_date, format.lenient_number,
       format.charset, format.locale, format.zone);
  wire(order.descending, order.ignore_case, order.collate, order.collator_strength,
       order.collator_locale);
}

}  // namespace decant
