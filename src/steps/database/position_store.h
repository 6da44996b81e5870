#pragma once

#include "options/options.h"
#include "sdk/database_use.h"
#include "sdk/step_context.h"
#include "state/stored_position.h"

namespace decant {

/// Where a step keeps its position, so that it commits with what the run writes.
struct PositionOptions {
  Text connection;
  Text file;
  Text name;
  bool targets_may_empty = false;
};

void declare_position(PositionOptions& position, Options& options);

/// The step's use of the database that holds the position, if one does.
std::vector<DatabaseUse> position_uses(const PositionOptions& options, const Scope& scope);

class PositionStore {
 public:
  virtual ~PositionStore() = default;

  /// As the last run left it.
  virtual const std::string& text() const = 0;
  virtual bool targets_have_rows() const { return false; }
  /// While it has no position, those of other steps, or of this one under a name that it had,
  /// for the same table. None where the position's name was chosen.
  virtual std::vector<state::StoredPosition> others() const { return {}; }
  /// Before any row is emitted. Throws if another run has moved the position since it was read.
  virtual void claim() {}
  virtual void write(const std::string& text) = 0;
};

/// Throws where the position could not commit together with the run's other writes.
/// In a preview, it starts empty and keeps nothing.
std::unique_ptr<PositionStore> open_position(const PositionOptions& options,
                                             const std::string& source, StepContext& context);

}  // namespace decant
