#pragma once

#include <functional>

#include "sdk/element_type.h"
#include "sdk/result.h"
#include "sdk/scope.h"

namespace decant {

/// What a job entry may ask while it runs.
class EntryContext : public Scope {};

/// A transformation or job that an entry will run, for `decant check` to follow.
struct Call {
  /// Of the file, as this machine spells it. It may still hold a variable that only a run sets.
  std::string path;
};

/// A kind of job entry.
struct EntryType : ElementType {
  /// Gets the result so far, and changes it into its own. An Error that it throws is its failure.
  std::function<void(const void*, EntryContext&, Result&)> run;
  /// Throws for what decant cannot run, without touching a server, and returns what it calls.
  std::function<std::vector<Call>(const void*, const Scope&)> check;
};

/// Describes an entry type whose options are a Struct.
template <typename Struct>
struct EntrySpec : EntryType {
  void implement(void (*declare)(Struct&, Options&),
                 void (*function)(const Struct&, EntryContext&, Result&)) {
    set_options(declare);
    run = [function](const void* options, EntryContext& context, Result& result) {
      function(*static_cast<const Struct*>(options), context, result);
    };
  }
  void checked_by(std::vector<Call> (*function)(const Struct&, const Scope&)) {
    check = [function](const void* options, const Scope& scope) {
      return function(*static_cast<const Struct*>(options), scope);
    };
  }
};

void add_entry_type(EntryType type);
/// Null when there is none.
const EntryType* find_entry_type(std::string_view type, Syntax syntax);
/// Sorted by name.
std::vector<const EntryType*> entry_types();

/// At the end of an entry's file: `const bool registered = register_entry(describe);`
template <typename Struct>
bool register_entry(void (*describe)(EntrySpec<Struct>&)) {
  EntrySpec<Struct> spec;
  describe(spec);
  add_entry_type(std::move(spec));
  return true;
}

}  // namespace decant
