#pragma once

#include <quickjs/quickjs.h>

#include <array>

namespace decant::script {

/// The memory of one QuickJS runtime, which must not outlive it. A script makes and drops the same
/// few small blocks for each row, so those are kept for the next instead of going back to malloc.
class Heap {
 public:
  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  /// Null without the memory.
  JSRuntime* new_runtime();

 private:
  struct Block;
  struct Shelf {
    Block* first = nullptr;
    size_t count = 0;
  };

  static void* allocate(JSMallocState* state, size_t size);
  static void release(JSMallocState* state, void* memory);
  static void* resize(JSMallocState* state, void* memory, size_t size);
  static size_t size_of(const void* memory);

  /// Free blocks by their size, in steps of 16 bytes.
  std::array<Shelf, 33> shelves_;
};

}  // namespace decant::script
