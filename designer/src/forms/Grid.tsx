import { ArrowUp, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../ui/Button";
import { cellsIn } from "./spreadsheet";

const PAGE = 100;

interface Props<Row> {
  label: string;
  headings: { title: string; help?: string; width?: "narrow" | "wide" }[];
  rows: Row[];
  emptyRow: Row;
  cell: (row: Row, column: number, label: string, onChange: (row: Row) => void) => ReactNode;
  /** The row with a pasted text in one of its cells. */
  withText: (row: Row, column: number, text: string) => Row;
  onChange: (rows: Row[]) => void;
  /** More buttons, below it. */
  children?: ReactNode;
}

/** Rows to edit, add, move and remove. A paste from a spreadsheet fills cells from the one at hand. */
export function Grid<Row>({
  label,
  headings,
  rows,
  emptyRow,
  cell,
  withText,
  onChange,
  children,
}: Props<Row>) {
  const [shown, setShown] = useState(PAGE);
  const paste = (cells: string[][] | undefined, top: number, left: number) => {
    if (!cells) return;
    const pasted = cells.map((texts, index) =>
      texts.reduce(
        (row, text, offset) => withText(row, left + offset, text),
        rows[top + index] ?? emptyRow,
      ),
    );
    onChange(rows.toSpliced(top, pasted.length, ...pasted));
  };
  const moveUp = (row: Row, index: number) =>
    onChange(rows.toSpliced(index, 1).toSpliced(index - 1, 0, row));
  return (
    <div
      role="group"
      aria-label={label}
      className="grid"
      onPaste={(event) => paste(cellsIn(event), rows.length, 0)}
    >
      {rows.length > 0 && (
        <div className="grid-cells">
          <table>
            <thead>
              <tr>
                {headings.map(({ title, help, width }, column) => (
                  <th key={column} title={help} className={width}>
                    {title}
                  </th>
                ))}
                <th className="row-actions" />
              </tr>
            </thead>
            <tbody>
              {rows.slice(0, shown).map((row, index) => (
                <tr key={index}>
                  {headings.map(({ title }, column) => (
                    <td key={column} onPaste={(event) => paste(cellsIn(event), index, column)}>
                      {cell(row, column, `${title} ${index + 1}`, (next) =>
                        onChange(rows.with(index, next)),
                      )}
                    </td>
                  ))}
                  <td className="row-actions">
                    <Button
                      look="quiet"
                      small
                      icon={ArrowUp}
                      label="Move up"
                      tabIndex={-1}
                      disabled={index === 0}
                      onClick={() => moveUp(row, index)}
                    />
                    <Button
                      look="quiet"
                      small
                      icon={X}
                      label={`Remove row ${index + 1}`}
                      onClick={() => onChange(rows.toSpliced(index, 1))}
                    />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      <div className="row wrap">
        {rows.length > shown ? (
          <Button small onClick={() => setShown(Infinity)}>
            Show all {rows.length} rows
          </Button>
        ) : (
          <Button
            small
            icon={Plus}
            title="Rows can be pasted from a spreadsheet, too"
            onClick={() => {
              setShown(Infinity);
              onChange([...rows, emptyRow]);
            }}
          >
            Add row
          </Button>
        )}
        {children}
      </div>
    </div>
  );
}
