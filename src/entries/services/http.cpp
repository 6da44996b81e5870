#include <fnmatch.h>

#include <algorithm>

#include "entries/files/file_work.h"
#include "entries/files/stamp.h"
#include "sdk/web_options.h"
#include "values/calendar.h"

namespace decant {
namespace {

constexpr int kOk = 200;

struct HttpOptions {
  struct Header {
    Text name;
    Text value;
  };

  Text url;
  Text file;
  Text upload;
  std::vector<Header> headers;
  Text user;
  Text password;
  bool append = false;
  bool add_time = false;
  Text extension;
  bool add_to_result = true;
  bool for_each_row = false;
  std::string url_field;
  std::string upload_field;
  std::string file_field;
  Text proxy_host;
  Text proxy_port;
  Text no_proxy;
  Timeouts timeouts;
};

void declare_header(HttpOptions::Header& header, Options& options) {
  options.text(header.name, "name").xml("header_name").required().help("Such as Accept.");
  options.text(header.value, "value").xml("header_value").help("Without one it is not sent.");
}

void declare(HttpOptions& http, Options& options) {
  options.text(http.url, "url").help("An http or https address.");
  options.text(http.file, "to")
      .xml("targetfilename")
      .role(Role::Path)
      .help("The file for the answer. It changes only once all of that has come.");
  options.text(http.upload, "upload")
      .xml("uploadfilename")
      .role(Role::Path)
      .help("A file to POST. Without one the request is a GET.");
  options.list(http.headers, "headers", declare_header).xml("headers/header").help("To send.");
  options.text(http.user, "user").xml("username").help("For basic authentication.");
  options.text(http.password, "password").role(Role::Password).help("That user's.");
  options.flag(http.append, "append").xml("file_appended").help("Adds to the end of the file.");
  options.flag(http.add_time, "add_time")
      .xml("date_time_added")
      .help("Adds _yyyyMMdd_HHmmss and then `extension` to the file's name.");
  options.text(http.extension, "extension")
      .xml("targetfilename_extension|targetfilename_extention")
      .help("For `add_time`.");
  options.flag(http.add_to_result, "add_to_result")
      .xml("addfilenameresult")
      .absent("Y")
      .help("Names the file in the result.");
  options.flag(http.for_each_row, "for_each_row")
      .xml("run_every_row")
      .help("Makes a request for each of the result's rows, from the next three fields.");
  options.text(http.url_field, "url_field").xml("url_fieldname").help("URL when it is empty.");
  options.text(http.file_field, "to_field")
      .xml("dest_fieldname")
      .help("DESTINATION when it is empty.");
  options.text(http.upload_field, "upload_field")
      .xml("upload_fieldname")
      .help("UPLOAD when it is empty, if the rows have that.");
  options.text(http.proxy_host, "proxy_host").help("An HTTP proxy.");
  options.text(http.proxy_port, "proxy_port").help("8080 when it is empty.");
  options.text(http.no_proxy, "no_proxy")
      .xml("non_proxy_hosts")
      .help("Hosts to reach directly, as in `*.example.com|localhost`.");
  declare_timeouts(http.timeouts, "", "", options);
}

net::LinkSettings link_to(const std::string& url, const HttpOptions& options, const Scope& scope) {
  net::LinkSettings link = link_of(options.timeouts, scope);
  const std::string host = net::host_of(url);
  for (const std::string& pattern : split(scope.resolve(options.no_proxy), "|")) {
    if (::fnmatch(to_lower(trim(pattern)).c_str(), host.c_str(), 0) == 0) return link;
  }
  link.proxy = proxy_of(options.proxy_host, options.proxy_port, scope);
  return link;
}

std::string target_of(const Text& file, const HttpOptions& options, const FileWork& work) {
  std::string path = work.path(file);
  if (!options.add_time) return path;
  const Stamp stamp{.format = "_yyyyMMdd_HHmmss", .before_extension = false};
  path = stamp.applied(path, now(), work.context());
  return options.extension.empty() ? path : message("{}.{}", path, work.text(options.extension));
}

void fetch(const Text& url, const Text& file, const Text& upload, const HttpOptions& options,
           FileWork& work) {
  const Scope& scope = work.context();
  net::HttpRequest request{.url = scope.resolve(url),
                           .login = login_of(options.user, options.password, scope)};
  for (const auto& [name, value] : options.headers) {
    if (!value.empty()) request.headers.push_back({scope.resolve(name), scope.resolve(value)});
  }
  std::unique_ptr<files::ByteSource> source;
  if (!scope.resolve(upload).empty()) {
    const files::FileInfo sent = files::existing_info(work.path(upload));
    source = files::file_system_of(sent.path).open(sent.path);
    request.method = "POST";
    request.upload = [&](char* into, size_t size) { return source->read(into, size); };
    request.upload_size = sent.size;
    if (!net::find_header(request.headers, "Content-Type")) {
      request.headers.push_back({"Content-Type", "application/x-www-form-urlencoded"});
    }
  }
  const std::string path = target_of(file, options, work);
  files::require_folder(files::parent_of(path), !scope.conventions().kettle);
  using Mode = files::Staging::Mode;
  const auto target = files::create_file(path, options.append ? Mode::Append : Mode::Replace);
  request.download = [&](std::string_view bytes) { target->write(bytes); };
  request.compressed = true;

  net::HttpClient client(link_to(request.url, options, scope), scope.stop());
  const net::HttpResponse response = client.send(request);
  if (scope.conventions().kettle ? response.status != kOk : !response.is_success()) {
    throw refusal(request.url, response);
  }
  target->close();
  scope.log().basic(message("Fetched {} into {}", net::shown_url(request.url), path));
  if (options.add_to_result) work.add_to_result(path);
}

void run(const HttpOptions& options, EntryContext& context, Result& result) {
  FileWork work(context, result);
  if (!options.for_each_row) {
    fetch(options.url, options.file, options.upload, options, work);
    result.success = true;
    return;
  }
  const auto named = [](const std::string& name, const char* usual) {
    return name.empty() ? usual : name;
  };
  const auto all_have = [&](const std::string& name) {
    return std::ranges::all_of(result.rows, [&](const Batch& batch) {
      return batch.empty() || batch.schema()->find(name).has_value();
    });
  };
  const std::string file_field =
      named(options.file_field, all_have("DESTINATION") ? "DESTINATION" : "");
  const std::vector fields = {named(options.url_field, "URL"), file_field,
                              named(options.upload_field, all_have("UPLOAD") ? "UPLOAD" : "")};
  for (const auto& row : work.rows(fields)) {
    fetch(row[0], file_field.empty() ? options.file : row[1], row[2], options, work);
  }
  // Without a row, Kettle takes the failure hop.
  result.success = result.row_count() > 0 || !context.conventions().kettle;
}

void describe(EntrySpec<HttpOptions>& entry) {
  entry.name = "http";
  entry.kettle = "HTTP";
  entry.summary = "Downloads a file, or posts one and keeps the answer.";
  entry.example = "- http: {url: 'https://example.com/rates.csv', to: in/rates.csv}";
  entry.side_effects = true;
  entry.implement(declare, run);
  describe_file_entry(entry, "Services in jobs");
}

const bool registered = register_entry(describe);

}  // namespace
}  // namespace decant
