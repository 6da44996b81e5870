#include <openssl/evp.h>
#include <zlib.h>

#include "base/hex.h"
#include "expr/java_text.h"
#include "steps/fields/edits.h"
#include "values/unicode.h"

namespace decant {
namespace {

enum class Algorithm { Crc32, Adler32, Md5, Sha1, Sha256 };
constexpr Choice kAlgorithms[] = {
    {Algorithm::Crc32, "crc32", "CRC32"},     {Algorithm::Adler32, "adler32", "ADLER32"},
    {Algorithm::Md5, "md5", "MD5"},           {Algorithm::Sha1, "sha1", "SHA-1"},
    {Algorithm::Sha256, "sha256", "SHA-256"},
};

enum class Form { Decimals, Hex, Binary };
constexpr Choice kForms[] = {{Form::Decimals, "decimals", "string"},
                             {Form::Hex, "hex", "hexadecimal"},
                             {Form::Binary, "binary", "binary"}};

struct ChecksumOptions {
  std::vector<std::string> fields;
  Text as = "checksum";
  Algorithm algorithm = Algorithm::Sha256;
  Form form = Form::Hex;
  std::string separator = "|";
  bool old_hex = false;
  bool null_as_word = false;
};

void declare(ChecksumOptions& values, Options& options) {
  options.texts(values.fields, "fields")
      .xml("fields/field#name")
      .role(Role::InputField)
      .injected("FIELD_NAME")
      .help("The fields whose texts are summed. By default, all.");
  options.text(values.as, "as")
      .xml("resultfieldName")
      .injected("RESULT_FIELD")
      .help("The new field.");
  options.choice(values.algorithm, "algorithm", kAlgorithms)
      .xml("checksumtype")
      .absent("CRC32")
      .injected("TYPE")
      .help("The first two give an Integer.");
  options.choice(values.form, "result", kForms)
      .xml("resultType")
      .absent("string")
      .forgiving()
      .injected("RESULT_TYPE")
      .help("How the others give their bytes. `decimals` is like 12-255-0.");
  options.text(values.separator, "separator")
      .xml("fieldSeparatorString")
      .injected("FIELD_SEPARATOR_STRING")
      .help("What stands between the fields.");
  options.flag(values.old_hex, "old_hex")
      .xml("compatibilityMode")
      .absent("Y")
      .injected("COMPATIBILITY_MODE")
      .help("The hex of Kettle before 4.2, which reads the bytes as text first and so loses some.");
  options.flag(values.null_as_word, "null_as_word")
      .xml("oldChecksumBehaviour")
      .absent("Y")
      .injected("OLD_CHECKSUM_BEHAVIOR")
      .help("A NULL counts as the text \"null\", not as the empty string.");
}

class Digest {
 public:
  explicit Digest(Algorithm algorithm)
      : method_(
            EVP_MD_fetch(nullptr, kAlgorithms[static_cast<int>(algorithm)].kettle.data(), nullptr),
            EVP_MD_free) {}

  /// It lasts until the next call.
  std::string_view of(std::string_view bytes) {
    unsigned size = 0;
    if (EVP_DigestInit_ex(state_.get(), method_.get(), nullptr) != 1 ||
        EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size()) != 1 ||
        EVP_DigestFinal_ex(state_.get(), result_.data(), &size) != 1) {
      throw Error("no_digest", "this system's OpenSSL refuses the algorithm");
    }
    return {reinterpret_cast<const char*>(result_.data()), size};
  }

 private:
  std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)> method_;
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  std::array<unsigned char, EVP_MAX_MD_SIZE> result_{};
};

struct Summer {
  ChecksumOptions options;
  std::string charset;
  Type type = Type::String;
  size_t target = 0;
  std::vector<std::pair<size_t, expr::ToText>> sources;

  void gather(const std::vector<Column>& columns, size_t row, Bytes& out) const {
    for (const Column& column : columns) {
      if (&column != columns.data()) out.append(options.separator);
      const std::string_view text =
          column.is_null(row) && options.null_as_word ? "null" : column.text(row);
      const bool as_it_is = charset == "UTF-8" || column.type() == Type::Binary;
      as_it_is ? out.append(text) : out.append(encode_text(text, charset));
    }
  }

  std::string spelled(std::string_view digest) const {
    if (options.form == Form::Binary) return std::string(digest);
    if (options.form == Form::Hex && !options.old_hex) return hex_of(digest);
    std::string text;
    if (options.form == Form::Hex) {
      for (const char16_t unit : to_utf16(decode_text(digest, charset)))
        text += static_cast<char>(unit);
      return to_upper(hex_of(text));
    }
    for (const char byte : digest)
      text += (text.empty() ? "" : "-") + std::to_string(static_cast<uint8_t>(byte));
    return text;
  }

  void operator()(Draft& draft) const {
    std::vector<Column> columns;
    for (const auto& [index, to_text] : sources) {
      const Column column = draft.column(index);
      columns.push_back(column.type() == Type::Binary ? column : to_text(column));
    }
    std::optional<Digest> digest;
    if (type != Type::Integer) digest.emplace(options.algorithm);
    const auto update = options.algorithm == Algorithm::Crc32 ? crc32_z : adler32_z;
    ColumnBuilder out(type, draft.rows());
    Bytes bytes;
    bytes.room(1);
    for (size_t row = 0; row < draft.rows(); ++row) {
      bytes.clear();
      gather(columns, row, bytes);
      if (digest) {
        out.append_text(spelled(digest->of(bytes.view())));
      } else {
        const auto* data = reinterpret_cast<const Bytef*>(bytes.data());
        out.append_integer(static_cast<int64_t>(update(update(0, nullptr, 0), data, bytes.size())));
      }
    }
    draft.set(target, out.finish());
  }
};

Bound bind(const ChecksumOptions& options, BindContext& context) {
  const Schema& input = *context.input();
  const Conventions& conventions = context.conventions();
  Summer summer{options, conventions.kettle ? conventions.charset : "UTF-8"};
  const size_t count = options.fields.empty() ? input.size() : options.fields.size();
  for (size_t i = 0; i < count; ++i) {
    const size_t index = options.fields.empty() ? i : input.index(options.fields[i]);
    summer.sources.emplace_back(index, expr::object_text(input[index], conventions));
  }
  if (options.form == Form::Binary) summer.type = Type::Binary;
  if (options.algorithm <= Algorithm::Adler32) summer.type = Type::Integer;
  Edits edits(context);
  summer.target = edits.add(context.resolve(options.as), summer.type);
  edits.then(std::move(summer));
  return edits.finish("CheckSum001");
}

void describe(StepSpec<ChecksumOptions>& step) {
  step.name = "checksum";
  step.kettle = "CheckSum";
  step.family = "Fields";
  step.summary = "Adds a checksum or hash of some fields.";
  step.example = "- checksum: {fields: [name, street, city], algorithm: md5, as: row_hash}";
  step.row_wise = true;
  step.implement(declare, bind);
}

const bool registered = register_step(describe);

}  // namespace
}  // namespace decant
