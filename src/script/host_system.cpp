#include <cstdio>
#include <filesystem>

#include "base/cancellation.h"
#include "db/database.h"
#include "files/file_system.h"
#include "files/staging.h"
#include "files/transfer.h"
#include "files/volume.h"
#include "net/mail.h"
#include "script/cells.h"
#include "script/host.h"
#include "script/process.h"
#include "script/review.h"
#include "values/unicode.h"

namespace decant::script {
namespace {

namespace fs = std::filesystem;
using In = std::span<const Js>;

constexpr size_t kMostBytes = size_t{256} << 20;

Bytes contents_of(const std::string& path) {
  Bytes bytes;
  const auto source = files::file_system_of(path).open(path);
  while (source->append_to(bytes, size_t{1} << 16) > 0) {
    if (bytes.size() <= kMostBytes) continue;
    throw Error("file_too_large", "{} has more than the 256 MB that a script may read", path);
  }
  return bytes;
}

void provide_surroundings(Engine& js, const Host& host) {
  js.provide_value("name", js.text(host.name));
  js.provide_value("documentName", js.text(host.document_name));
  js.provide_value("documentFile", js.text(host.document_file));
  js.provide("variable", [&](In in) {
    const std::optional<std::string> value = host.variables().get(js.to_text(in[0]));
    return value ? js.text(*value) : js.null();
  });
  js.provide("environmentVariable", [&](In in) {
    const char* value = std::getenv(js.to_text(in[0]).c_str());
    return value != nullptr ? js.text(value) : js.null();
  });
  js.provide("resolve",
             [&](In in) { return js.text(host.variables().resolve(js.to_text(in[0]))); });
  js.provide("setVariable", [&](In in) {
    host.set_variable(js.to_text(in[0]), js.to_text(in[1]), js.to_text(in[2])[0]);
    return Js();
  });
  js.provide("log", [&](In in) {
    const LogLevel level = parse_log_level(js.to_text(in[0])).value_or(LogLevel::Basic);
    if (host.log.shows(level)) host.log.write(level, js.to_text(in[1]));
    return Js();
  });
  js.provide("print", [&](In in) {
    const std::string text = js.to_text(in[0]);
    std::fwrite(text.data(), 1, text.size(), stdout);
    return Js();
  });
  js.provide("sleep", [&](In in) {
    sleep_unless_stopped(std::chrono::milliseconds(js.to_integer(in[0])), host.stop);
    return Js();
  });
  js.provide("lacks", [&](In in) -> Js {
    throw Fatal{std::make_exception_ptr(
        Error("unsupported_script", "decant does not support {}", js.to_text(in[0])))};
  });
}

void provide_reading(Engine& js, const Host& host) {
  js.provide("fileInfo", [&](In in) {
    const std::string path = host.local_path(js.to_text(in[0]));
    const std::optional<files::FileInfo> info = files::file_system_of(path).info(path);
    if (!info) return js.null();
    return js.object({{"path", js.text(info->path)},
                      {"isFolder", js.boolean(info->is_folder)},
                      {"size", js.number(static_cast<double>(info->size))},
                      {"modified", js.number(static_cast<double>(info->modified_millis))}});
  });
  js.provide("absolutePath", [&](In in) {
    const std::string path = host.local_path(js.to_text(in[0]));
    return js.text(files::is_remote(path) ? path : (fs::current_path() / path).string());
  });
  js.provide("listFolder", [&](In in) {
    const std::string path = host.local_path(js.to_text(in[0]));
    std::vector<std::string> names;
    for (const files::FileInfo& info : files::file_system_of(path).list(path)) {
      if (!files::is_staged_name(info.name())) names.push_back(info.name());
    }
    return js.texts(names);
  });
  js.provide("readFile", [&](In in) {
    return js.bytes(contents_of(host.local_path(js.to_text(in[0]))).view());
  });
  js.provide("runScript", [&](In in) {
    const Source source{js.to_text(in[0]), js.to_text(in[1])};
    fatal_on_failure([&] { review({source}, {.is_part = true}); });
    return js.run(js.compile(source));
  });
}

void write_file(const std::string& path, std::string_view bytes, bool append) {
  FILE* file = std::fopen(path.c_str(), append ? "abe" : "wbe");
  if (file == nullptr) throw errno_error("cannot write " + path, errno);
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) != 0 || !written) throw errno_error("cannot write " + path, errno);
}

void copy_file(const std::string& from, const std::string& to, const Host& host) {
  fs::create_directories(fs::absolute(to).parent_path());
  files::copy_file(from, to, host.stop);
}

