#include "script/vocabulary.h"

#include "script/engine.h"
#include "script/host.h"

namespace decant::script {
namespace {

Vocabulary ask_the_runtime() {
  const Host host;
  Engine engine({});
  provide_formats(engine, host);
  const auto names_in = [&engine](const Js& list) {
    Vocabulary::Names names;
    for (const Js& name : engine.to_list(list)) names.insert(engine.to_text(name));
    return names;
  };
  const Js told = engine.require("vocabulary");
  Vocabulary result{.globals = names_in(engine.get(told, "globals")),
                    .methods = names_in(engine.get(told, "methods")),
                    .lacking = names_in(engine.get(told, "lacking")),
                    .taking_values = names_in(engine.get(told, "takingValues"))};
  for (const Js& each : engine.to_list(engine.get(told, "classes"))) {
    result.classes[engine.to_text(engine.get(each, "name"))] =
        names_in(engine.get(each, "members"));
  }
  return result;
}

}  // namespace

const Vocabulary& vocabulary() {
  static const Vocabulary names = ask_the_runtime();
  return names;
}

}  // namespace decant::script
