const NAMES =
  "CSV SQL XML JSON YAML HTTP FTP SFTP SSH URL HDFS XSLT XSD DTD ID DBF MD5 JavaScript Excel Parquet Avro Hive HBase Sqoop PostgreSQL MySQL";
const SPELLINGS = new Map(NAMES.split(" ").map((name) => [name.toLowerCase(), name]));

/** "read_csv" as "Read CSV". */
export function titleOf(key: string): string {
  const words = key
    .split("_")
    .map((word) => SPELLINGS.get(word) ?? word)
    .join(" ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}