void move_file(const std::string& from, const std::string& to, const Host& host) {
  std::error_code failure;
  fs::rename(from, to, failure);
  if (!failure) return;
  fs::create_directories(fs::absolute(to).parent_path());
  files::Mover(host.stop).move(from, to);
}

void require_local(const std::string& path) {
  files::check_writable_scheme(path);
  if (!files::is_remote(path)) return;
  throw Error("unsupported_scheme", "a script cannot change {}, which is not local", path)
      .help("use a step or a job entry for files on HDFS");
}

/// These act at once, since the script may go on to read the file or hand it to a program.
void provide_changes(Engine& js, const Host& host) {
  using Change = std::function<void(const std::string&, In)>;
  const auto provide = [&](const char* name, const char* verb, const Change& change) {
    js.provide(name, [&js, &host, verb, change](In in) {
      const std::string path = host.local_path(js.to_text(in[0]));
      require_local(path);
      const std::string what = message("{} {}", verb, path);
      bool permitted = false;
      fatal_on_failure([&] { permitted = host.permits(what, false); });
      try {
        if (permitted) change(path, in);
      } catch (const fs::filesystem_error& error) {
        throw errno_error("cannot " + what, error.code().value());
      }
      return Js();
    });
  };
  const auto target = [&js, &host](In in) {
    std::string path = host.local_path(js.to_text(in[1]));
    require_local(path);
    return path;
  };
  provide("writeFile", "write", [&js](const std::string& path, In in) {
    write_file(path, js.to_bytes(in[1]), js.to_boolean(in[2]));
  });
  provide("touch", "touch", [](const std::string& path, In) {
    if (!fs::exists(path)) write_file(path, "", true);
    fs::last_write_time(path, fs::file_time_type::clock::now());
  });
  provide("remove", "delete", [](const std::string& path, In) { fs::remove(path); });
  provide("makeFolder", "create",
          [](const std::string& path, In) { fs::create_directories(path); });
  provide("copyFile", "copy",
          [target, &host](const std::string& path, In in) { copy_file(path, target(in), host); });
  provide("moveFile", "move",
          [target, &host](const std::string& path, In in) { move_file(path, target(in), host); });
}

void provide_commands(Engine& js, const Host& host) {
  js.provide("runCommand", [&](In in) {
    const Command command{command_words(js.to_text(in[0]))};
    if (command.words.empty()) throw Error("cannot_start", "the command is empty");
    fatal_on_failure([&] { host.permits("run " + command.words[0], true); });
    return js.text(
        decode_text(capture_process(command, host.stop).output, host.conventions.charset));
  });
  js.provide("sendMail", [&](In in) {
    const std::vector<std::string> place = split(js.to_text(in[0]), ":");
    const std::vector<net::Mailbox> senders = net::parse_mailboxes(js.to_text(in[1]));
    if (place.empty() || senders.size() != 1)
      throw Error("bad_address", "sendMail needs a server and one sender");
    const net::Mail mail{.from = senders[0],
                         .to = net::parse_mailboxes(js.to_text(in[2])),
                         .subject = js.to_text(in[3]),
                         .text = js.to_text(in[4])};
    const int64_t port = place.size() > 1 ? parse_integer(place[1]).value_or(0) : 0;
    bool permitted = false;
    fatal_on_failure([&] { permitted = host.permits("send a mail", false); });
    if (permitted)
      net::send_mail(mail, {place[0], port, net::MailServer::Security::None}, host.stop);
    return Js();
  });
  js.provide("query", [&](In in) {
    if (host.is_trial) fatal_on_failure([&] { host.permits("run SQL by fireToDB", true); });
    std::vector<Js> batches;
    for (const Batch& batch : host.query(js.to_text(in[0]), js.to_text(in[1]))) {
      batches.push_back(table_of(js, batch));
    }
    return js.list(std::move(batches));
  });
}

}  // namespace

std::vector<Batch> read_all(db::Reader& reader) {
  std::vector<Batch> batches;
  size_t bytes = 0;
  while (std::optional<Batch> batch = reader.next()) {
    bytes += batch->bytes();
    if (bytes > kMostBytes) {
      throw Error("result_too_large",
                  "the query gives more than the 256 MB that a script may read");
    }
    batches.push_back(std::move(*batch));
  }
  return batches;
}

void provide_system(Engine& engine, const Host& host) {
  provide_surroundings(engine, host);
  provide_reading(engine, host);
  provide_changes(engine, host);
  provide_commands(engine, host);
}

}  // namespace decant::script
