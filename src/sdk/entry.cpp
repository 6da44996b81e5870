#include "sdk/entry.h"

#include "sdk/registry.h"

namespace decant {

void add_entry_type(EntryType type) { Registry<EntryType>::instance().add(std::move(type)); }

const EntryType* find_entry_type(std::string_view type, Syntax syntax) {
  return Registry<EntryType>::instance().find(type, syntax);
}

std::vector<const EntryType*> entry_types() { return Registry<EntryType>::instance().sorted(); }

}  // namespace decant
