import type { Value } from "../document/drawing";
import { listOf, textOf } from "../document/values";
import type { ControlProps } from "./control";
import { Grid } from "./Grid";

/** Rows of plain values. An empty cell is NULL. */
export function RowsGrid({
  label,
  value,
  onChange,
  columns,
}: ControlProps & { columns: string[] }) {
  const rows = listOf(value).map(listOf);
  const width = rows.reduce((most, row) => Math.max(most, row.length), Math.max(columns.length, 1));
  const withText = (row: Value[], column: number, text: string) =>
    Array.from({ length: width }, (_, index) =>
      index === column ? text || null : (row[index] ?? null),
    );
  return (
    <Grid<Value[]>
      label={label}
      headings={Array.from({ length: width }, (_, index) => ({
        title: columns[index] || `Value ${index + 1}`,
      }))}
      rows={rows}
      emptyRow={withText([], 0, "")}
      onChange={onChange}
      withText={withText}
      cell={(row, column, cellLabel, change) => (
        <input
          aria-label={cellLabel}
          placeholder={row[column] == null ? "null" : ""}
          value={textOf(row[column])}
          onChange={(event) => change(withText(row, column, event.target.value))}
        />
      )}
    />
  );
}
