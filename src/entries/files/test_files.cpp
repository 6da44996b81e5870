#include <cmath>

#include "base/number_text.h"
#include "entries/files/file_work.h"
#include "entries/order_test.h"

namespace decant {
namespace {

enum class Source { Listed, ResultFiles, Rows };
enum class Measure { Size, Count };
/// Each is the power of two that it stands for.
enum class Unit { Bytes = 0, Kilobytes = 10, Megabytes = 20, Gigabytes = 30 };

constexpr Choice kSources[] = {{Source::Listed, "files", "files"},
                               {Source::ResultFiles, "result_files", "filenamesresult"},
                               {Source::Rows, "rows", "previousresult"}};
constexpr Choice kMeasures[] = {{Measure::Size, "size", "size"},
                                {Measure::Count, "count", "count"}};
constexpr Choice kUnits[] = {{Unit::Bytes, "bytes", "bytes"},
                             {Unit::Kilobytes, "kb", "kbytes"},
                             {Unit::Megabytes, "mb", "mbytes"},
                             {Unit::Gigabytes, "gb", "gbytes"}};

struct Place {
  Text path;
  Text matching;
  bool subfolders = false;
};

struct MeasureOptions {
  std::vector<Place> places;
  Source source = Source::Listed;
  Text result_matching;
  Text path_field;
  Text pattern_field;
  Text subfolders_field;
  Measure measure = Measure::Size;
  Unit unit = Unit::Bytes;
  OrderTest test = OrderTest::Equal;
  Text value;
  Text least;
  Text most;
};

void declare_place(Place& place, Options& options) {
  options.text(place.path, "path")
      .xml("source_filefolder")
      .role(Role::Path)
      .required()
      .help("A file or a folder.");
  options.text(place.matching, "matching")
      .xml("wildcard")
      .help("In a folder, a regular expression for the names that count.");
  options.flag(place.subfolders, "subfolders")
      .xml("include_subFolders")
      .help("Searches the folders inside too.");
}

void declare(MeasureOptions& files, Options& options) {
  options.list(files.places, "files", declare_place).xml("fields/field").help("What to measure.");
  options.choice(files.measure, "measure", kMeasures)
      .xml("evaluation_type")
      .forgiving()
      .help("The files' total size, or their number.");
  options.choice(files.test, "is", kOrderTestsWithoutLists)
      .xml("successnumbercondition")
      .help("How that must compare with the value.");
  options.text(files.value, "value").xml("comparevalue").help("A number.");
  options.text(files.least, "min").xml("minvalue").help("For `between`, which includes it.");
  options.text(files.most, "max").xml("maxvalue").help("For `between`, which includes it.");
  options.choice(files.unit, "unit", kUnits)
      .xml("scale")
      .forgiving()
      .help("Of a size; a kb has 1,024 bytes.");
  options.choice(files.source, "source", kSources)
      .xml("source_files")
      .forgiving()
      .help("Takes the files from the list, the result's files, or the result's rows.");
  options.text(files.result_matching, "result_matching")
      .xml("result_filenames_wildcard")
      .help("A regular expression for the result's files that count.");
  options.text(files.path_field, "path_field")
      .xml("Result_field_file")
      .help("In rows, the field with a file or folder.");
  options.text(files.pattern_field, "pattern_field")
      .xml("Result_field_wildcard")
      .help("In rows, the field with a regular expression.");
  options.text(files.subfolders_field, "subfolders_field")
      .xml("Result_field_includesubfolders")
      .help("In rows, the field that is Y to search the folders inside.");
}

std::vector<Place> places_of(const MeasureOptions& options, const FileWork& work) {
  if (options.source == Source::Listed) {
    if (options.places.empty()) throw Error("missing_option", "no file is listed");
    return options.places;
  }
  if (options.path_field.empty()) throw Error("missing_option", "no field with paths is chosen");
  const std::vector fields = {work.text(options.path_field), work.text(options.pattern_field),
                              work.text(options.subfolders_field)};
  std::vector<Place> places;
  for (const auto& row : work.rows(fields)) {
    const bool subfolders = equals_ignoring_case(row[2], "Y") || row[2] == "true";
    places.push_back({row[0], row[1], subfolders});
  }
  return places;
}

bool holds(const MeasureOptions& options, double amount, const Scope& scope) {
  const auto number = [&](const Text& written) {
    const std::string text(trim(scope.resolve(written)));
    const auto value = read_whole<double>(text);
    if (!value) {
      throw Error("bad_option", "{} is not a number to compare with", quoted_value(text));
    }
    return std::ldexp(*value,
                      options.measure == Measure::Size ? static_cast<int>(options.unit) : 0);
  };
  if (options.test == OrderTest::Between) {
    return number(options.least) <= amount && amount <= number(options.most);
  }
  return compares(amount, options.test, number(options.value));
}

void run(const MeasureOptions& options, EntryContext& context, Result& result) {
  const FileWork work(context, result);
  int64_t amount = 0;
  const auto add = [&](const files::FileInfo& file) {
    amount += options.measure == Measure::Size ? file.size : 1;
  };
  if (options.source == Source::ResultFiles) {
    const files::NameFilter filter(work.text(options.result_matching));
    for (const ResultFile& file : result.files) {
      const auto found = files::find_info(file.path);
      if (found && filter.wants(found->name())) add(*found);
    }
  } else {
    for (const Place& place : places_of(options, work)) {
      const std::string path = work.path(place.path);
      // Kettle counts this as an error, but lets the comparison choose the hop.
      if (context.conventions().kettle && !files::find_info(path)) {
        context.log().write(LogLevel::Error, message("There is no file or folder {}", path));
        ++result.errors;
        continue;
      }
      const std::string matching = work.text(place.matching);
      for (const auto& file :
           files::files_at(files::existing_info(path), matching, {place.subfolders})) {
        add(file);
      }
    }
  }
  context.log().basic("Found " +
                      counted(amount, options.measure == Measure::Size ? "byte" : "file"));
  result.success = holds(options, static_cast<double>(amount), context);
}

void describe(EntrySpec<MeasureOptions>& entry) {
  entry.name = "test_files";
  entry.kettle = "EVAL_FILES_METRICS";
  entry.summary = "Succeeds when the size or the number of some files is as expected.";
  entry.example = "- test_files: {files: [in], measure: count, is: at_least, value: 3}";
  entry.implement(declare, run);
  describe_file_entry(entry);
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
