#include "plugins/host.h"

#include "base/cancellation.h"

namespace decant::plugins {
namespace {

template <typename Function>
Function& allowed(Function& function, std::string_view name) {
  if (!function) throw Error("bad_plugin", "the plug-in called {} where it may not", name);
  return function;
}

}  // namespace

Host::Host(const Values& values, const Scope& scope)
    : DecantHost{}, values_(values), scope_(scope) {
  option = [](DecantHost* host, const char* path) {
    return of(host).lend([&] { return of(host).values_.text(path, of(host).scope_); });
  };
  item_count = [](DecantHost* host, const char* path) { return of(host).values_.item_count(path); };
  variable = [](DecantHost* host, const char* name) {
    return of(host).lend([&] { return of(host).scope_.variables().get(name); });
  };
  log = [](DecantHost* host, const char* text) {
    of(host).attempt([&] { of(host).scope_.log().basic(text); });
  };
  fail = [](DecantHost* host, const char* text) {
    return of(host).attempt([&] { throw Error("plugin_failed", "{}", text); });
  };
  check_stop = [](DecantHost* host) {
    return of(host).attempt([&] { throw_if_stopped(of(host).scope_.stop()); });
  };
  add_field = [](DecantHost* host, const char* name, const char* type) {
    return of(host).attempt([&] { allowed(of(host).on_field, "add_field")(name, type); });
  };
  emit = [](DecantHost* host, ArrowArray* batch) {
    const int status = of(host).attempt([&] { allowed(of(host).on_batch, "emit")(*batch); });
    if (batch->release != nullptr) batch->release(batch);
    return status;
  };
  reject = [](DecantHost* host, int64_t row, const char* field, const char* text) {
    return of(host).attempt([&] {
      allowed(of(host).on_rejection, "reject")(
          {.row = static_cast<size_t>(row), .message = text, .field = field ? field : ""});
    });
  };
  set_variable = [](DecantHost* host, const char* name, const char* value) {
    return of(host).attempt([&] { allowed(of(host).on_variable, "set_variable")(name, value); });
  };
}

int Host::attempt(const std::function<void()>& request) noexcept {
  try {
    if (!failure_) request();
  } catch (...) {
    failure_ = std::current_exception();
  }
  return failure_ ? 1 : 0;
}

const char* Host::lend(const std::function<std::optional<std::string>()>& find) noexcept {
  // After a failure the plug-in still gets a text, since it expects one for its own options.
  const char* text = "";
  attempt([&] {
    const std::optional<std::string> found = find();
    text = found ? lent_.emplace_back(*found).c_str() : nullptr;
  });
  return text;
}

void Host::conclude(int status) const {
  if (failure_) std::rethrow_exception(failure_);
  if (status != 0) throw Error("plugin_failed", "the plug-in failed with status {}", status);
}

}  // namespace decant::plugins
