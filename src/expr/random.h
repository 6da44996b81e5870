#pragma once

#include <cstdint>
#include <string>

// Values that nobody can predict. Any thread may ask for them.

namespace decant::expr {

uint64_t random_bits();
/// From 0 up to, but without, 1.
double random_fraction();
/// Of version 4.
std::string random_uuid();

}  // namespace decant::expr
