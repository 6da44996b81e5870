import { useRef, useState } from "react";
import { command } from "../api/process";
import { useAction } from "../api/useAction";
import type { CopyReport } from "./plan";

/** One run of a copy or of a saved job. */
export function useCopyRun(onEnd?: () => void) {
  const { busy, error, attempt } = useAction();
  const [log, setLog] = useState<string[]>([]);
  const [report, setReport] = useState<CopyReport | null>();
  const stopping = useRef<AbortController>(null);
  const start = (request: object) => {
    stopping.current = new AbortController();
    const onLog = (lines: string[]) => setLog((before) => [...before, ...lines]);
    const watch = { signal: stopping.current.signal, onLog };
    setLog([]);
    setReport(undefined);
    attempt(() => command<CopyReport | null>(request, watch).then(setReport).finally(onEnd));
  };
  return { busy, error, log, report, start, stop: () => stopping.current?.abort() };
}

export type CopyRun = ReturnType<typeof useCopyRun>;
