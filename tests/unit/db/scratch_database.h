#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "db/database.h"

namespace decant::db {

using Lines = std::vector<std::string>;

inline const Conventions kExact{.kettle = false, .empty_is_null = false};
inline const Conventions kKettle{};

/// An empty database on a test server, or in a temporary file, that goes when the test ends.
class ScratchDatabase {
 public:
  /// ODBC reaches PostgreSQL.
  explicit ScratchDatabase(Driver driver);
  ScratchDatabase(const ScratchDatabase&) = delete;
  ~ScratchDatabase();

  std::unique_ptr<Database> open(const Conventions& conventions = kExact,
                                 std::stop_token stop = {}) const;

  Address address;

 private:
  std::string name_;
  std::unique_ptr<Database> server_;
};

/// A line for each row, with "|" between cells. Times are in UTC, bytes in hex.
Lines lines_of(Reader& reader);
Lines rows(Database& database, std::string_view sql);
/// Such as "Number(12,2)" for each field of a query, with spaces between.
std::string types(Database& database, std::string_view sql);

/// Fields named a, b, c... Cells are written as `lines_of` writes them.
Batch batch_of(const std::vector<Type>& types, const Lines& lines);
/// Into the columns that have the names of the fields.
Loaded load(Database& database, const std::string& table, const Batch& batch,
            LoadOptions options = {});
void copy_rows(Database& from, std::string_view sql, Database& to, const std::string& table);

/// The code, message, notes and help of what the call throws.
std::string failure(const std::function<void()>& call);

#define EXPECT_FAILS(call, words) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, failure([&] { call; }))

}  // namespace decant::db
