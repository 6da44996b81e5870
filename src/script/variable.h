#pragma once

#include "script/engine.h"

namespace decant::script {

/// A global variable, found without its name being hashed again.
class Variable {
 public:
  Variable(Engine& engine, const std::string& name)
      : engine_(engine), atom_(JS_NewAtomLen(engine.context(), name.data(), name.size())) {}
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { JS_FreeAtom(engine_.context(), atom_); }

  bool exists() const { return JS_HasProperty(engine_.context(), globals(), atom_) > 0; }
  Js get() const { return engine_.own(JS_GetProperty(engine_.context(), globals(), atom_)); }
  void set(Js value) const {
    if (JS_SetProperty(engine_.context(), globals(), atom_, value.release()) < 0) engine_.fail();
  }

 private:
  JSValue globals() const { return engine_.globals().get(); }

  Engine& engine_;
  JSAtom atom_;
};

}  // namespace decant::script
