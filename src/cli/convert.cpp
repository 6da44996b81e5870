#include <filesystem>

#include "cli/command.h"
#include "documents/document.h"
#include "files/staging.h"

namespace decant::cli {
namespace {

void check_extension(const AnyDocument& document, const std::string& target) {
  const std::string wanted = std::holds_alternative<graph::Job>(document) ? ".kjb" : ".ktr";
  if (syntax_of(target) == Syntax::Kettle && !to_lower(target).ends_with(wanted)) {
    throw usage_error(message("the name of the new file must end in .yaml or {}", wanted));
  }
}

int convert(const Arguments& arguments) {
  const std::string& source = arguments.operands()[0];
  const std::string& target = arguments.operands()[1];
  const AnyDocument document = load_document(source);
  const graph::Document& common = common_part(document);
  const Syntax other = syntax_of(source) == Syntax::Yaml ? Syntax::Kettle : Syntax::Yaml;
  const Syntax syntax = target == "-" ? other : syntax_of(target);
  if (target != "-") check_extension(document, target);
  if (!common.problems.empty()) {
    throw Error(common.problems.front()).note("the new file would lose that setting");
  }
  const std::string text = document_text(document, syntax);
  if (syntax == Syntax::Kettle && !common.kettle_behaviour) {
    tell(
        "warning: a Kettle file follows Kettle's rules: an empty string is NULL, dates and "
        "numbers\n"
        "  take Kettle's default masks, and relative paths start from the working folder\n");
  }
  if (target == "-") {
    print(text);
    return 0;
  }
  if (std::filesystem::exists(target) && !arguments.has("--force")) {
    throw Error("exists", "{} is there already", target).help("add --force to replace it");
  }
  files::Staging staging;
  const auto file = staging.open(target, files::Staging::Mode::Replace, true);
  file->write(text);
  file->close();
  staging.prepare();
  staging.publish();
  return 0;
}

const bool registered = register_command({
    .name = "convert",
    .operands = "IN OUT",
    .summary = "Converts a Kettle file to YAML, or back; an OUT of - prints it",
    .least_operands = 2,
    .most_operands = 2,
    .flags = {{"--force", "", "Replaces OUT if it exists"}},
    .run = convert,
});

}  // namespace
}  // namespace decant::cli
