#pragma once

#include <memory>

#include "cluster/settings.h"
#include "engine/spreader.h"

namespace decant::cluster {

/// Spreads one command's work over a cluster. Spark starts when there first is work for a task, and
/// stops when this is destroyed.
std::unique_ptr<Spreader> make_cluster(Settings settings);

}  // namespace decant::cluster
