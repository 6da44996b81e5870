import { ListPlus } from "lucide-react";
import { useState } from "react";
import type { OptionSpec } from "../catalog/catalog";
import { titleOf } from "../catalog/titles";
import type { Value, Values } from "../document/drawing";
import { itemsOf, textOf, valueOf, withValue } from "../document/values";
import { Button } from "../ui/Button";
import { Labelled } from "../ui/Labelled";
import { type ControlProps, offeredIn } from "./control";
import { useForm } from "./FormContext";
import { Grid } from "./Grid";
import { OptionControl } from "./OptionControl";
import { OptionRows } from "./OptionsForm";

const ALWAYS_SHOWN = 3;

const needsRoom = ({ kind, role }: OptionSpec) =>
  kind === "list" || ["sql", "javascript"].includes(role);

function widthOf({ kind, role }: OptionSpec) {
  if (kind === "flag" || kind === "number") return "narrow";
  return role === "path" || role === "long" ? "wide" : undefined;
}

/** What a spreadsheet's cell means for an option. */
function pastedValue(spec: OptionSpec, text: string): Value {
  const word = text.trim().toLowerCase();
  if (spec.kind === "flag") return String(["y", "yes", "true", "1", "x"].includes(word));
  if (spec.kind === "texts") return text.split(",").map((each) => each.trim());
  if (spec.kind !== "choice") return text;
  return word === "" ? spec.default : word.replace("bignumber", "decimal").replaceAll(" ", "_");
}

/** Items that are too big for a row of a grid, each as a small form. */
function ItemCards({ spec, label, value, onChange }: ControlProps) {
  const items = itemsOf(value);
  const specs = offeredIn(useForm().syntax, spec.items);
  return (
    <div role="group" aria-label={label} className="grid">
      {items.map((item, index) => (
        <div key={index} className="nested">
          <Labelled
            label={`${index + 1} of ${items.length}`}
            aside={
              <Button look="quiet" small onClick={() => onChange(items.toSpliced(index, 1))}>
                Remove
              </Button>
            }
          />
          <OptionRows
            specs={specs}
            values={item}
            onChange={(next) => onChange(items.with(index, next))}
          />
        </div>
      ))}
      <div className="row">
        <Button small icon={ListPlus} onClick={() => onChange([...items, {}])}>
          Add
        </Button>
      </div>
    </div>
  );
}

export function ListGrid(props: ControlProps) {
  const { spec, label, value, onChange } = props;
  const form = useForm();
  const [showsAll, setShowsAll] = useState(false);
  const specs = offeredIn(form.syntax, spec.items);
  if (specs.some(needsRoom)) return <ItemCards {...props} />;
  const rows = itemsOf(value);
  const isUsed = (each: OptionSpec) =>
    each.required || rows.some((row) => row[each.key] !== undefined);
  const usual = specs.filter((each, index) => index < ALWAYS_SHOWN || isUsed(each));
  const columns = showsAll ? specs : usual;

  const fieldKey = specs.find(({ role }) => role === "field")?.key;
  const missing = form.mainFields.filter(
    ({ name }) => fieldKey && !rows.some((row) => textOf(row[fieldKey]) === name),
  );
  const first = specs[0];
  const rowFor = (name: string): Values => ({
    ...(first?.required && first.kind === "text" && { [first.key]: name }),
    [fieldKey ?? ""]: name,
  });
  return (
    <Grid<Values>
      label={label}
      headings={columns.map((each) => ({
        title: titleOf(each.key),
        help: each.help,
        width: widthOf(each),
      }))}
      rows={rows}
      emptyRow={{}}
      onChange={onChange}
      withText={(row, column, text) => {
        const each = columns[column];
        return each ? withValue(row, each, pastedValue(each, text)) : row;
      }}
      cell={(row, column, cellLabel, change) => {
        const each = columns[column];
        if (!each) return null;
        const set = (next: Value) => change(withValue(row, each, next));
        return (
          <OptionControl
            compact
            spec={each}
            label={cellLabel}
            value={valueOf(each, row)}
            onChange={set}
          />
        );
      }}
    >
      {missing.length > 0 && (
        <Button
          small
          icon={ListPlus}
          onClick={() => onChange([...rows, ...missing.map(({ name }) => rowFor(name))])}
        >
          Add incoming fields
        </Button>
      )}
      {rows.length > 0 && usual.length < specs.length && (
        <Button look="quiet" small onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Fewer columns" : `All ${specs.length} columns`}
        </Button>
      )}
    </Grid>
  );
}
