#include "steps/calls/declared_fields.h"

#include "values/conversion.h"

namespace decant {

void declare_field(DeclaredField& field, Options& options) {
  options.text(field.name, "name").required().help("The field.");
  options
      .choice(field.type, "type", kTypeOrNoneChoices)

      .forgiving()
      .help("Its type.");
  options.number(field.length, "length").help("Its length.");
  options
      .number(field.precision, "precision")

      .help("Its digits after the point.");
}

SchemaPtr schema_of(const std::vector<DeclaredField>& fields, const Conventions& conventions) {
  Schema schema;
  for (const DeclaredField& declared : fields) {
    if (declared.name.empty()) continue;
    Field field = make_field(declared.name, type_or(declared.type, Type::String), conventions);
    field.format.length = declared.length;
    field.format.precision = declared.precision;
    schema.add(std::move(field));
  }
  return share(std::move(schema));
}

}  // namespace decant
