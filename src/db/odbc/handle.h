#pragma once

#include <sql.h>
#include <sqlext.h>

#include <stop_token>
#include <string>

#include "base/cancellation.h"
#include "base/diagnostic.h"

namespace decant::db::odbc {

/// An environment, a connection or a statement.
class Handle {
 public:
  Handle(SQLSMALLINT type, SQLHANDLE parent);
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle();

  SQLHANDLE get() const { return handle_; }
  /// What the driver said about the last call.
  Error error() const;

 private:
  SQLSMALLINT type_;
  SQLHANDLE handle_ = nullptr;
};

/// A statement handle whose calls end at a stop.
class Cursor : public Handle {
 public:
  Cursor(const Handle& connection, std::stop_token stop);

  /// Throws for a call that failed. Returns false for "no data".
  bool check(SQLRETURN status) const;
  void set(SQLINTEGER attribute, SQLULEN value) const;
  void set(SQLINTEGER attribute, void* pointer) const;
  void prepare(std::string_view sql) const;
  void execute(std::string_view sql) const;
  size_t columns() const;
  /// Drops all results, and returns the number of rows changed.
  int64_t finish() const;
  void throw_if_stopped() const { decant::throw_if_stopped(stop_); }

 private:
  std::stop_token stop_;
  OnStop on_stop_;
};

/// The driver manager's wide characters are UTF-16.
inline SQLWCHAR* wide(std::u16string& text) { return reinterpret_cast<SQLWCHAR*>(text.data()); }

/// ODBC passes small numbers in place of pointers.
inline SQLPOINTER as_pointer(SQLULEN value) {
  return reinterpret_cast<SQLPOINTER>(value);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace decant::db::odbc
