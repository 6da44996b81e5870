#pragma once

#include <quickjs/quickjs.h>

#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "script/boxes.h"
#include "script/heap.h"
#include "script/source.h"

namespace decant::script {

/// Owns a JavaScript value. It must not outlive its Engine.
class Js {
 public:
  /// `undefined`.
  Js() = default;
  Js(JSContext* context, JSValue value) : context_(context), value_(value) {}
  Js(const Js& other) : context_(other.context_), value_(JS_DupValue(context_, other.value_)) {}
  Js(Js&& other) noexcept : context_(other.context_), value_(other.release()) {}
  Js& operator=(Js other) noexcept {
    std::swap(context_, other.context_);
    std::swap(value_, other.value_);
    return *this;
  }
  ~Js() { JS_FreeValue(context_, value_); }

  JSValue get() const { return value_; }
  JSValue release() { return std::exchange(value_, JS_UNDEFINED); }
  /// Whether it is `null` or `undefined`.
  bool is_nothing() const { return JS_IsNull(value_) != 0 || JS_IsUndefined(value_) != 0; }

 private:
  JSContext* context_ = nullptr;
  JSValue value_ = JS_UNDEFINED;
};

/// A failure that ends the run: neither a script's `catch` nor an error hop sees it.
struct Fatal {
  std::exception_ptr cause;
};

/// Calls a function whose every failure is Fatal.
void fatal_on_failure(const std::function<void()>& function);
/// Calls a function that runs scripts, and throws the cause of a Fatal failure.
void unwrapping_fatal(const std::function<void()>& function);

/// One JavaScript world with limits on its memory and stack, for the thread that made it.
///
/// A script's exception becomes the Error "script_failed". A stop throws Cancelled.
class Engine {
 public:
  /// Gets at least eight arguments. A script may catch an Error that it throws.
  using HostFunction = std::function<Js(std::span<const Js>)>;

  explicit Engine(std::stop_token stop);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  JSContext* context() const { return context_.get(); }
  const Js& globals() const { return globals_; }
  /// Takes over what a function of QuickJS returned, and throws if that failed.
  Js own(JSValue value) {
    if (JS_IsException(value) != 0) fail();
    return {context(), value};
  }

  /// The files of runtime/ find these as `host.name`. Scripts cannot reach them.
  void provide(const char* name, HostFunction function);
  void provide_value(const char* name, Js value) { set(host_, name, std::move(value)); }
  /// What a file of runtime/ exports. It is loaded once.
  Js require(std::string_view file);

  /// Throws "bad_script".
  Js compile(const Source& source);
  /// Gives the value of its last statement.
  Js run(const Js& compiled) { return own(JS_EvalFunction(context(), Js(compiled).release())); }
  Js call(const Js& function, std::initializer_list<JSValue> arguments = {});

  Js null() { return {context(), JS_NULL}; }
  Js boolean(bool value) { return {context(), JS_NewBool(context(), static_cast<int>(value))}; }
  Js number(double value) { return {context(), JS_NewFloat64(context(), value)}; }
  Js text(std::string_view value) {
    return own(JS_NewStringLen(context(), value.empty() ? "" : value.data(), value.size()));
  }
  /// An ArrayBuffer.
  Js bytes(std::string_view value);
  Js list(std::vector<Js> items);
  Js texts(const std::vector<std::string>& items);
  Js object(std::initializer_list<std::pair<const char*, Js>> members);

  bool to_boolean(const Js& value) const { return JS_ToBool(context(), value.get()) > 0; }
  double to_number(const Js& value);
  int64_t to_integer(const Js& value);
  std::string to_text(const Js& value);
  /// Of an ArrayBuffer, for as long as it lives.
  std::string_view to_bytes(const Js& value);
  std::vector<Js> to_list(const Js& value);
  Js get(const Js& object, const char* name);
  void set(const Js& object, const char* name, Js value);

  /// Throws the exception that QuickJS holds.
  [[noreturn]] void fail();

 private:
  static JSValue enter_host(JSContext* context, JSValue self, int count, JSValue* values, int index,
                            JSValue* data);
  JSValue call_host(const HostFunction& function, std::span<const JSValue> values);
  std::string printed(JSValue value) const;

  std::stop_token stop_;
  Heap heap_;
  Boxes boxes_;
  std::unique_ptr<JSRuntime, void (*)(JSRuntime*)> runtime_;
  std::unique_ptr<JSContext, void (*)(JSContext*)> context_;
  std::deque<HostFunction> functions_;
  std::exception_ptr fatal_;
  Js globals_;
  Js host_;
  Js require_;
};

}  // namespace decant::script
