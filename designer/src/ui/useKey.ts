import { useEffect, useEffectEvent } from "react";

/** Whether keys and the clipboard belong to a text field or a dialog just now. */
export function isTyping(): boolean {
  const fields = "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]";
  return document.activeElement?.matches(fields) === true || hasDialog();
}

const hasDialog = () => document.querySelector("dialog[open]") !== null;

function nameOf(event: KeyboardEvent): string {
  const command = event.ctrlKey || event.metaKey;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  return `${command ? "Ctrl+" : ""}${command && event.shiftKey ? "Shift+" : ""}${key}`;
}

const WORK_WHILE_TYPING = ["Ctrl+s", "Ctrl+Enter", "F9"];

/** Takes names such as "Ctrl+Shift+z", with a blank between several. Cmd counts as Ctrl. */
export function useKey(keys: string, action: () => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const name = nameOf(event);
    if (!keys.split(" ").includes(name) || event.altKey || hasDialog()) return;
    if (isTyping() && !WORK_WHILE_TYPING.includes(name)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, []);
}
