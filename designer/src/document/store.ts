import { create } from "zustand";
import type { Drawing, Edit } from "./drawing";

const MOST_UNDO_STEPS = 200;
const TYPING_PAUSE_MS = 1000;

interface DocumentState {
  edit: Edit | null;
  /** The drawing on disk, as JSON; empty where that is not known. */
  saved: string;
  unsaved: boolean;
  past: Drawing[];
  future: Drawing[];
  /** Ids of elements, hops and notes. */
  selection: string[];
}

/** The file that is open in the editor. */
export const useDocument = create<DocumentState>(() => ({
  edit: null,
  saved: "",
  unsaved: false,
  past: [],
  future: [],
  selection: [],
}));

function opened(edit: Edit | null): Edit {
  if (!edit) throw new Error("no file is open");
  return edit;
}

export const currentEdit = () => opened(useDocument.getState().edit);
export const useEdit = () => useDocument((state) => opened(state.edit));
export const useDrawing = () => useEdit().drawing;

export function load(edit: Edit, unsaved: boolean): void {
  const saved = unsaved ? "" : JSON.stringify(edit.drawing);
  useDocument.setState({ edit, saved, unsaved, past: [], future: [], selection: [] });
}

function show(drawing: Drawing, past: Drawing[], future: Drawing[]): void {
  const { saved, selection } = useDocument.getState();
  const ids = new Set([...drawing.elements, ...drawing.hops, ...drawing.notes].map(({ id }) => id));
  useDocument.setState({
    edit: { ...currentEdit(), drawing },
    unsaved: JSON.stringify(drawing) !== saved,
    past,
    future,
    selection: selection.every((id) => ids.has(id)) ? selection : [],
  });
}

let last = { topic: "", time: 0 };

/** Changes with the same topic that follow one another quickly, such as keys, are undone as one. */
export function change(revise: (drawing: Drawing) => Drawing, topic = ""): void {
  const before = currentEdit().drawing;
  const after = revise(before);
  if (after === before) return;
  const { past } = useDocument.getState();
  const goesOn = topic !== "" && topic === last.topic && Date.now() - last.time < TYPING_PAUSE_MS;
  last = { topic, time: Date.now() };
  show(after, goesOn ? past : [...past, before].slice(-MOST_UNDO_STEPS), []);
}

export function undo(): void {
  const { past, future } = useDocument.getState();
  const drawing = past.at(-1);
  last = { topic: "", time: 0 };
  if (drawing) show(drawing, past.slice(0, -1), [currentEdit().drawing, ...future]);
}

export function redo(): void {
  const { past, future } = useDocument.getState();
  if (future[0]) show(future[0], [...past, currentEdit().drawing], future.slice(1));
}

export function select(...selection: string[]): void {
  useDocument.setState({ selection });
}

export function markSaved(drawing: Drawing, revision: string): void {
  const saved = JSON.stringify(drawing);
  const edit = { ...currentEdit(), revision };
  useDocument.setState({ edit, saved, unsaved: JSON.stringify(edit.drawing) !== saved });
}
