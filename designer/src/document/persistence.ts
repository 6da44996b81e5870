import { call } from "../api/client";
import { toastFailure } from "../ui/toasts";
import type { Edit } from "./drawing";
import { currentEdit, load, markSaved, useDocument } from "./store";
import { fetchFile } from "./wire";

const DRAFT_DELAY_MS = 300;
const LARGEST_KEEPALIVE = 60_000;

let queue: Promise<unknown> = Promise.resolve();
let pending: { draft: object; timer: number } | undefined;

/** Drafts, saves and opens reach the server in the order in which they were asked for. */
function inTurn<Result>(action: () => Promise<Result>): Promise<Result> {
  const result = queue.then(action);
  queue = result.catch(() => undefined);
  return result;
}

let draftsUnderWay = 0;
let lastDraftFailed = false;

function sendDraft(): void {
  if (!pending) return;
  const { draft, timer } = pending;
  clearTimeout(timer);
  pending = undefined;
  draftsUnderWay++;
  inTurn(() => call("draft", draft))
    .then(
      () => (lastDraftFailed = false),
      (error: unknown) => {
        if (!lastDraftFailed) toastFailure(error);
        lastDraftFailed = true;
      },
    )
    .finally(() => draftsUnderWay--);
}

function draftOf(edit: Edit, unsaved: boolean): object {
  return { ...edit, drawing: unsaved ? edit.drawing : null };
}

/** From now on the server keeps each unsaved edit, so that closing the tab loses none. */
export function keepDrafts(): void {
  useDocument.subscribe(({ edit, unsaved }, before) => {
    if (!edit || edit === before.edit || edit.base !== before.edit?.base) return;
    if (!unsaved && !before.unsaved) return;
    clearTimeout(pending?.timer);
    pending = {
      draft: draftOf(edit, unsaved),
      timer: window.setTimeout(sendDraft, DRAFT_DELAY_MS),
    };
  });
  window.addEventListener("beforeunload", (event) => {
    const { edit, unsaved } = useDocument.getState();
    if (!edit || !(pending || draftsUnderWay > 0 || lastDraftFailed)) return;
    const draft = draftOf(edit, unsaved);
    const fits = new Blob([JSON.stringify(draft)]).size < LARGEST_KEEPALIVE;
    call("draft", draft, fits).catch(() => undefined);
    if (!fits || lastDraftFailed) event.preventDefault();
  });
}

export async function draftsSent(): Promise<void> {
  sendDraft();
  await queue;
}

/** Resolves to whether unsaved edits were brought back. */
export function openFile(path: string, discard = false): Promise<boolean> {
  sendDraft();
  return inTurn(async () => {
    const how = discard ? { saved: true, discard: currentEdit().tab } : {};
    const { edit, unsaved } = await fetchFile(path, how);
    load(edit, unsaved);
    return unsaved;
  });
}

/** Shows what another program has written to the file, unless there are edits to lose. */
export function refreshFile(): Promise<void> {
  return inTurn(async () => {
    const before = currentEdit();
    if (useDocument.getState().unsaved) return;
    const { edit, unsaved } = await fetchFile(before.path, { saved: true });
    if (currentEdit() === before && edit.revision !== before.revision) load(edit, unsaved);
  });
}

/** With `as`, writes a new file and leaves the open one as it is on disk. */
export function saveFile(as?: string): Promise<void> {
  sendDraft();
  return inTurn(async () => {
    const edit = currentEdit();
    const { revision } = await call<{ revision: string }>("save", { ...edit, as });
    if (as === undefined && currentEdit().base === edit.base) markSaved(edit.drawing, revision);
  });
}
