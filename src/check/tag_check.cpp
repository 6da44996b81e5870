#include "check/tag_check.h"

#include "options/unknown_tags.h"
#include "sdk/entry.h"
#include "sdk/step.h"

namespace decant {
namespace {

void add_notes(const graph::Element& element, const ElementType* type,
               std::vector<Diagnostic>& notes) {
  if (type == nullptr || element.syntax != Syntax::Kettle) return;
  const AnyOptions values = type->make_options();
  for (const UnknownTag& tag : unknown_tags(type->options_of(values), element.settings)) {
    notes.push_back({.severity = Severity::Note,
                     .code = "unknown_tag",
                     .message = message("{} has no use for <{}>", element.type, tag.path),
                     .location = {element.location.file, tag.line},
                     .step = element.name});
  }
}

}  // namespace

std::vector<Diagnostic> note_unknown_tags(const AnyDocument& document) {
  std::vector<Diagnostic> notes;
  if (const auto* job = std::get_if<graph::Job>(&document)) {
    for (const graph::Entry& entry : job->entries) {
      add_notes(entry, find_entry_type(entry.type, entry.syntax), notes);
    }
    return notes;
  }
  for (const graph::Step& step : std::get<graph::Transformation>(document).steps) {
    add_notes(step, find_step_type(step.type, step.syntax), notes);
  }
  return notes;
}

}  // namespace decant
