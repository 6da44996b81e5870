#pragma once

#include "values/batch.h"

namespace decant {

/// A value without any mask: ISO 8601 for an instant, base64 for bytes, and empty for a NULL.
std::string plain_text(const Column& column, size_t row);

/// A field's values, or the text that was read where a lazy field does not convert. Looking at rows
/// must not fail a run that would never have converted them.
Column column_to_show(const Batch& batch, size_t index);

}  // namespace decant
