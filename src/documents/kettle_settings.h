#pragma once

#include "documents/document.h"
#include "graph/project.h"

namespace decant {

/// What Kettle would start with here: Java's system properties, `-D` in PENTAHO_DI_JAVA_OPTIONS,
/// kettle.properties and simple-jndi.
graph::Project read_kettle_settings();

/// Sets `user.timezone` and its like to what the project says.
void publish_conventions(graph::Project& project);

/// The folder of the file repository that repositories.xml gives this name.
std::string find_repository(const graph::Project& project, std::string_view name);
std::vector<std::string> repository_names(const graph::Project& project);

/// The root of the file repository that a document lies in: the project's, or else what is left of
/// its path without the folder that it says it is in. Empty when neither is known.
std::string repository_of(const graph::Document& document, const graph::Project& project);

/// Loads a file to run it, with the connections of shared.xml and of its repository.
AnyDocument open_document(const std::string& path, const graph::Project& project);
/// The same for a document that has been read.
AnyDocument with_shared_connections(AnyDocument loaded, const graph::Project& project);

}  // namespace decant
