import type { Node, NodeProps } from "@xyflow/react";
import { memo } from "react";
import type { Note } from "../document/drawing";

export type NoteNodeType = Node<{ note: Note }, "note">;

export const NoteNode = memo(function NoteNode({ data: { note } }: NodeProps<NoteNodeType>) {
  return <div className="canvas-note">{note.text.trimEnd() || <i>An empty note</i>}</div>;
});
