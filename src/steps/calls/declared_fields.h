#pragma once

#include "options/field_options.h"
#include "values/schema.h"

namespace decant {

/// A field that a step says another file gives or needs.
struct DeclaredField {
  std::string name;
  TypeOrNone type = TypeOrNone::String;
  int length = -1;
  int precision = -1;
};

void declare_field(DeclaredField& field, Options& options);
SchemaPtr schema_of(const std::vector<DeclaredField>& fields, const Conventions& conventions);

}  // namespace decant
