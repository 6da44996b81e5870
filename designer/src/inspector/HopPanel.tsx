import { Trash2 } from "lucide-react";
import type { Hop } from "../document/drawing";
import { endsOf, kindOf, kindsFor, removeParts, setHopKind, updateHop } from "../document/hops";
import { change, useEdit } from "../document/store";
import { Button } from "../ui/Button";
import { Labelled } from "../ui/Labelled";
import { Prose } from "../ui/Prose";
import { Switch } from "../ui/Switch";
import { Panel } from "./Panel";

export function HopPanel({ hop }: { hop: Hop }) {
  const { drawing, syntax } = useEdit();
  const [from, to] = endsOf(drawing, hop);
  const current = kindOf(drawing, hop).id;
  const canDisable = drawing.kind === "transformation" || syntax === "kettle";
  return (
    <Panel heading={`${from.name} → ${to.name}`}>
      <div className="choices" role="radiogroup" aria-label="Kind of hop">
        {kindsFor(drawing, hop).map((kind) => (
          <label key={kind.id} className="choice">
            <input
              type="radio"
              name="hop"
              aria-label={kind.title}
              checked={kind.id === current}
              onChange={() => change((now) => setHopKind(now, hop, kind))}
            />
            <span>
              <b>{kind.title}</b>
              <small>
                <Prose text={kind.help} />
              </small>
            </span>
          </label>
        ))}
      </div>
      {canDisable && (
        <Labelled
          label="Enabled"
          help="A hop that is switched off stays drawn, and carries nothing."
        >
          <Switch
            label="Enabled"
            checked={hop.enabled}
            onChange={(enabled) => change((now) => updateHop(now, hop.id, { enabled }))}
          />
        </Labelled>
      )}
      <div className="row">
        <Button icon={Trash2} onClick={() => change((now) => removeParts(now, [hop.id]))}>
          Delete
        </Button>
      </div>
    </Panel>
  );
}
