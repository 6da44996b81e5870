#pragma once

#include "documents/document.h"
#include "sdk/element_type.h"

// Finding the transformation or job that a step or a job entry names.

namespace decant {

/// The kind of file that is called, and the tags in which Kettle keeps its place in a repository.
struct Callee {
  bool is_job;
  std::string_view name_tag;
  std::string_view folder_tag;

  std::string_view noun() const { return is_job ? "job" : "transformation"; }
};

/// Declares the option `file`. The callee must outlive the options.
void declare_callee(Text& file, const Callee& callee, Options& options);

/// Looks for the file at its path. Kettle's behaviour also looks beside the caller for a relative
/// one; for others in the repository, then under each folder above the caller; and lastly for the
/// name in another letter case.
Call locate(const Text& file, const Callee& callee, const Scope& scope);

/// Throws unless the file is there and of the callee's kind.
AnyDocument open_callee(const Text& file, const Callee& callee, const Scope& scope);

}  // namespace decant
