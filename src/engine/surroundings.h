#pragma once

#include "graph/document.h"
#include "graph/project.h"
#include "sdk/scope.h"

namespace decant {

/// All that a Scope tells.
struct Surroundings {
  const graph::Project* project;
  const graph::Document* document;
  std::string name;
  Variables variables;
  Conventions conventions;
  Log log;
  std::stop_token stop;
  Purpose purpose = Purpose::Run;

  /// The same for one of the document's steps or entries.
  Surroundings of(const graph::Element& element) const {
    Surroundings inner = *this;
    inner.name = element.name;
    inner.log = log.about(element.name);
    return inner;
  }
};

/// Implements the Scope part of a context.
template <typename Context = Scope>
class Surrounded : public Context {
 public:
  explicit Surrounded(Surroundings surroundings) : surroundings_(std::move(surroundings)) {}

  const std::string& name() const override { return surroundings_.name; }
  const Variables& variables() const override { return surroundings_.variables; }
  const Conventions& conventions() const override { return surroundings_.conventions; }
  const graph::Document& document() const override { return *surroundings_.document; }
  const graph::Project& project() const override { return *surroundings_.project; }
  const Log& log() const override { return surroundings_.log; }
  std::stop_token stop() const override { return surroundings_.stop; }
  Purpose purpose() const override { return surroundings_.purpose; }

 protected:
  Surroundings surroundings_;
};

enum class DocumentKind { Transformation, Job };

/// The surroundings at the start of a run: the inherited variables, then the document's Internal.*
/// ones, then its parameters, each with its value from `parameters` or else its default.
Surroundings enter(const graph::Document& document, DocumentKind kind,
                   const graph::Project& project, Variables inherited,
                   const Variables::Map& parameters);

/// Sets the Internal.Step.* variables.
void enter_step_copy(Surroundings& step, int copy, int copies);

}  // namespace decant
