import type { ClipboardEvent } from "react";

// A cell in quotes may hold tabs, line ends and doubled quotes.
const CELL = /(?:"((?:[^"]|"")*)"(?=[\t\n])|([^\t\n]*))([\t\n])/g;

/** Takes over a paste of several cells from a spreadsheet, and gives its rows. */
export function cellsIn(event: ClipboardEvent): string[][] | undefined {
  const text = event.clipboardData.getData("text/plain").replace(/\r\n/g, "\n").replace(/\n$/, "");
  const isCode = (event.target as Element).closest(".code-editor") !== null;
  if (isCode || text === "\t" || !/[\t\n]/.test(text)) return undefined;
  event.preventDefault();
  event.stopPropagation();
  const rows: string[][] = [];
  let row: string[] = [];
  for (const [, quoted, bare, end] of `${text}\n`.matchAll(CELL)) {
    row.push(quoted?.replaceAll('""', '"') ?? bare ?? "");
    if (end === "\t") continue;
    rows.push(row);
    row = [];
  }
  return rows;
}
