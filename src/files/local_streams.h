#pragma once

#include <cerrno>

#include "files/descriptor.h"
#include "files/volume.h"

/// Open files of this machine.
namespace decant::files::local {

[[noreturn]] void fail(const Blame& blame, int number = errno);
Descriptor open_file(const std::string& path, int flags, const Blame& blame);
/// These two are for what may be a pipe. An interrupt then ends each wait for its other end.
Descriptor open_stream(const std::string& path, int mode, const Blame& blame);
Descriptor copy_of_own(int number, const Blame& blame);
void write_all(const Descriptor& file, std::string_view bytes, const Blame& blame);

/// Gives at most `length` bytes, from where the file stands.
std::unique_ptr<ByteSource> source_of(Descriptor file, int64_t length, Blame blame);
std::unique_ptr<ByteSink> sink_of(Descriptor file, Blame blame);
std::unique_ptr<Ledger> start_ledger(const std::string& path);

}  // namespace decant::files::local
