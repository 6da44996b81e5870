import { useEffect, useMemo } from "react";
import { create } from "zustand";
import type { Diagnostic } from "../api/client";
import { type Check, task } from "../api/tasks";
import { useLoad } from "../api/useLoad";
import { sameName } from "../document/drawing";
import { signatureOf } from "../document/signature";
import { useEdit } from "../document/store";

const TYPING_DELAY_MS = 300;

const NOTHING: Check = {
  problems: [],
  hops: [],
  calls: [],
  variables: [],
  fileConnections: [],
  projectConnections: [],
};

/** What `decant check` says of the open file. `signature` tells which state of it was checked. */
export const useCheck = create<Check & { signature: string; project: number }>(() => ({
  ...NOTHING,
  signature: "",
  project: 0,
}));

/** After a change to decant.yaml. */
export function checkAgain(): void {
  useCheck.setState(({ project }) => ({ project: project + 1 }));
}

export function problemsOf(problems: Diagnostic[], name: string): Diagnostic[] {
  return problems.filter((problem) => sameName(problem.step ?? "", name));
}

/** Checks the open file after each edit. That connects to nothing and runs nothing. */
export function useChecking(): void {
  const edit = useEdit();
  const project = useCheck((state) => state.project);
  const signature = useMemo(() => signatureOf(edit.drawing), [edit.drawing]);
  const { value, error, loading } = useLoad(
    `${project} ${edit.base} ${signature}`,
    (signal) => task("check", { edit }, { signal }),
    TYPING_DELAY_MS,
  );
  useEffect(() => () => useCheck.setState({ ...NOTHING, signature: "" }), [edit.base]);
  useEffect(() => {
    // An edit that the file cannot hold leaves the pickers with what was last known.
    if (!loading) useCheck.setState({ ...(error ? { problems: [error] } : value), signature });
  }, [value, error, loading, signature]);
}
