#pragma once

#include "graph/project.h"

namespace decant {

/// The nearest decant.yaml in or above a folder; empty when there is none.
std::string find_project_file(const std::string& folder);

/// Adds what a decant.yaml says to the project.
void read_project_file(const std::string& path, graph::Project& project);

/// The project around a file or folder: the machine's settings, Kettle's, and then the decant.yaml
/// nearest to it or, failing that, to the working folder.
graph::Project load_project(const std::string& path);

}  // namespace decant
