import { create } from "zustand";
import { call } from "../api/client";
import { draftsSent } from "../document/persistence";

export interface ListedFile {
  path: string;
  kind: "transformation" | "job";
  unsaved: boolean;
}

export interface Folder {
  path: string;
  files: ListedFile[];
}

/** The designer's folder, as it was last fetched. */
export const useFolder = create<Folder>(() => ({ path: "", files: [] }));

export async function fetchFolder(): Promise<Folder> {
  await draftsSent();
  const folder = await call<Folder>("folder");
  useFolder.setState(folder);
  return folder;
}
