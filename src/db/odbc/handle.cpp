#include "db/odbc/handle.h"

#include <algorithm>

#include "base/secrets.h"
#include "values/unicode.h"

namespace decant::db::odbc {
namespace {

constexpr SQLSMALLINT kMostRecords = 50;

std::string_view code_of(std::string_view state, SQLINTEGER native) {
  const std::string_view kind = state.substr(0, 2);
  if (kind == "08" || kind == "28" || kind == "IM" || state.starts_with("57P")) return "connection";
  if (state == "42S02" || state == "42P01") return "unknown_table";
  if (state == "42S22" || state == "42703") return "unknown_column";
  // Oracle gives the general state to a value that is missing, too large or not a number, to a
  // broken constraint and to a trigger's refusal. So does SQL Server to a RAISERROR or a cut text.
  constexpr SQLINTEGER kRefusals[] = {1400, 1438, 1722, 2290, 2291, 2628, 12899, 14400, 50000};
  const bool by_number = (state == "HY000" || state == "42000") &&
                         (std::ranges::count(kRefusals, native) > 0 || native / 1000 == 20);
  const bool by_state = kind == "22" || kind == "23" || kind == "44" || kind == "P0";
  return by_state || by_number ? "row_refused" : "sql";
}

}  // namespace

Handle::Handle(SQLSMALLINT type, SQLHANDLE parent) : type_(type) {
  if (!SQL_SUCCEEDED(SQLAllocHandle(type, parent, &handle_))) {
    throw Error("connection", "the ODBC driver gave no handle; its connection may be lost");
  }
}

Handle::~Handle() {
  if (type_ == SQL_HANDLE_DBC) {
    SQLEndTran(type_, handle_, SQL_ROLLBACK);
    SQLDisconnect(handle_);
  }
  SQLFreeHandle(type_, handle_);
}

Error Handle::error() const {
  std::string words = "the ODBC driver failed without saying why";
  std::string_view code = "sql";
  for (SQLSMALLINT record = 1; record <= kMostRecords; ++record) {
    std::u16string state(6, 0);
    std::u16string text(2048, 0);
    SQLINTEGER native = 0;
    SQLSMALLINT length = 0;
    if (!SQL_SUCCEEDED(SQLGetDiagRecW(type_, handle_, record, wide(state), &native, wide(text),
                                      static_cast<SQLSMALLINT>(text.size()), &length))) {
      break;
    }
    words = replace_all(trim(to_utf8(text.c_str())), "\n", " ");
    code = code_of(to_utf8(state.c_str()), native);
    // Warnings may come first.
    if (!state.starts_with(u"01") && !state.starts_with(u"00")) break;
  }
  return Error(code, "{}", without_secrets(words));
}

Cursor::Cursor(const Handle& connection, std::stop_token stop)
    : Handle(SQL_HANDLE_STMT, connection.get()),
      stop_(std::move(stop)),
      on_stop_(stop_, [this] { SQLCancel(get()); }) {}

bool Cursor::check(SQLRETURN status) const {
  if (SQL_SUCCEEDED(status)) return true;
  // A cancelled query may also seem to have no more rows.
  throw_if_stopped();
  if (status == SQL_NO_DATA) return false;
  throw error();
}

void Cursor::set(SQLINTEGER attribute, SQLULEN value) const { set(attribute, as_pointer(value)); }

void Cursor::set(SQLINTEGER attribute, void* pointer) const {
  check(SQLSetStmtAttrW(get(), attribute, pointer, 0));
}

void Cursor::prepare(std::string_view sql) const {
  throw_if_stopped();
  std::u16string text = to_utf16(sql);
  check(SQLPrepareW(get(), wide(text), static_cast<SQLINTEGER>(text.size())));
}

void Cursor::execute(std::string_view sql) const {
  throw_if_stopped();
  std::u16string text = to_utf16(sql);
  check(SQLExecDirectW(get(), wide(text), static_cast<SQLINTEGER>(text.size())));
}

size_t Cursor::columns() const {
  SQLSMALLINT count = 0;
  check(SQLNumResultCols(get(), &count));
  return count;
}

int64_t Cursor::finish() const {
  int64_t changed = 0;
  do {
    SQLLEN count = 0;
    if (columns() == 0 && SQL_SUCCEEDED(SQLRowCount(get(), &count)))
      changed += std::max<SQLLEN>(count, 0);
  } while (check(SQLMoreResults(get())));
  return changed;
}

}  // namespace decant::db::odbc
