#include "query/duckdb_api.h"

#include <dlfcn.h>

#include "base/diagnostic.h"

namespace decant::query {
namespace {

template <typename Function>
void find(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (function == nullptr) throw Error("missing_library", "libduckdb.so has no {}", name);
}

DuckDbApi load() {
  void* library = dlopen("libduckdb.so", RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) throw Error("missing_library", "cannot load DuckDB: {}", dlerror());
  DuckDbApi api{};
#define DECANT_FIND(name) find(library, "duckdb_" #name, api.name);
  DECANT_DUCKDB_FUNCTIONS(DECANT_FIND)
#undef DECANT_FIND
  return api;
}

}  // namespace

const DuckDbApi& duckdb() {
  static const DuckDbApi api = load();
  return api;
}

}  // namespace decant::query
