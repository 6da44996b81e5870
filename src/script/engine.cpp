#include "script/engine.h"

#include <array>

#include "base/cancellation.h"
#include "base/diagnostic.h"
#include "script/runtime_files.h"
#include "script/tokens.h"

namespace decant::script {
namespace {

constexpr size_t kMostMemory = size_t{1} << 30;
constexpr size_t kMostStack = size_t{2} << 20;
/// In a stack trace, sets the user's scripts apart from the files of runtime/.
constexpr std::string_view kUsersMark = "script=";

/// `line 3 of the script "main"`, for the innermost frame that the user wrote.
std::string place_in(std::string_view stack) {
  const size_t mark = stack.find(kUsersMark);
  if (mark == std::string_view::npos) return "the script";
  stack.remove_prefix(mark + kUsersMark.size());
  const size_t name_end = stack.find("=:");
  if (name_end == std::string_view::npos) return "the script";
  const std::string_view line = stack.substr(name_end + 2);
  return message("line {} of the script \"{}\"", line.substr(0, line.find_first_of(":)\n")),
                 stack.substr(0, name_end));
}

}  // namespace

void fatal_on_failure(const std::function<void()>& function) {
  try {
    function();
  } catch (const Error&) {
    throw Fatal{std::current_exception()};
  }
}

void unwrapping_fatal(const std::function<void()>& function) {
  try {
    function();
  } catch (const Fatal& fatal) {
    std::rethrow_exception(fatal.cause);
  }
}

Engine::Engine(std::stop_token stop)
    : stop_(std::move(stop)),
      runtime_(heap_.new_runtime(), JS_FreeRuntime),
      context_(runtime_ ? JS_NewContext(runtime_.get()) : nullptr, JS_FreeContext) {
  if (!context_ || !boxes_.attach(runtime_.get())) throw std::bad_alloc();
  JS_SetContextOpaque(context(), this);
  JS_SetMemoryLimit(runtime_.get(), kMostMemory);
  JS_SetMaxStackSize(runtime_.get(), kMostStack);
  JS_SetInterruptHandler(
      runtime_.get(),
      [](JSRuntime*, void* engine) {
        const auto& self = *static_cast<Engine*>(engine);
        return static_cast<int>(self.stop_.stop_requested() || self.fatal_);
      },
      this);
  globals_ = own(JS_GetGlobalObject(context()));
  host_ = object({});
  provide("interning", [this](auto in) { return own(Boxes::new_maker(context(), in[0].get())); });
}

Engine::~Engine() = default;

void Engine::provide(const char* name, HostFunction function) {
  const int index = static_cast<int>(functions_.size());
  functions_.push_back(std::move(function));
  provide_value(name, own(JS_NewCFunctionData(context(), enter_host, 0, index, 0, nullptr)));
}

JSValue Engine::enter_host(JSContext* context, JSValue /*self*/, int count, JSValue* values,
                           int index, JSValue* /*data*/) {
  auto& engine = *static_cast<Engine*>(JS_GetContextOpaque(context));
  return engine.call_host(engine.functions_[index], {values, static_cast<size_t>(count)});
}

/// No C++ exception may pass through QuickJS.
JSValue Engine::call_host(const HostFunction& function, std::span<const JSValue> values) {
  std::array<Js, 8> arguments;
  for (size_t i = 0; i < std::min(values.size(), arguments.size()); ++i) {
    arguments[i] = Js(context(), JS_DupValue(context(), values[i]));
  }
  try {
    if (!fatal_) return function(arguments).release();
  } catch (const Error& error) {
    const JSValue thrown = JS_NewError(context());
    JS_SetPropertyStr(context(), thrown, "message", JS_NewString(context(), error.what()));
    return JS_Throw(context(), thrown);
  } catch (const Fatal& fatal) {
    fatal_ = fatal.cause;
  } catch (...) {
    fatal_ = std::current_exception();
  }
  JS_ThrowInternalError(context(), "the run has ended");
  JS_SetUncatchableException(context(), 1);
  return JS_EXCEPTION;
}

Js Engine::require(std::string_view file) {
  if (require_.is_nothing()) {
    const auto load = [this](const std::string& name, const std::string& parameters) {
      const std::string code = message("(function ({}) {{{}\n}})", parameters, runtime_file(name));
      return own(JS_Eval(context(), code.c_str(), code.size(), name.c_str(), JS_EVAL_FLAG_STRICT));
    };
    provide("runtimeFile", [this, load](auto in) { return load(to_text(in[0]), to_text(in[1])); });
    require_ = call(load("loader", "host"), {host_.get()});
  }
  return call(require_, {text(file).get()});
}

Js Engine::compile(const Source& source) {
  const std::string code = to_standard_javascript(source.text);
  const std::string name = message("{}{}=", kUsersMark, source.name);
  try {
    return own(JS_Eval(context(), code.c_str(), code.size(), name.c_str(),
                       JS_EVAL_TYPE_GLOBAL | JS_EVAL_FLAG_COMPILE_ONLY));
  } catch (const Error& error) {
    throw Error("bad_script", "{}", error.what());
  }
}

Js Engine::call(const Js& function, std::initializer_list<JSValue> arguments) {
  return own(JS_Call(context(), function.get(), JS_UNDEFINED, static_cast<int>(arguments.size()),
                     const_cast<JSValue*>(arguments.begin())));
}

Js Engine::bytes(std::string_view value) {
  const auto* data = reinterpret_cast<const uint8_t*>(value.data());
  return own(JS_NewArrayBufferCopy(context(), data, value.size()));
}

Js Engine::list(std::vector<Js> items) {
  Js array = own(JS_NewArray(context()));
  for (uint32_t i = 0; i < items.size(); ++i) {
    if (JS_SetPropertyUint32(context(), array.get(), i, items[i].release()) < 0) fail();
  }
  return array;
}

Js Engine::texts(const std::vector<std::string>& items) {
  std::vector<Js> values;
  values.reserve(items.size());
  for (const std::string& item : items) values.push_back(text(item));
  return list(std::move(values));
}

Js Engine::object(std::initializer_list<std::pair<const char*, Js>> members) {
  Js made = own(JS_NewObject(context()));
  for (const auto& [name, value] : members) set(made, name, value);
  return made;
}

double Engine::to_number(const Js& value) {
  double number = 0;
  if (JS_ToFloat64(context(), &number, value.get()) < 0) fail();
  return number;
}

int64_t Engine::to_integer(const Js& value) {
  int64_t integer = 0;
  if (JS_ToInt64Ext(context(), &integer, value.get()) < 0) fail();
  return integer;
}

std::string Engine::to_text(const Js& value) {
  size_t size = 0;
  const char* characters = JS_ToCStringLen(context(), &size, value.get());
  if (characters == nullptr) fail();
  std::string result(characters, size);
  JS_FreeCString(context(), characters);
  return result;
}

std::string_view Engine::to_bytes(const Js& value) {
  size_t size = 0;
  const uint8_t* data = JS_GetArrayBuffer(context(), &size, value.get());
  if (data == nullptr) fail();
  return {reinterpret_cast<const char*>(data), size};
}

std::vector<Js> Engine::to_list(const Js& value) {
  std::vector<Js> items(to_integer(get(value, "length")));
  for (uint32_t i = 0; i < items.size(); ++i) {
    items[i] = own(JS_GetPropertyUint32(context(), value.get(), i));
  }
  return items;
}

Js Engine::get(const Js& object, const char* name) {
  return own(JS_GetPropertyStr(context(), object.get(), name));
}

void Engine::set(const Js& object, const char* name, Js value) {
  if (JS_SetPropertyStr(context(), object.get(), name, value.release()) < 0) fail();
}

/// As `to_text`, for where a second exception must not arise.
std::string Engine::printed(JSValue value) const {
  const char* characters = JS_ToCString(context(), value);
  std::string result = characters != nullptr ? characters : "an exception";
  JS_FreeCString(context(), characters);
  return result;
}

void Engine::fail() {
  const Js thrown(context(), JS_GetException(context()));
  throw_if_stopped(stop_);
  std::string place = "the script";
  if (JS_IsError(context(), thrown.get()) != 0) {
    place =
        place_in(printed(Js(context(), JS_GetPropertyStr(context(), thrown.get(), "stack")).get()));
  }
  try {
    if (fatal_) std::rethrow_exception(fatal_);
  } catch (Error& error) {
    if (error.diagnostic().notes.empty()) error.note("at " + place);
    throw Fatal{std::current_exception()};
  }
  const std::string what = printed(thrown.get());
  // Without the memory for an exception, QuickJS throws null.
  if (what == "InternalError: out of memory" || JS_IsNull(thrown.get()) != 0) {
    throw Fatal{std::make_exception_ptr(
        Error("script_too_large", "{} needs more than 1 GB of memory", place)
            .help("keep less from row to row; the steps that group and look up have no limit"))};
  }
  throw Error("script_failed", "{}: {}", place, what);
}

}  // namespace decant::script
