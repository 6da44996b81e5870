import { useEffect, useEffectEvent, useState } from "react";
import { type Diagnostic, diagnosticOf } from "./client";

export interface Load<Value> {
  /** While it loads again, these are still the last ones. */
  value?: Value;
  error?: Diagnostic;
  loading: boolean;
  reload: () => void;
}

/** Loads whenever `key` changes, and stops the load before. A null key loads nothing. */
export function useLoad<Value>(
  key: string | null,
  load: (signal: AbortSignal) => Promise<Value>,
  delayMs = 0,
): Load<Value> {
  const [turn, setTurn] = useState(0);
  const [done, setDone] = useState<{ wanted: string; value?: Value; error?: Diagnostic }>();
  const wanted = key === null ? null : `${turn} ${key}`;
  const begin = useEffectEvent(async (signal: AbortSignal, wanted: string) => {
    const outcome = await load(signal).then(
      (value) => ({ value }),
      (error: unknown) => ({ error: diagnosticOf(error) }),
    );
    if (!signal.aborted) setDone({ wanted, ...outcome });
  });
  useEffect(() => {
    if (wanted === null) return;
    const controller = new AbortController();
    const timer = setTimeout(() => void begin(controller.signal, wanted), delayMs);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [wanted, delayMs]);
  const reload = () => setTurn((turn) => turn + 1);
  if (wanted === null) return { loading: false, reload };
  return { value: done?.value, error: done?.error, loading: done?.wanted !== wanted, reload };
}
