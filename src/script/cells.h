#pragma once

#include "script/engine.h"
#include "values/batch.h"

// A cell is a field's value in the plain form in which it crosses into JavaScript and back.
// runtime/cells.js turns cells into what scripts see.
//
// | Type              | Cell                                              |
// |-------------------|---------------------------------------------------|
// | String, BigNumber | A string                                          |
// | Integer           | A number, or a BigInt if no number holds it       |
// | Number, Date      | A number; of a Date, the milliseconds since 1970  |
// | Timestamp         | [milliseconds, the nanoseconds within its second] |
// | Boolean           | A boolean                                         |
// | Binary            | An ArrayBuffer                                    |

namespace decant::script {

/// `null` for a NULL.
Js cell_of(Engine& engine, const Column& column, size_t row);
void append_cell(Engine& engine, const Js& cell, ColumnBuilder& column);
/// Whether a script's value is a cell of this type as it stands, so that no call is needed.
bool is_cell(const Js& value, Type type, bool kettle);

/// A list of {name, type, length, precision, mask...}. Fields that convert alike have one `key`.
Js fields_of(Engine& engine, const Schema& schema);
Field field_of(Engine& engine, const Js& described);
/// {fields, rows}, where a row is a list of cells.
Js table_of(Engine& engine, const Batch& batch);

}  // namespace decant::script
