#include "script/boxes.h"

#include <array>
#include <bit>
#include <cmath>
#include <new>

namespace decant::script {
namespace {

/// What a maker holds.
enum Part { kPrototype, kMemberName };

JSClassID box_class() {
  static const JSClassID id = [] {
    JSClassID fresh = 0;
    return JS_NewClassID(&fresh);
  }();
  return id;
}

}  // namespace

bool Boxes::attach(JSRuntime* runtime) {
  JS_SetRuntimeOpaque(runtime, this);
  const JSClassDef definition{.class_name = "Object", .finalizer = forget};
  return JS_NewClass(runtime, box_class(), &definition) == 0;
}

JSValue Boxes::new_maker(JSContext* context, JSValue prototype) {
  std::array data{prototype, JS_NewAtomString(context, "$value")};
  if (JS_IsException(data[kMemberName]) != 0) return JS_EXCEPTION;
  const JSValue maker = JS_NewCFunctionData(context, make, 1, 0, data.size(), data.data());
  JS_FreeValue(context, data[kMemberName]);
  return maker;
}

Boxes::Key Boxes::key_of(JSContext* context, JSValue prototype, JSValue value) {
  const void* kind = JS_VALUE_GET_PTR(prototype);
  if (JS_IsString(value) != 0) return {kind, JS_TAG_STRING, JS_ValueToAtom(context, value)};
  if (JS_IsBigInt(context, value) != 0) {
    return {kind, JS_TAG_BIG_INT, JS_ValueToAtom(context, value)};
  }
  const int tag = JS_VALUE_GET_NORM_TAG(value);
  if (JS_VALUE_HAS_REF_COUNT(value)) {
    return {kind, tag, reinterpret_cast<uintptr_t>(JS_VALUE_GET_PTR(value))};
  }
  const double number =
      tag == JS_TAG_FLOAT64 ? JS_VALUE_GET_FLOAT64(value) : JS_VALUE_GET_INT(value);
  return {kind, JS_TAG_FLOAT64, std::bit_cast<uint64_t>(std::isnan(number) ? NAN : number)};
}

JSValue Boxes::make(JSContext* context, JSValue /*self*/, int /*count*/, JSValue* values,
                    int /*magic*/, JSValue* data) {
  const JSValue value = values[0];
  if (JS_IsNull(value) != 0 || JS_IsUndefined(value) != 0) return JS_NULL;
  auto& living = static_cast<Boxes*>(JS_GetRuntimeOpaque(JS_GetRuntime(context)))->living_;
  const Key key = key_of(context, data[kPrototype], value);
  if (key.holds_atom() && key.bits == JS_ATOM_NULL) return JS_EXCEPTION;
  const auto give_up_key = [&](JSValue result) {
    if (key.holds_atom()) JS_FreeAtom(context, static_cast<JSAtom>(key.bits));
    return result;
  };
  if (const auto found = living.find(key); found != living.end()) {
    return give_up_key(JS_DupValue(context, found->second));
  }

  const JSValue box = JS_NewObjectProtoClass(context, data[kPrototype], box_class());
  if (JS_IsException(box) != 0) return give_up_key(box);
  try {
    JS_SetOpaque(box, const_cast<Key*>(&living.emplace(key, box).first->first));
  } catch (const std::bad_alloc&) {
    JS_FreeValue(context, box);
    return give_up_key(JS_ThrowOutOfMemory(context));
  }
  const JSAtom name = JS_ValueToAtom(context, data[kMemberName]);
  const int status =
      JS_DefinePropertyValue(context, box, name, JS_DupValue(context, value), JS_PROP_C_W_E);
  JS_FreeAtom(context, name);
  if (status >= 0) return box;
  JS_FreeValue(context, box);
  return JS_EXCEPTION;
}

void Boxes::forget(JSRuntime* runtime, JSValue box) {
  const auto* held = static_cast<const Key*>(JS_GetOpaque(box, box_class()));
  if (held == nullptr) return;
  const Key key = *held;
  static_cast<Boxes*>(JS_GetRuntimeOpaque(runtime))->living_.erase(key);
  if (key.holds_atom()) JS_FreeAtomRT(runtime, static_cast<JSAtom>(key.bits));
}

}  // namespace decant::script
