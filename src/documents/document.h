#pragma once

#include <string>
#include <variant>

#include "graph/job.h"
#include "graph/transformation.h"

namespace decant {

using AnyDocument = std::variant<graph::Transformation, graph::Job>;

/// Reads a Kettle or YAML file. Throws when it is unreadable or is neither a transformation nor a
/// job. Whether decant can run its steps is not looked at here.
AnyDocument load_document(const std::string& path);

/// The text of a file that holds the document.
std::string document_text(const AnyDocument& document, Syntax syntax);

/// YAML for a name that ends in .yaml or .yml, and Kettle's XML for any other.
Syntax syntax_of(const std::string& path);

const graph::Document& common_part(const AnyDocument& document);

/// A file's name without its folder and extension.
std::string file_stem(const std::string& path);

}  // namespace decant
