#pragma once

#include "cluster/stage.h"
#include "sdk/partitioning.h"

namespace decant::cluster {

/// The key fields of one input as the step compares them, each with its place in the rows. Throws
/// "unknown_field".
std::vector<std::pair<size_t, Field>> key_fields(const Partitioning& how, TaskStep::Keys keys,
                                                 const Schema& fields);

/// Gives a binary key for each row. Rows that the step takes for equal get equal keys, and unless
/// they are only to be hashed, the keys sort as the step wants the rows.
using KeyMaker = std::function<Column(const Batch&)>;
KeyMaker key_maker(const TaskStep& step, const Partitioning& how, const Schema& fields,
                   const Conventions& conventions);

/// Whether the keys of a step's two inputs can be compared as bytes.
bool keys_agree(const Partitioning& how, const Schema& left, const Schema& right);

}  // namespace decant::cluster
