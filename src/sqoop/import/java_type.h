#pragma once

#include "copy/database/sql_type.h"

namespace decant::sqoop {

/// The classes in which Sqoop holds values.
enum class JavaType {
  String,
  Integer,
  Long,
  Float,
  Double,
  BigDecimal,
  Boolean,
  Date,
  Time,
  Timestamp,
  Bytes,
};

/// The class that holds every value of a column. A type that Sqoop lacks is a String.
JavaType java_type_of(const copy::SqlType& type, Type held_as);
/// Takes a class's name with or without its package.
std::optional<JavaType> java_type_named(std::string_view name);
/// The type of the columns that hold it.
Type column_type_of(JavaType type);
/// The constant of java.sql.Types that a driver would report.
int jdbc_number_of(JavaType java, const copy::SqlType& type);

}  // namespace decant::sqoop
