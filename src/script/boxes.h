#pragma once

#include <quickjs/quickjs.h>

#include <cstdint>
#include <unordered_map>

namespace decant::script {

/// The Java strings, numbers and booleans of one QuickJS runtime, which must not outlive it.
/// Rhino's == compares those by value, so while one lives, every equal one is the same object.
class Boxes {
 public:
  /// Once, before any other use. False without the memory.
  bool attach(JSRuntime* runtime);
  /// A function that gives the object of this prototype whose `$value` is its argument, and null
  /// for null or undefined.
  static JSValue new_maker(JSContext* context, JSValue prototype);

 private:
  struct Key {
    const void* prototype;
    int tag;
    /// A number's bits, an object's address, or the atom of a text or of a BigInt's digits.
    uint64_t bits;

    bool holds_atom() const { return tag == JS_TAG_STRING || tag == JS_TAG_BIG_INT; }
    bool operator==(const Key&) const = default;
  };
  struct Hash {
    size_t operator()(const Key& key) const noexcept { return key.bits + key.tag; }
  };

  static Key key_of(JSContext* context, JSValue prototype, JSValue value);
  static JSValue make(JSContext* context, JSValue self, int count, JSValue* values, int magic,
                      JSValue* data);
  static void forget(JSRuntime* runtime, JSValue box);

  /// It owns none of them: each takes itself out when it is freed.
  std::unordered_map<Key, JSValue, Hash> living_;
};

}  // namespace decant::script
