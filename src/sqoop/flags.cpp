#include "sqoop/flags.h"

#include <utility>

namespace decant::sqoop {
namespace {

constexpr Tools kImports = kImport | kImportAll;
constexpr Tools kMoving = kImports | kExport;
constexpr Tools kConnecting = kMoving | kEval | kListing | kCreateHiveTable;
constexpr Tools kMakingHiveTables = kImports | kCreateHiveTable;
constexpr Tools kReachingHive = kMoving | kCreateHiveTable;
constexpr Tools kAny = ~0U;

constexpr Support kHonoured = Support::Honoured;
constexpr Support kAccepted = Support::Accepted;
constexpr Support kRefused = Support::Refused;

constexpr std::string_view kNoFormat = "use --as-textfile, --as-avrodatafile or --as-parquetfile";
constexpr std::string_view kNoJava = "decant runs no Java classes; --validate compares row counts";
constexpr std::string_view kNoAccumulo = "decant does not reach Accumulo";

constexpr std::pair<std::string_view, std::string_view> kLetters[] = {
    {"m", "num-mappers"}, {"e", "query"}, {"z", "compress"}};

constexpr Flag kFlags[] = {
    {"connect", "JDBC-URL", kConnecting, kHonoured, "The database"},
    {"username", "NAME", kConnecting, kHonoured, "The user to log in as"},
    {"password", "PASSWORD", kConnecting, kHonoured, "The password"},
    {"P", "", kConnecting, kHonoured, "Asks for the password on a terminal, if none is found"},
    {"password-file", "FILE", kConnecting, kHonoured, "A file whose first line is the password"},
    {"connection-param-file", "FILE", kConnecting, kHonoured,
     "A properties file of connection parameters"},
    {"password-alias", "ALIAS", kConnecting, kRefused,
     "Java key stores cannot be read; use --password-file"},
    {"verbose", "", kAny, kHonoured, "Logs more"},
    {"help", "", kAny, kHonoured, "Describes the tool"},
    {"driver", "CLASS", kConnecting, kAccepted},
    {"connection-manager", "CLASS", kConnecting, kAccepted},
    {"hadoop-home", "DIR", kConnecting, kAccepted},
    {"hadoop-mapred-home", "DIR", kConnecting, kAccepted},
    {"skip-dist-cache", "", kConnecting, kAccepted},
    {"temporary-rootdir", "DIR", kConnecting, kAccepted},
    {"relaxed-isolation", "", kConnecting, kAccepted},
    {"metadata-transaction-isolation-level", "LEVEL", kConnecting, kAccepted},
    {"oracle-escaping-disabled", "BOOLEAN", kConnecting, kAccepted},
    {"parquet-configurator-implementation", "NAME", kConnecting, kAccepted},
    {"throw-on-error", "", kAny, kAccepted},
    {"table", "TABLE", kImport | kExport | kCreateHiveTable, kHonoured, "The table"},
    {"columns", "A,B", kImport | kExport, kHonoured, "These columns, in this order"},
    {"query", "SQL", kImport | kEval, kHonoured, "The statement, also as -e"},
    {"where", "CONDITION", kImport, kHonoured, "Only the rows that meet it"},
    {"split-by", "COLUMN", kImport, kHonoured, "The column whose ranges become the part files"},
    {"split-limit", "SIZE", kImport, kHonoured,
     "The widest range of a part file, in seconds for times"},
    {"boundary-query", "SQL", kImport, kHonoured,
     "Gives the least and the greatest value to split"},
    {"target-dir", "DIR", kImport, kHonoured, "The folder to write"},
    {"append", "", kImport, kHonoured, "Adds part files to a folder that exists"},
    {"delete-target-dir", "", kImport, kHonoured, "Replaces a folder that exists"},
    {"incremental", "MODE", kImport, kHonoured, "append or lastmodified"},
    {"check-column", "COLUMN", kImport, kHonoured, "The column that tells new rows"},
    {"last-value", "VALUE", kImport, kHonoured, "Where the last import ended"},
    {"merge-key", "COLUMN", kImport | kMerge, kHonoured,
     "A new row replaces the old one with its key"},
    {"exclude-tables", "A,B", kImportAll, kHonoured, "Tables to leave out"},
    {"num-mappers", "N", kImports, kHonoured, "How many ranges to split into (4), also as -m"},
    {"autoreset-to-one-mapper", "", kImports, kHonoured,
     "One part file for a table without a primary key"},
    {"warehouse-dir", "DIR", kImports, kHonoured, "The folder in which each table gets its own"},
    {"as-textfile", "", kImports, kHonoured, "Delimited text, the default"},
    {"as-avrodatafile", "", kImports, kHonoured, "Avro data files"},
    {"as-parquetfile", "", kImports, kHonoured, "Parquet files"},
    {"compress", "", kImports, kHonoured, "Compresses the files, also as -z"},
    {"compression-codec", "CODEC", kImports, kHonoured,
     "gzip, bzip2, snappy or deflate, or Hadoop's class for one"},
    {"hive-drop-import-delims", "", kImports, kHonoured, "Drops line breaks and \\01 from text"},
    {"hive-delims-replacement", "TEXT", kImports, kHonoured,
     "Replaces line breaks and \\01 in text"},
    {"as-sequencefile", "", kImports, kRefused, kNoFormat},
    {"as-binaryfile", "", kImports, kRefused, kNoFormat},
    {"direct-split-size", "BYTES", kImports, kAccepted},
    {"inline-lob-limit", "BYTES", kImports, kAccepted},
    {"fetch-size", "ROWS", kImports, kAccepted},
    {"direct", "", kMoving, kAccepted},
    {"mapreduce-job-name", "NAME", kMoving, kAccepted},
    {"outdir", "DIR", kMoving, kAccepted},
    {"bindir", "DIR", kMoving, kAccepted},
    {"package-name", "NAME", kMoving, kAccepted},
    {"escape-mapping-column-names", "BOOLEAN", kMoving, kAccepted},
    {"delete-compile-dir", "", kMoving, kAccepted},
    {"jar-file", "FILE", kMoving | kMerge, kAccepted},
    {"class-name", "NAME", kMoving | kMerge, kAccepted},
    {"fields-terminated-by", "CHAR", kReachingHive, kHonoured, "Between fields (a comma)"},
    {"lines-terminated-by", "CHAR", kReachingHive, kHonoured, "After each record (a line feed)"},
    {"enclosed-by", "CHAR", kMoving, kHonoured, "Around every field"},
    {"optionally-enclosed-by", "CHAR", kMoving, kHonoured, "Around a field that holds a delimiter"},
    {"escaped-by", "CHAR", kMoving, kHonoured, "Before a character that would end a field"},
    {"mysql-delimiters", "", kMoving, kHonoured,
     "Commas, line feeds, backslashes and optional single quotes"},
    {"null-string", "TEXT", kMoving, kHonoured, "Written for NULL in a text column (null)"},
    {"null-non-string", "TEXT", kMoving, kHonoured, "Written for NULL in any other column (null)"},
    {"input-fields-terminated-by", "CHAR", kMoving, kHonoured, "The same, for files that are read"},
    {"input-lines-terminated-by", "CHAR", kMoving, kHonoured, "The same, for files that are read"},
    {"input-enclosed-by", "CHAR", kMoving, kHonoured, "The same, for files that are read"},
    {"input-optionally-enclosed-by", "CHAR", kMoving, kHonoured,
     "The same, for files that are read"},
    {"input-escaped-by", "CHAR", kMoving, kHonoured, "The same, for files that are read"},
    {"input-null-string", "TEXT", kMoving, kHonoured, "The same, for files that are read"},
    {"input-null-non-string", "TEXT", kMoving, kHonoured, "The same, for files that are read"},
    {"map-column-java", "COLUMN=TYPE,...", kMoving, kHonoured,
     "Treats columns as other Java types"},
    {"validate", "", kImport | kExport, kHonoured, "Compares the row counts of both sides"},
    {"validator", "CLASS", kImport | kExport, kRefused, kNoJava},
    {"validation-threshold", "CLASS", kImport | kExport, kRefused, kNoJava},
    {"validation-failurehandler", "CLASS", kImport | kExport, kRefused, kNoJava},
    {"hive-import", "", kImports, kHonoured,
     "Loads a table in Hive, which is made if it is missing"},
    {"hive-table", "TABLE", kMakingHiveTables, kHonoured,
     "That table, by default named as the source's"},
    {"hive-database", "NAME", kMakingHiveTables, kHonoured, "Its database"},
    {"hive-overwrite", "", kMakingHiveTables, kHonoured,
     "Replaces the rows of the table or the partition"},
    {"create-hive-table", "", kMakingHiveTables, kHonoured, "Fails if the table exists"},
    {"hive-partition-key", "COLUMN", kReachingHive, kHonoured, "What the table is partitioned by"},
    {"hive-partition-value", "VALUE", kMoving, kHonoured, "The partition"},
    {"external-table-dir", "DIR", kMakingHiveTables, kHonoured,
     "Makes an external table over this folder"},
    {"map-column-hive", "COLUMN=TYPE,...", kReachingHive, kHonoured,
     "Types for the columns of a table that is made"},
    {"hs2-url", "URL", kReachingHive, kHonoured, "The HiveServer2"},
    {"hs2-user", "NAME", kReachingHive, kHonoured, "Its user"},
    {"hs2-password", "PASSWORD", kReachingHive, kHonoured, "Its password"},
    {"hs2-keytab", "FILE", kReachingHive, kRefused,
     "get a ticket with kinit, and reach HiveServer2 over HTTP"},
    {"hive-home", "DIR", kReachingHive, kHonoured, "Where conf/hive-site.xml is"},
    {"hcatalog-table", "TABLE", kMoving, kHonoured, "The table in Hive to load or to export"},
    {"hcatalog-database", "NAME", kMoving, kHonoured, "Its database"},
    {"hcatalog-partition-keys", "A,B", kMoving, kHonoured,
     "The first keys that it is partitioned by"},
    {"hcatalog-partition-values", "A,B", kMoving, kHonoured, "Their values"},
    {"create-hcatalog-table", "", kImports, kHonoured, "Makes the table, and fails if it exists"},
    {"drop-and-create-hcatalog-table", "", kImports, kHonoured, "Drops the table first"},
    {"hcatalog-storage-stanza", "TEXT", kImports, kHonoured, "How it is stored (STORED AS RCFILE)"},
    {"hcatalog-external-table", "", kImports, kHonoured, "Makes it an external table"},
    {"hcatalog-home", "DIR", kMoving, kAccepted},
    {"hbase-table", "TABLE", kImports, kHonoured, "Imports into this HBase table"},
    {"column-family", "NAME", kImports, kHonoured, "The family of its cells"},
    {"hbase-row-key", "A,B", kImports, kHonoured,
     "The row key's columns; by default --split-by, or else the primary key"},
    {"hbase-create-table", "", kImports, kHonoured,
     "Makes the table and the family if they are missing"},
    {"hbase-bulkload", "", kImports, kHonoured, "Loads the same cells, by plain puts"},
    {"hbase-null-incremental-mode", "MODE", kImports, kHonoured,
     "Whether a NULL leaves its cell (ignore) or removes it (delete, the default)"},
    {"accumulo-table", "TABLE", kImports, kRefused, kNoAccumulo},
    {"accumulo-column-family", "NAME", kImports, kRefused, kNoAccumulo},
    {"accumulo-row-key", "COLUMN", kImports, kRefused, kNoAccumulo},
    {"accumulo-visibility", "TEXT", kImports, kRefused, kNoAccumulo},
    {"accumulo-create-table", "", kImports, kRefused, kNoAccumulo},
    {"accumulo-batch-size", "BYTES", kImports, kRefused, kNoAccumulo},
    {"accumulo-max-latency", "MILLIS", kImports, kRefused, kNoAccumulo},
    {"accumulo-zookeepers", "HOSTS", kImports, kRefused, kNoAccumulo},
    {"accumulo-instance", "NAME", kImports, kRefused, kNoAccumulo},
    {"accumulo-user", "NAME", kImports, kRefused, kNoAccumulo},
    {"accumulo-password", "PASSWORD", kImports, kRefused, kNoAccumulo},
    {"export-dir", "DIR", kExport, kHonoured, "The folder or file to read"},
    {"update-key", "A,B", kExport, kHonoured, "Updates the rows that have these keys"},
    {"update-mode", "MODE", kExport, kHonoured, "updateonly or allowinsert"},
    {"staging-table", "TABLE", kExport, kHonoured, "A table that must be empty"},
    {"clear-staging-table", "", kExport, kHonoured, "Empties the staging table first"},
    {"num-mappers", "N", kExport, kAccepted},
    {"batch", "", kExport, kAccepted},
    {"call", "PROCEDURE", kExport, kRefused, "an export cannot call a procedure; use --table"},
    {"create", "JOB", kJob, kHonoured, "Saves the command that follows a lone --"},
    {"exec", "JOB", kJob, kHonoured, "Runs a job, with any flags that follow a lone --"},
    {"show", "JOB", kJob, kHonoured, "Prints a job's settings"},
    {"delete", "JOB", kJob, kHonoured, "Deletes a job"},
    {"list", "", kJob, kHonoured, "Lists the jobs"},
    {"meta-connect", "JDBC-URL", kJob, kHonoured, "The database that keeps the jobs"},
    {"meta-username", "NAME", kJob, kHonoured, "Its user"},
    {"meta-password", "PASSWORD", kJob, kHonoured, "Its password"},
    {"new-data", "DIR", kMerge, kHonoured, "The newer rows"},
    {"onto", "DIR", kMerge, kHonoured, "The older rows"},
    {"target-dir", "DIR", kMerge, kHonoured, "The folder to write"},
};

}  // namespace

std::span<const Flag> all_flags() { return kFlags; }

const Flag* find_flag(std::string_view name, Tools tools) {
  for (const auto& [letter, word] : kLetters) {
    if (name == letter) name = word;
  }
  for (const Flag& flag : kFlags) {
    if (flag.name == name && (flag.tools & tools) != 0) return &flag;
  }
  return nullptr;
}

}  // namespace decant::sqoop
