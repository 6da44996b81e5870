import { useEffect } from "react";
import { copyText, paste } from "../document/clipboard";
import { removeParts } from "../document/hops";
import { change, currentEdit, redo, select, undo, useDocument } from "../document/store";
import { isTyping, useKey } from "../ui/useKey";

const selectedText = () => copyText(currentEdit(), useDocument.getState().selection);

function removeSelection(): void {
  change((drawing) => removeParts(drawing, useDocument.getState().selection));
}

function selectAll(): void {
  const { elements, notes } = currentEdit().drawing;
  select(...[...elements, ...notes].map(({ id }) => id));
}

function pasteText(text: string): void {
  const pasted = paste(text, currentEdit());
  if (!pasted || pasted.ids.length === 0) return;
  change(() => pasted.drawing);
  select(...pasted.ids);
}

function onClipboard(event: ClipboardEvent): void {
  if (isTyping() || event.defaultPrevented) return;
  if (event.type === "paste") return pasteText(event.clipboardData?.getData("text/plain") ?? "");
  const text = selectedText();
  // Text that is marked, in the log or a preview, is copied as usual.
  if (text === "" || getSelection()?.toString()) return;
  event.preventDefault();
  event.clipboardData?.setData("text/plain", text);
  if (event.type === "cut") removeSelection();
}

export function useEditingKeys(): void {
  useKey("Ctrl+z", undo);
  useKey("Ctrl+Shift+z Ctrl+y", redo);
  useKey("Ctrl+a", selectAll);
  useKey("Ctrl+d", () => pasteText(selectedText()));
  useKey(
    "Delete Backspace",
    () => !document.activeElement?.closest(".inspector") && removeSelection(),
  );
  useKey("Escape", () => select());
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["copy", "cut", "paste"] as const) {
      document.addEventListener(type, onClipboard, { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
}
