#include <algorithm>

#include "base/cancellation.h"
#include "entries/result_rows.h"
#include "files/file_system.h"
#include "files/paths.h"
#include "files/regex.h"
#include "files/xml/xml_events.h"
#include "files/xml/xml_text.h"
#include "sdk/entry.h"

namespace decant {
namespace {

enum class Success { NoErrors, EnoughGood, FewBad };
enum class Listed { None, All, Good, Bad };

constexpr Choice kSuccesses[] = {
    {Success::NoErrors, "no_errors", "success_if_no_errors"},
    {Success::EnoughGood, "at_least_good", "success_when_at_least"},
    {Success::FewBad, "fewer_bad", "success_if_bad_formed_files_less"}};
constexpr Choice kListed[] = {{Listed::None, "none", "none"},
                              {Listed::All, "all", "all_filenames"},
                              {Listed::Good, "good", "only_well_formed_filenames"},
                              {Listed::Bad, "bad", "only_bad_formed_filenames"}};

struct Place {
  Text path;
  Text matching;
};

struct CheckXmlOptions {
  std::vector<Place> files;
  bool from_rows = false;
  bool subfolders = false;
  Success success = Success::NoErrors;
  Text count;
  Listed listed = Listed::None;
};

void declare_place(Place& place, Options& options) {
  options.text(place.path, "path")
      .xml("source_filefolder")
      .role(Role::Path)
      .required()
      .help("A file or a folder.");
  options.text(place.matching, "matching")
      .xml("wildcard")
      .help("In a folder, a regular expression that a file's name, or its whole URI, must match.");
}

void declare(CheckXmlOptions& xml, Options& options) {
  options.list(xml.files, "files", declare_place).xml("fields/field").help("The files to check.");
  options.flag(xml.from_rows, "from_rows")
      .xml("arg_from_previous")
      .help("Takes a path and a pattern from each row of the result instead.");
  options.flag(xml.subfolders, "subfolders")
      .xml("include_subfolders")
      .help("Searches the folders inside too.");
  options.choice(xml.success, "success", kSuccesses)
      .xml("success_condition")
      .help("When it succeeds: without errors, or by `count`.");
  options.text(xml.count, "count").xml("nr_errors_less_than").help("By default, 10 files.");
  options.choice(xml.listed, "add_to_result", kListed)
      .xml("resultfilenames")
      .help("Which files to add to the result's files.");
}

std::vector<Place> places_in(const Result& result, const Conventions& conventions) {
  std::vector<Place> places;
  for (const auto& row : first_texts(result, 2, conventions)) places.push_back({row[0], row[1]});
  return places;
}

std::vector<files::FileInfo> files_at(const Place& place, bool subfolders, const Scope& scope) {
  const std::string path = scope.path(place.path);
  const auto info = files::file_system_of(path).info(path);
  if (!info) throw errno_error("cannot read " + quoted_value(path), ENOENT);
  if (!info->is_folder) return {*info};
  auto found = files::find_files(path, subfolders, [](const std::string&) { return true; });
  const files::Regex pattern(place.matching.empty() ? ".*" : scope.resolve(place.matching));
  std::erase_if(found, [&](const files::FileInfo& file) {
    const bool by_name = !scope.conventions().kettle && pattern.matches(file.name());
    return !by_name && !pattern.matches(files::uri_of(file.path));
  });
  std::ranges::sort(found, {}, &files::FileInfo::path);
  return found;
}

bool is_well_formed(const std::string& path, const Scope& scope) {
  try {
    const std::stop_token stop = scope.stop();
    read_xml_events(*files::open_xml_text(files::file_system_of(path).open(path)),
                    [&](const files::XmlEvent& /*event*/) { throw_if_stopped(stop); });
    return true;
  } catch (Error& error) {
    scope.log().report(error.at({path}).diagnostic());
    return false;
  }
}

void run(const CheckXmlOptions& xml, EntryContext& context, Result& result) {
  const int64_t count = parse_integer(context.resolve(xml.count)).value_or(10);
  int64_t good = 0;
  int64_t bad = 0;
  int64_t unread = 0;
  for (const Place& place : xml.from_rows ? places_in(result, context.conventions()) : xml.files) {
    try {
      for (const files::FileInfo& file : files_at(place, xml.subfolders, context)) {
        const bool is_good = is_well_formed(file.path, context);
        ++(is_good ? good : bad);
        if (xml.listed == Listed::All || xml.listed == (is_good ? Listed::Good : Listed::Bad)) {
          result.files.push_back({.path = file.path, .origin = context.name()});
        }
      }
    } catch (const Error& error) {
      context.log().report(error.diagnostic());
      ++unread;
    }
    // Kettle gives up between two lines of its list.
    if (xml.success == Success::NoErrors && bad + unread > 0) break;
    if (xml.success == Success::FewBad && bad >= count) break;
  }
  result.add_files({});
  result.success = xml.success == Success::NoErrors     ? bad + unread == 0
                   : xml.success == Success::EnoughGood ? good >= count
                                                        : bad < count;
  result.errors = result.success ? 0 : bad + unread;
  result.counts.written = good;
  result.counts.rejected = bad;
}

void describe(EntrySpec<CheckXmlOptions>& entry) {
  entry.name = "check_xml";
  entry.kettle = "XML_WELL_FORMED";
  entry.family = "Jobs";
  entry.summary = "Succeeds if XML files are well-formed.";
  entry.example = "- check_xml: incoming/orders.xml";
  entry.implement(declare, run);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
