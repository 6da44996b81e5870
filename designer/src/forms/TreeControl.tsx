import { Plus, X } from "lucide-react";
import type { Value } from "../document/drawing";
import { isMap, textOf } from "../document/values";
import { Button } from "../ui/Button";

interface Props {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

const EMPTY: Record<string, Value> = { Text: "", List: [], "Named values": {} };

type Member = [name: string, value: Value];

function Members({ label, value, onChange }: Props) {
  const isNamed = isMap(value);
  const members = Object.entries(value ?? []) as Member[];
  const set = (next: Member[]) =>
    onChange(isNamed ? Object.fromEntries(next) : next.map(([, each]) => each));
  return (
    <div className="nested">
      {members.map(([name, member], index) => (
        <div key={index} className="row top">
          {isNamed && (
            <input
              aria-label={`${label} name ${index + 1}`}
              placeholder="Name"
              value={name}
              onChange={(event) => set(members.with(index, [event.target.value, member]))}
            />
          )}
          <TreeControl
            label={`${label} ${index + 1}`}
            value={member}
            onChange={(next) => set(members.with(index, [name, next]))}
          />
          <Button
            look="quiet"
            icon={X}
            label="Remove"
            onClick={() => set(members.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div className="row">
        <Button small icon={Plus} onClick={() => set([...members, ["", ""]])}>
          Add
        </Button>
      </div>
    </div>
  );
}

/** For an option whose schema leaves its shape open: a text, a list or named values, to any depth. */
export function TreeControl(props: Props) {
  const { label, value, onChange } = props;
  const shape = isMap(value) ? "Named values" : Array.isArray(value) ? "List" : "Text";
  return (
    <div className="tree">
      <select
        aria-label={`${label} shape`}
        value={shape}
        onChange={(event) => onChange(EMPTY[event.target.value] ?? "")}
      >
        {Object.keys(EMPTY).map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
      {shape === "Text" ? (
        <input
          aria-label={label}
          value={textOf(value)}
          onChange={(event) => onChange(event.target.value)}
        />
      ) : (
        <Members {...props} />
      )}
    </div>
  );
}
