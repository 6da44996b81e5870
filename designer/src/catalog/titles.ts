const INITIALISMS = /\b(csv|sql|xml|json|http|ftp|sftp|ssh|url|hdfs|xslt?|xsd|dtd|ldap|id|md5)\b/g;

/** "read_csv" as "Read CSV". */
export function titleOf(key: string): string {
  const words = key
    .replaceAll("_", " ")
    .replace(INITIALISMS, (word) => word.toUpperCase())
    .replace("javascript", "JavaScript");
  return words.charAt(0).toUpperCase() + words.slice(1);
}
