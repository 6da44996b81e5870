#pragma once

#include "sdk/element_type.h"
#include "server/editing/tag.h"

namespace decant::server {

/// Makes in a tag the changes that lead from `before` to `after`. Those two hold only the tags that
/// decant knows, so all others stay.
void merge(const Node& before, const Node& after, Tag& tag);

/// The same for a step's or an entry's values; `before` is Null for a new one. Throws
/// "not_in_kettle" unless the tag then reads back as `after`.
void merge_options(const ElementType& type, const Node& before, const Node& after, Tag& tag);

}  // namespace decant::server
