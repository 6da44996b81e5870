#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "values/field.h"

namespace decant {

/// The fields of a row. Names are found in any letter case, as in Kettle.
class Schema {
 public:
  Schema();
  Schema(const Schema& other);
  Schema(Schema&& other) noexcept;
  Schema& operator=(const Schema& other);
  Schema& operator=(Schema&& other) noexcept;
  ~Schema();
  /// Keeps the names as they are, repeated ones too.
  explicit Schema(std::vector<Field> fields);

  size_t size() const { return fields_.size(); }
  const Field& operator[](size_t index) const { return fields_[index]; }
  const std::vector<Field>& fields() const { return fields_; }
  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }
  std::vector<std::string> names() const;

  /// The first field of that name.
  std::optional<size_t> find(std::string_view name) const;
  /// As `find`, but throws "unknown_field" with the nearest name.
  size_t index(std::string_view name) const;

  /// Appends a field and returns its index. A name that is taken becomes `name_1`, `name_2`...
  size_t add(Field field);
  void replace(size_t index, Field field);

  /// Whether both have as many fields, of the same types in the same order.
  bool has_types_of(const Schema& other) const;

 private:
  void index_names();

  std::vector<Field> fields_;
  std::unordered_map<std::string, size_t> by_name_;
  /// For a repeated name, the last suffix that is known to be taken.
  std::unordered_map<std::string, int> suffixes_;
};

using SchemaPtr = std::shared_ptr<const Schema>;

SchemaPtr share(Schema schema);

}  // namespace decant
