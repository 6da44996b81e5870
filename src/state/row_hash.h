#pragma once

#include <vector>

#include "values/batch.h"

// These hashes are stored, so they must never change.

namespace decant::state {

uint64_t hash_bytes(std::string_view bytes);

/// One for each row, of the values in some columns.
std::vector<uint64_t> hash_rows(const Batch& batch, std::span<const size_t> columns);

}  // namespace decant::state
