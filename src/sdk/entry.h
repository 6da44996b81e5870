#pragma once

#include <functional>

#include "sdk/element_type.h"
#include "sdk/result.h"
#include "sdk/step_context.h"

namespace decant {

namespace db {
class Database;
}
namespace graph {
struct Job;
struct Transformation;
}  // namespace graph

/// What an entry hands to a transformation or job that it runs.
struct Child {
  Variables variables;
  /// Values for the parameters that the child declares.
  Variables::Map parameters;
  std::vector<std::string> arguments;
  Result previous;
  Log log;
};

/// What a job entry may ask while it runs.
class EntryContext : public Scope {
 public:
  /// VariableScope::Parent is the job that holds this entry.
  virtual void set_variable(const std::string& name, const std::string& value,
                            VariableScope scope) = 0;
  virtual const std::vector<std::string>& arguments() const = 0;
  /// The values that the job's parameters were given, without defaults.
  virtual const Variables::Map& parameters() const = 0;

  /// These do not throw; a failure is logged and shows in the result.
  virtual Result run(const graph::Transformation& transformation, const Child& child) = 0;
  /// Leaves the job's variables at its end in `child.variables`.
  virtual Result run(const graph::Job& job, Child& child) = 0;
  virtual std::unique_ptr<db::Database> connect(const Text& connection) = 0;

  /// No further entry of this job starts, and those running beside this one are stopped.
  virtual void stop_job() = 0;
  /// The job starts again when it has ended.
  virtual void repeat_job() = 0;
};

/// A kind of job entry.
struct EntryType : ElementType {
  /// Sees the errors of the entry before it. For any other they are forgotten.
  bool keeps_errors = false;
  /// Gets the result so far, and changes it into its own. An Error that it throws is its failure.
  std::function<void(const void*, EntryContext&, Result&)> run;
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
