#include "script/heap.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace decant::script {
namespace {

constexpr size_t kStep = 16;
constexpr size_t kMostOnShelf = 256;

size_t rounded_up(size_t size) { return (size + kStep - 1) / kStep * kStep; }

bool fits(const JSMallocState& state, size_t more) {
  return more <= state.malloc_limit - std::min(state.malloc_size, state.malloc_limit);
}

}  // namespace

/// What stands before the memory that QuickJS is given.
struct Heap::Block {
  static Block* before(const void* memory) {
    return static_cast<Block*>(const_cast<void*>(memory)) - 1;
  }

  size_t size;
  /// While it is on a shelf.
  Block* next;
};

Heap::~Heap() {
  for (Shelf& shelf : shelves_) {
    while (shelf.first != nullptr) std::free(std::exchange(shelf.first, shelf.first->next));
  }
}

JSRuntime* Heap::new_runtime() {
  static constexpr JSMallocFunctions kFunctions{allocate, release, resize, size_of};
  return JS_NewRuntime2(&kFunctions, this);
}

void* Heap::allocate(JSMallocState* state, size_t size) {
  if (!fits(*state, size)) return nullptr;
  size = rounded_up(size);
  auto& shelves = static_cast<Heap*>(state->opaque)->shelves_;
  Block* block = nullptr;
  if (size / kStep < shelves.size() && shelves[size / kStep].first != nullptr) {
    Shelf& shelf = shelves[size / kStep];
    block = std::exchange(shelf.first, shelf.first->next);
    --shelf.count;
  } else {
    block = static_cast<Block*>(std::malloc(sizeof(Block) + size));
    if (block == nullptr) return nullptr;
    block->size = size;
  }
  ++state->malloc_count;
  state->malloc_size += sizeof(Block) + size;
  return block + 1;
}

void Heap::release(JSMallocState* state, void* memory) {
  if (memory == nullptr) return;
  Block* block = Block::before(memory);
  --state->malloc_count;
  state->malloc_size -= sizeof(Block) + block->size;
  auto& shelves = static_cast<Heap*>(state->opaque)->shelves_;
  const size_t index = block->size / kStep;
  if (index >= shelves.size() || shelves[index].count == kMostOnShelf) return std::free(block);
  block->next = std::exchange(shelves[index].first, block);
  ++shelves[index].count;
}

void* Heap::resize(JSMallocState* state, void* memory, size_t size) {
  if (size == 0) {
    release(state, memory);
    return nullptr;
  }
  const size_t had = size_of(memory);
  if (had / kStep < std::tuple_size_v<decltype(shelves_)>) {
    if (size <= had) return memory;
    void* larger = allocate(state, size);
    if (larger == nullptr || memory == nullptr) return larger;
    std::memcpy(larger, memory, had);
    release(state, memory);
    return larger;
  }
  if (size > had && !fits(*state, size - had)) return nullptr;
  size = rounded_up(size);
  auto* block = static_cast<Block*>(std::realloc(Block::before(memory), sizeof(Block) + size));
  if (block == nullptr) return nullptr;
  block->size = size;
  state->malloc_size += size - had;
  return block + 1;
}

size_t Heap::size_of(const void* memory) {
  return memory == nullptr ? 0 : Block::before(memory)->size;
}

}  // namespace decant::script
