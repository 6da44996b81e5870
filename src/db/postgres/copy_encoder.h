#pragma once

#include "db/postgres/types.h"
#include "db/range_loader.h"

namespace decant::db::postgres {

/// From the slowest.
enum class LoadPath { Inserts, TextCopy, BinaryCopy };

/// The fastest way for a parameter into a column that stores what an INSERT would.
LoadPath path_for(const Parameters::Parameter& from, ServerType to);

/// Writes rows in the formats of COPY FROM. Both return false for rows with a value that the
/// format cannot carry or its column cannot hold, which are left to INSERTs and the server's words.
class CopyEncoder {
 public:
  /// With `all_digits`, a Number keeps them in a numeric column, where a cast would keep 15.
  CopyEncoder(const Parameters& parameters, std::vector<ServerType> types, bool all_digits);

  bool encode_binary(const Range& range, Bytes& out);
  bool encode_text(const Range& range, Bytes& out) const;

 private:
  /// One column's cells end to end, each with its length in front.
  struct Cells {
    Bytes bytes;
    std::vector<size_t> ends;
  };

  bool encode_column(size_t index, const Range& range, Cells& cells) const;
  bool print_cell(size_t index, const Column& column, size_t row, Bytes& out) const;
  void print_decimal(double value, Bytes& out) const;

  const Parameters& parameters_;
  std::vector<ServerType> types_;
  bool all_digits_;
  std::vector<Cells> cells_;
};

}  // namespace decant::db::postgres
