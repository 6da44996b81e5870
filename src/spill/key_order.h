#pragma once

#include <stop_token>

#include "spill/gatherer.h"

namespace decant {

/// The memory that `order_by_keys` takes for each row while it works.
constexpr size_t kOrderingBytesPerRow = 32;

/// Eight bytes of a key from `offset`, as a number that orders as they do. Zeros follow its end.
uint64_t key_word(std::string_view key, size_t offset = 0);

/// The rows of these Binary columns in the order of their bytes; equal ones keep their order.
/// No key may be a prefix of another.
std::vector<RowAddress> order_by_keys(std::span<const Column> keys, const std::stop_token& stop);

}  // namespace decant
