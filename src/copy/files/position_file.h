#pragma once

#include "copy/files/file_place.h"
#include "files/staging.h"

// A table's position is a record of its own for each key. The caller keeps the place steady.

namespace decant::copy {

state::StoredPosition read_position(const FilePlace& place, const std::string& key);
/// The texts of all that have another key.
std::vector<std::string> read_other_positions(const FilePlace& place, const std::string& key);
/// Throws "concurrent_run" if it has moved since it was read.
void check_unmoved(const FilePlace& place, const state::StoredPosition& read);
/// Stages the revision after the one that was read.
void stage_position(const FilePlace& place, const state::StoredPosition& read,
                    const std::string& text, files::Staging& staging);

/// Stages the removal of the table's positions, but for the one that is given.
void forget_positions(const FilePlace& place, const std::optional<state::StoredPosition>& kept,
                      files::Staging& staging);

void stage_text(const std::string& path, std::string_view text, files::Staging& staging);

}  // namespace decant::copy
