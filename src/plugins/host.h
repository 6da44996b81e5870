#pragma once

#include <deque>
#include <exception>

#include "plugins/plugin_options.h"
#include "sdk/scope.h"
#include "values/rejection.h"

namespace decant::plugins {

/// decant's side of one call into a plug-in. No exception crosses the C interface: it is kept, and
/// thrown once the plug-in has returned.
class Host : public DecantHost {
 public:
  Host(const Values& values, const Scope& scope);

  /// What the plug-in may do in this call. It fails for any that is empty.
  std::function<void(const char* name, const char* type)> on_field;
  std::function<void(ArrowArray&)> on_batch;
  std::function<void(Rejection)> on_rejection;
  std::function<void(const char* name, const char* value)> on_variable;

  /// Takes what the plug-in returned, and throws if it or any request failed.
  void conclude(int status) const;

 private:
  static Host& of(DecantHost* host) { return static_cast<Host&>(*host); }
  int attempt(const std::function<void()>& request) noexcept;
  const char* lend(const std::function<std::optional<std::string>()>& find) noexcept;

  const Values& values_;
  const Scope& scope_;
  std::deque<std::string> lent_;
  std::exception_ptr failure_;
};

}  // namespace decant::plugins
