#pragma once

#include "files/volume.h"

namespace decant::files {

/// The files of this machine.
const Volume& local_volume();

}  // namespace decant::files
