#pragma once

#include <stop_token>
#include <string>

#include "base/log.h"
#include "base/variables.h"
#include "values/field.h"

namespace decant {

namespace db {
struct Address;
}
namespace graph {
struct Document;
struct Project;
}  // namespace graph

/// Why a document runs.
enum class Purpose {
  Run,
  Preview,  ///< To show rows. Steps with side effects are left out, and databases refuse writes.
  Trial,    ///< To compare what it would write with what its targets hold.
};

/// What a step or a job entry may know of its surroundings. Nothing here has an effect outside.
class Scope {
 public:
  virtual ~Scope() = default;

  /// Of the step or entry.
  virtual const std::string& name() const = 0;
  virtual const Variables& variables() const = 0;
  virtual const Conventions& conventions() const = 0;
  /// The transformation or job that it belongs to.
  virtual const graph::Document& document() const = 0;
  virtual const graph::Project& project() const = 0;
  virtual const Log& log() const = 0;
  virtual std::stop_token stop() const = 0;
  virtual Purpose purpose() const = 0;

  std::string resolve(const Text& text) const { return variables().resolve(text); }
  /// A whole number, or `otherwise` when the text is empty. Throws for anything else, naming
  /// `what`.
  int64_t resolve_integer(const Text& text, int64_t otherwise, std::string_view what) const;
  /// A path from an option, as this machine spells it. In YAML, a relative one starts from the
  /// file's folder; with Kettle's behaviour, from the working folder.
  std::string path(const Text& text) const;
  /// The same for a path whose variables are resolved, or which comes from a row.
  std::string local_path(std::string_view resolved) const;
  /// Where a named connection leads: by the project, the file, shared.xml or JNDI. A name that is
  /// itself a URL leads there.
  db::Address address(const Text& connection) const;
};

/// The conventions of a document in a project, with Kettle's compatibility variables applied.
Conventions conventions_of(const graph::Document& document, const graph::Project& project,
                           const Variables& variables);

}  // namespace decant
