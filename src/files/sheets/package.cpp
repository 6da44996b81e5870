#include "files/sheets/package.h"

#include <expat.h>
#include <zip.h>

#include <filesystem>

#include "files/sheets/readers.h"

namespace decant::files {
namespace {

constexpr size_t kPieceBytes = size_t{64} << 10;
/// Sheets expand up to about fifty times.
constexpr uint64_t kMostExpansion = 400;
constexpr uint64_t kAlwaysAllowedBytes = uint64_t{16} << 20;
constexpr size_t kLongestText = size_t{16} << 20;
constexpr int kDeepestElement = 256;

Error expands_too_much(const std::string& name) {
  return Error("too_large",
               "{} in the workbook expands more than {} times, which no spreadsheet does", name,
               kMostExpansion);
}

class PartSource final : public ByteSource {
 public:
  PartSource(zip_t* archive, const std::string& name)
      : name_(name), file_(zip_fopen(archive, name.c_str(), ZIP_FL_NOCASE), zip_fclose) {
    zip_stat_t facts;
    if (!file_ || zip_stat(archive, name.c_str(), ZIP_FL_NOCASE, &facts) != 0) {
      throw damaged_workbook(message("{}: {}", name, zip_strerror(archive)));
    }
    allowed_ = std::max(kAlwaysAllowedBytes, facts.comp_size * kMostExpansion);
    if (facts.size > allowed_) throw expands_too_much(name);
    allowed_ = facts.size;
  }

  size_t read(char* into, size_t size) override {
    const zip_int64_t count = zip_fread(file_.get(), into, size);
    if (count < 0) throw damaged_workbook(message("{}: {}", name_, zip_file_strerror(file_.get())));
    if (std::cmp_greater(count, allowed_))
      throw damaged_workbook(name_ + " is larger than it says");
    allowed_ -= count;
    return count;
  }

 private:
  std::string name_;
  std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
  uint64_t allowed_ = 0;
};

/// Passes Expat's events on, and carries an exception past its C frames.
class XmlStream {
 public:
  explicit XmlStream(PartReader& reader) : reader_(reader) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_start, on_end);
    XML_SetCharacterDataHandler(parser_.get(), on_text);
    XML_SetStartDoctypeDeclHandler(parser_.get(), on_doctype);
  }

  void read(ByteSource& source, const std::string& name) {
    for (size_t count = 1; count > 0 && !reader_.is_done;) {
      void* room = XML_GetBuffer(parser_.get(), kPieceBytes);
      if (room == nullptr) throw std::bad_alloc();
      count = source.read(static_cast<char*>(room), kPieceBytes);
      const bool is_sound =
          XML_ParseBuffer(parser_.get(), static_cast<int>(count), count == 0) == XML_STATUS_OK;
      if (failure_) std::rethrow_exception(failure_);
      if (is_sound || reader_.is_done) continue;
      throw damaged_workbook(
          message("{}: {}", name, XML_ErrorString(XML_GetErrorCode(parser_.get()))));
    }
  }

 private:
  template <typename Action>
  static void guarded(void* data, const Action& action) {
    auto& self = *static_cast<XmlStream*>(data);
    if (self.failure_ || self.reader_.is_done) return;
    try {
      action(self);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.parser_.get(), XML_FALSE);
    }
  }

  static void on_start(void* data, const char* name, const char** attributes) {
    guarded(data, [&](XmlStream& self) {
      if (++self.depth_ > kDeepestElement) throw damaged_workbook("its XML is nested too deeply");
      self.reader_.start(without_prefix(name), XmlAttributes(attributes));
    });
  }
  static void on_end(void* data, const char* name) {
    guarded(data, [&](XmlStream& self) {
      --self.depth_;
      self.reader_.end(without_prefix(name));
    });
  }
  static void on_text(void* data, const char* text, int size) {
    guarded(data, [&](XmlStream& self) {
      std::string* into = self.reader_.text;
      if (into != nullptr && into->append(text, size).size() > kLongestText) {
        throw Error("too_large", "a cell holds more than {} MB", kLongestText >> 20);
      }
    });
  }
  static void on_doctype(void* data, const char* /*name*/, const char* /*system*/,
                         const char* /*public_id*/, int /*has_subset*/) {
    guarded(data, [](XmlStream& /*self*/) { throw damaged_workbook("its XML has a DTD"); });
  }

  PartReader& reader_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  std::exception_ptr failure_;
  int depth_ = 0;
};

ZipHandle open_package(const std::string& path) {
  try {
    return open_zip(path);
  } catch (const Error& error) {
    if (error.code() != "bad_archive") throw;
    throw damaged_workbook("its zip archive is cut short or broken");
  }
}

}  // namespace

std::string_view without_prefix(std::string_view name) { return name.substr(name.rfind(':') + 1); }

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == name) return pair[1];
  }
  return {};
}

Package::Package(const std::string& path) : archive_(open_package(path)) {}

std::vector<std::string> Package::names() const {
  std::vector<std::string> names;
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
    const char* name = zip_get_name(archive_.get(), index, 0);
    if (name != nullptr && !std::string_view(name).ends_with('/')) names.emplace_back(name);
  }
  return names;
}

bool Package::has(const std::string& name) const {
  return zip_name_locate(archive_.get(), name.c_str(), ZIP_FL_NOCASE) >= 0;
}

std::unique_ptr<ByteSource> Package::open(const std::string& name) const {
  return std::make_unique<PartSource>(archive_.get(), name);
}

std::string Package::whole(const std::string& name) const {
  const auto source = open(name);
  std::string all;
  for (Bytes piece; source->append_to(piece, kPieceBytes) > 0; piece.clear()) all += piece.view();
  return all;
}

void Package::read_xml(const std::string& name, PartReader& reader) const {
  XmlStream(reader).read(*open(name), name);
}

std::vector<Package::Relation> Package::relations(const std::string& name) const {
  struct Reader : PartReader {
    std::filesystem::path folder;
    std::vector<Relation> found;

    void start(std::string_view element, XmlAttributes attributes) override {
      if (element != "Relationship") return;
      const std::string_view type = attributes["Type"];
      found.push_back({std::string(attributes["Id"]), std::string(type.substr(type.rfind('/') + 1)),
                       (folder / attributes["Target"]).lexically_normal().relative_path()});
    }
  } reader;
  reader.folder = std::filesystem::path(name).parent_path();
  if (has(relations_part(name))) read_xml(relations_part(name), reader);
  return std::move(reader.found);
}

std::string relations_part(const std::string& name) {
  const size_t start = name.rfind('/') + 1;
  return message("{}_rels/{}.rels", name.substr(0, start), name.substr(start));
}

std::string related_part(const std::vector<Package::Relation>& relations, std::string_view kind) {
  for (const Package::Relation& relation : relations) {
    if (relation.kind == kind) return relation.part;
  }
  return {};
}

}  // namespace decant::files
