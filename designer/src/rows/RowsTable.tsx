import { memo, useMemo, useState } from "react";
import type { Table } from "../api/tasks";
import { counted } from "../ui/format";
import { isNumeric, type Profile, profileOf } from "./profile";
import "./rows.css";

const PAGE = 50;

function ColumnProfile({ profile: { nullShare, range, bars } }: { profile: Profile }) {
  const most = Math.max(1, ...bars.map(({ count }) => count));
  const percent = nullShare > 0 && nullShare < 0.01 ? "<1" : Math.floor(nullShare * 100);
  return (
    <>
      <div className="histogram">
        {bars.map(({ label, count }, index) => (
          <i
            key={index}
            title={count > 0 ? `${label}: ${counted(count, "row")}` : undefined}
            style={{ height: count > 0 ? `${15 + (85 * count) / most}%` : 1 }}
          />
        ))}
      </div>
      <div className="column-facts">
        <span title={range}>{range}</span>
        <span className={nullShare > 0 ? "has-nulls" : undefined}>{percent}% null</span>
      </div>
    </>
  );
}

/** Rows under each column's type, histogram, range and share of NULLs. More appear on scrolling. */
export const RowsTable = memo(function RowsTable({ table }: { table: Table }) {
  const [shown, setShown] = useState(PAGE);
  const profiles = useMemo(() => table.fields.map((_, index) => profileOf(table, index)), [table]);
  return (
    <div
      className="rows-table"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        if (scrollHeight - scrollTop < 2 * clientHeight) setShown(shown + PAGE);
      }}
    >
      <table aria-label="Rows">
        <thead>
          <tr>
            <th />
            {table.fields.map(({ name, type }, index) => (
              <th key={index}>
                <div className="column-name">
                  <b title={name}>{name}</b>
                  <small>{type}</small>
                </div>
                {table.rows.length > 0 && profiles[index] && (
                  <ColumnProfile profile={profiles[index]} />
                )}
              </th>
            ))}
            <th className="filler" />
          </tr>
        </thead>
        <tbody>
          {table.rows.slice(0, shown).map((row, number) => (
            <tr key={number}>
              <th>{number + 1}</th>
              {row.map((cell, index) => (
                <td
                  key={index}
                  title={cell !== null && cell.length > 30 ? cell : undefined}
                  className={isNumeric(table.fields[index]?.type ?? "") ? "number" : undefined}
                >
                  {cell ?? <i>null</i>}
                </td>
              ))}
              <td className="filler" aria-hidden />
            </tr>
          ))}
        </tbody>
      </table>
      {table.rows.length === 0 && <p className="padded muted">There are no rows.</p>}
    </div>
  );
});
