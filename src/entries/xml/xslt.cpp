#include "base/cancellation.h"
#include "entries/result_rows.h"
#include "files/file_system.h"
#include "files/staging.h"
#include "sdk/entry.h"
#include "sdk/stylesheet_options.h"
#include "values/calendar.h"
#include "values/conversion.h"

namespace decant {
namespace {

enum class IfExists { Replace, Rename, Skip, Fail };
constexpr Choice kIfExists[] = {{IfExists::Replace, "replace", "-1"},
                                {IfExists::Rename, "add_time", "0"},
                                {IfExists::Skip, "skip", "1"},
                                {IfExists::Fail, "fail", "2"}};

struct XsltOptions : StylesheetOptions {
  Text file;
  Text stylesheet;
  Text target;
  IfExists if_exists = IfExists::Replace;
  bool from_rows = false;
  bool add_to_result = false;
};

void declare_parameter(StylesheetOptions::Pair& parameter, Options& options) {
  options.text(parameter.name, "name").required().help("The stylesheet's parameter.");
  options.text(parameter.value, "value").xml("field").help("Its value.");
}

void declare(XsltOptions& xslt, Options& options) {
  options.text(xslt.file, "file").xml("xmlfilename").role(Role::Path).help("The XML file.");
  options.text(xslt.stylesheet, "stylesheet")
      .xml("xslfilename")
      .role(Role::Path)
      .help("The file of the stylesheet.");
  options.text(xslt.target, "target")
      .xml("outputfilename")
      .role(Role::Path)
      .help("The file to write.");
  options.choice(xslt.if_exists, "if_exists", kIfExists)
      .xml("iffileexists")
      .forgiving()
      .help("What to do if that file is there.");
  options.flag(xslt.from_rows, "from_rows")
      .xml("filenamesfromprevious")
      .help("Takes those three paths from each row of the result.");
  options.flag(xslt.add_to_result, "add_to_result")
      .xml("addfiletoresult")
      .help("Adds what it writes to the result's files.");
  options.list(xslt.parameters, "parameters", declare_parameter)
      .xml("parameters/parameter")
      .help("Texts to hand to the stylesheet.");
  declare_stylesheet(xslt, options, "xsltfactory");
}

/// Kettle knows an extension only if it has three letters.
std::string with_time(std::string path, const Conventions& conventions) {
  const TextPrinter printer({.type = Type::Date, .format = {.mask = "_yyyyddMM_hhmmssSSS"}},
                            conventions);
  const size_t dot = path.size() - 4;
  return path.insert(path.size() >= 4 && path[dot] == '.' ? dot : path.size(),
                     printer.print(Value::of_integer(now().millis(), Type::Date)));
}

/// The file, the stylesheet and the target.
using Paths = std::vector<std::string>;

void transform(const XsltOptions& xslt, const Paths& paths, EntryContext& context, Result& result) {
  for (const std::string& path : paths) {
    if (path.empty()) throw Error("missing_option", "a file, a stylesheet and a target are needed");
  }
  std::string target = context.local_path(paths[2]);
  const auto sheet =
      files::Stylesheet::of_file(context.local_path(paths[1]), stylesheet_settings(xslt, context));
  const auto document =
      files::XmlDocument::of_file(context.local_path(paths[0]), files::Stylesheet::reading());
  if (files::file_system_of(target).info(target)) {
    if (xslt.if_exists == IfExists::Skip) return;
    if (xslt.if_exists == IfExists::Fail) throw errno_error("cannot write " + target, EEXIST);
    if (xslt.if_exists == IfExists::Rename) target = with_time(target, context.conventions());
  }
  files::NamedTexts parameters;
  for (const auto& [name, value] : xslt.parameters) {
    parameters.emplace_back(context.resolve(name), context.resolve(value));
  }
  files::Staging staging;
  const auto sink = staging.open(target, files::Staging::Mode::Replace, true);
  sink->write(sheet.apply(document, parameters));
  sink->close();
  staging.prepare();
  staging.publish();
  if (xslt.add_to_result) result.add_files({{.path = target, .origin = context.name()}});
}

void run(const XsltOptions& xslt, EntryContext& context, Result& result) {
  const Paths own = {context.resolve(xslt.file), context.resolve(xslt.stylesheet),
                     context.resolve(xslt.target)};
  result.errors = 0;
  result.counts.written = 0;
  for (const Paths& paths :
       xslt.from_rows ? first_texts(result, own.size(), context.conventions()) : TextRows{own}) {
    throw_if_stopped(context.stop());
    try {
      transform(xslt, paths, context, result);
      ++result.counts.written;
    } catch (Error& error) {
      context.log().report(error.step(context.name()).diagnostic());
      ++result.errors;
    }
  }
  result.success = result.errors == 0;
}

void describe(EntrySpec<XsltOptions>& entry) {
  entry.name = "xslt";
  entry.kettle = "XSLT";
  entry.family = "Jobs";
  entry.summary = "Applies an XSLT 1.0 stylesheet to an XML file, and writes another file.";
  entry.example =
      "- xslt:\n    file: orders.xml\n    stylesheet: report.xsl\n    target: report.html";
  entry.side_effects = true;
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
