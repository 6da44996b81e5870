#pragma once

#include <memory>
#include <vector>

#include "base/variables.h"
#include "expr/condition.h"
#include "values/batch.h"

namespace decant::expr {

/// A condition bound to fields. Copies are cheap, and any thread may use it.
class Predicate {
 public:
  /// Throws for a field that is missing. Variables in texts are resolved, except under Kettle's
  /// conventions, since Kettle leaves them as they are.
  Predicate(const Condition& condition, const Schema& fields, const Conventions& conventions,
            const Variables& variables);

  /// 1 or 0 for each row. As in Kettle, a part fails only on the rows that the parts before it
  /// left undecided.
  std::vector<uint8_t> test(const Batch& batch) const;

 private:
  struct Part;
  std::shared_ptr<const Part> root_;
};

}  // namespace decant::expr
