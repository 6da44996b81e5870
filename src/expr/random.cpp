#include "expr/random.h"

#include <openssl/rand.h>

#include <array>

#include "base/diagnostic.h"

namespace decant::expr {

uint64_t random_bits() {
  thread_local std::array<uint64_t, 512> drawn;
  thread_local size_t left = 0;
  if (left == 0) {
    if (RAND_bytes(reinterpret_cast<unsigned char*>(drawn.data()), sizeof(drawn)) != 1) {
      throw Error("no_randomness", "the system gives no random numbers");
    }
    left = drawn.size();
  }
  return drawn[--left];
}

double random_fraction() { return static_cast<double>(random_bits() >> 11) * 0x1p-53; }

std::string random_uuid() {
  const uint64_t with_version = (random_bits() & ~uint64_t{0xF000}) | 0x4000;
  const uint64_t with_variant = (random_bits() >> 2) | (uint64_t{1} << 63);
  std::string text = message("{:016x}{:016x}", with_version, with_variant);
  for (const size_t place : {8, 13, 18, 23}) text.insert(place, 1, '-');
  return text;
}

}  // namespace decant::expr
