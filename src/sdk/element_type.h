#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "options/options.h"

namespace decant {

namespace graph {
struct Element;
}
class Scope;
struct Diagnostic;

/// An options struct whose type only its own file knows.
using AnyOptions = std::shared_ptr<void>;

/// A transformation or job that a step or entry will run, for `decant check` to follow.
struct Call {
  /// Of the file if it was found, and otherwise as it is named.
  std::string path;
  bool found = false;
};

/// What step types and job entry types have in common.
struct ElementType {
  std::string_view name;  ///< In YAML: "sort".
  /// Kettle's identifiers, with "|" between them. The first is written.
  std::string_view kettle;
  std::string_view family;  ///< The reference page that lists it, such as "Rows".
  std::string_view summary;
  /// A step in YAML, for the reference.
  std::string_view example;
  /// Changes something outside the run, so a preview leaves it out.
  bool side_effects = false;

  std::function<AnyOptions()> make_options;
  std::function<void(void*, Options&)> declare_options;
  /// Throws for what decant cannot run, without touching a server, and returns what it calls.
  std::function<std::vector<Call>(const void*, const Scope&)> check;

  /// The declaration, bound to the members of one struct.
  Options options_of(const AnyOptions& options) const;
  /// Reads an element's settings. Problems are appended with the element's file and name.
  AnyOptions read(const graph::Element& element, std::vector<Diagnostic>& problems) const;
  /// Throws the first problem instead.
  AnyOptions read_or_throw(const graph::Element& element) const;
  bool is_called(std::string_view type, Syntax syntax) const;

  template <typename Struct>
  void set_options(void (*declare)(Struct&, Options&)) {
    make_options = [] { return std::make_shared<Struct>(); };
    declare_options = [declare](void* values, Options& options) {
      declare(*static_cast<Struct*>(values), options);
    };
  }
};

/// For a type that has no options.
struct NoOptions {};
inline void declare_no_options(NoOptions& /*values*/, Options& /*options*/) {}

}  // namespace decant
