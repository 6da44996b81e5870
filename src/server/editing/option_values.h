#pragma once

#include "graph/document.h"
#include "sdk/element_type.h"

// A form's "values" are a step's options as YAML gives them, without the short forms: a map, in the
// order of the declaration, of the options that are set. Each item of a list is such a map too.

namespace decant::server {

/// Undoes the short forms. A key that is not declared is kept, after the others.
Node in_long_form(const Options& declared, const Node& yaml);

/// Of every option of a new struct.
Node default_values(const Options& declared);

Node values_of(const graph::Element& element, const ElementType& type);

/// The YAML that `written` becomes with these values. What is unchanged keeps its spelling.
Node revise_yaml(const Options& declared, const Node& written, const Node& values);

/// The tags that say the same in a Kettle file, leaving out what only YAML can say.
/// Throws for a value that its option does not take.
Node kettle_tags(const ElementType& type, const Node& values);

}  // namespace decant::server
