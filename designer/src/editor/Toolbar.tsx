import { useReactFlow } from "@xyflow/react";
import { ChevronRight, Network, Redo2, Settings2, StickyNote, Undo2 } from "lucide-react";
import { Fragment } from "react";
import { linkTo } from "../app/route";
import { FIT, usePointInView } from "../canvas/view";
import { newId } from "../document/drawing";
import { moveParts } from "../document/elements";
import { autoLayout } from "../document/layout";
import { change, redo, select, undo, useDocument, useEdit } from "../document/store";
import { RunButton } from "../running/RunButton";
import { Button } from "../ui/Button";
import { useKey } from "../ui/useKey";
import { SaveButton } from "./SaveButton";

export function Toolbar({ trail, onSettings }: { trail: string[]; onSettings: () => void }) {
  const { path, drawing, syntax } = useEdit();
  const { past, future } = useDocument();
  const flow = useReactFlow();
  const pointInView = usePointInView();
  const fit = () => void flow.fitView({ ...FIT, duration: 200 });
  const tidy = () => {
    change((now) => moveParts(now, autoLayout(now)));
    setTimeout(fit, 50);
  };
  const addNote = () => {
    const note = { id: newId(), text: "", ...pointInView(0.1, 0.1) };
    change((now) => ({ ...now, notes: [...now.notes, note] }));
    select(note.id);
  };
  useKey("l", tidy);
  useKey("n", addNote);
  useKey("f", fit);
  return (
    <header className="toolbar row">
      <nav className="row trail" aria-label="Trail">
        <a href={linkTo({ screen: "files" })}>Files</a>
        {trail.map((each, index) => (
          <Fragment key={index}>
            <ChevronRight size={14} />
            <a href={linkTo({ screen: "edit", name: each, trail: trail.slice(0, index) })}>
              {each}
            </a>
          </Fragment>
        ))}
        <ChevronRight size={14} />
        <h1>{path}</h1>
        <span className="badge">
          {syntax === "kettle" ? "Kettle" : "YAML"} {drawing.kind}
        </span>
      </nav>
      <span className="spacer" />
      <Button look="quiet" icon={Undo2} label="Undo" disabled={past.length === 0} onClick={undo} />
      <Button
        look="quiet"
        icon={Redo2}
        label="Redo"
        disabled={future.length === 0}
        onClick={redo}
      />
      <Button look="quiet" icon={Network} label="Auto layout" onClick={tidy} />
      <Button look="quiet" icon={StickyNote} label="Add a note" onClick={addNote} />
      <Button look="quiet" icon={Settings2} onClick={onSettings}>
        Settings
      </Button>
      <span className="divider" />
      <SaveButton />
      <RunButton />
    </header>
  );
}
