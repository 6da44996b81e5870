import { useState } from "react";
import { type Diagnostic, diagnosticOf } from "./client";

/** The state of something that a button does. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Diagnostic>();
  const attempt = (action: () => Promise<unknown>) => {
    setBusy(true);
    setError(undefined);
    action()
      .catch((error: unknown) => setError(diagnosticOf(error)))
      .finally(() => setBusy(false));
  };
  return { busy, error, attempt };
}
