#pragma once

#include <memory>

#include "script/host.h"
#include "script/source.h"
#include "values/rejection.h"

namespace decant::script {

/// The scripts of one step, and the rows that they take and give.
struct RowScriptPlan {
  /// A variable whose value goes into an output field.
  struct Result {
    std::string variable;
    size_t field = 0;
  };

  Source each_row;
  Source start;
  Source end;
  /// What `LoadScriptFromTab` may run.
  std::vector<Source> tabs;
  /// Fields are Kettle 2's Value objects.
  bool compatible = false;
  SchemaPtr input;
  SchemaPtr output;
  std::vector<Result> results;

  std::vector<Source> all_scripts() const;
};

struct RowOutlet {
  std::function<void(const Batch&)> emit;
  /// Gets a batch of one input row. Empty without an error hop.
  std::function<void(const Batch&, const Rejection&)> reject;
  size_t batch_rows = 1;
  int copy = 0;
};

/// Runs a script once for each row, on the thread that made it. Variables last from row to row.
class RowScript {
 public:
  RowScript(RowScriptPlan plan, Host host, RowOutlet outlet);
  ~RowScript();

  /// False once the script has asked to abort the transformation.
  bool process(const Batch& batch);
  void finish();

 private:
  class Run;
  std::unique_ptr<Run> run_;
};

}  // namespace decant::script
