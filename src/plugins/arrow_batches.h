#pragma once

#include <decant/plugin.h>

#include "values/batch.h"

// Batches across the Arrow C Data Interface.

namespace decant::plugins {

/// Releases an Arrow struct that is still ours.
template <typename Struct>
struct Owned : Struct {
  Owned() : Struct{} {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (this->release != nullptr) this->release(this);
  }
};

/// Each field carries its Kettle type in the metadata "decant.type".
void export_schema(const Schema& schema, ArrowSchema& into);
/// Shares the batch's memory.
void export_batch(const Batch& batch, ArrowArray& into);
/// Copies and releases the array. Throws "bad_plugin" unless it holds these fields.
Batch import_batch(ArrowArray& array, const SchemaPtr& fields);

}  // namespace decant::plugins
