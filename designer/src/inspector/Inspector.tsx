import { Trash2 } from "lucide-react";
import type { Note } from "../document/drawing";
import { removeParts } from "../document/hops";
import { change, useDocument, useDrawing } from "../document/store";
import { Button } from "../ui/Button";
import { ElementPanel } from "./ElementPanel";
import { HopPanel } from "./HopPanel";
import { Panel } from "./Panel";

function NotePanel({ note }: { note: Note }) {
  const setText = (text: string) =>
    change((drawing) => {
      const notes = drawing.notes.map((each) => (each.id === note.id ? { ...each, text } : each));
      return { ...drawing, notes };
    }, note.id);
  return (
    <Panel heading="Note">
      <textarea
        aria-label="Text"
        rows={10}
        autoFocus={note.text === ""}
        value={note.text}
        onChange={({ target }) => setText(target.value)}
      />
      <div className="row">
        <Button icon={Trash2} onClick={() => change((drawing) => removeParts(drawing, [note.id]))}>
          Delete
        </Button>
      </div>
    </Panel>
  );
}

/** The form of whatever one thing is selected. */
export function Inspector() {
  const { elements, hops, notes } = useDrawing();
  const id = useDocument(({ selection }) => (selection.length === 1 ? selection[0] : undefined));
  const isIt = (part: { id: string }) => part.id === id;
  const [element, hop, note] = [elements.find(isIt), hops.find(isIt), notes.find(isIt)];
  if (element) return <ElementPanel key={id} element={element} />;
  if (hop) return <HopPanel hop={hop} />;
  return note ? <NotePanel key={id} note={note} /> : null;
}
