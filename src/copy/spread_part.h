#pragma once

#include "copy/database/reading.h"

// The part of a table's copy that one task of a cluster does.

namespace decant::copy {

/// How tasks can read a table between them, each row once.
struct RemoteReading {
  db::Address address;
  /// Empty where the server shares none. Then there is one part.
  std::string snapshot;
  std::vector<Reading> parts;
  /// Keeps the snapshot open.
  std::shared_ptr<void> holder;
};

/// How each attempt at a task writes a file for a table's folder.
struct PartWriting {
  std::string attempts;
  /// Of the load, and of the file.
  TableShape loaded;
  TableShape stored;
  FileFormat format = FileFormat::Unset;
  CsvSettings csv;
};

/// The file that an attempt wrote.
struct PartReceipt {
  std::string file;
  int64_t size = 0;
  uint64_t rows = 0;
};

/// The values of the added columns: each a constant, or else the load time.
struct AddedValues {
  std::vector<std::optional<std::string>> constants;
  Timestamp load_time;

  Batch appended_to(const Batch& batch, const SchemaPtr& fields) const;
};

/// A text for each task. Without `writing`, tasks hand their rows back as they read them.
std::vector<std::string> describe_parts(const RemoteReading& reading,
                                        const std::optional<PartWriting>& writing,
                                        const AddedValues& added);
/// In a task. Returns what `read_receipt` takes.
std::string run_part(const std::string& part, const Receiver& hand_back,
                     const std::stop_token& stop);
PartReceipt read_receipt(const std::string& text);

}  // namespace decant::copy
