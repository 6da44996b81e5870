/** Something that a user should know, as decant reports it. */
export interface Diagnostic {
  severity: "error" | "warning" | "note";
  code: string;
  message: string;
  step?: string | null;
  file?: string | null;
  line?: number;
  field?: string | null;
  help?: string | null;
}

export class Failure extends Error {
  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

export function failure(code: string, message: string, help?: string): Failure {
  return new Failure({ severity: "error", code, message, help });
}

export function diagnosticOf(error: unknown): Diagnostic {
  if (error instanceof Failure) return error.diagnostic;
  return { severity: "error", code: "page", message: String(error) };
}

/** Moves the token out of the address bar, so that no bookmark or screenshot holds it. */
export function takeToken(): void {
  const token = new URLSearchParams(location.search).get("token");
  if (token === null) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.hash);
}

/** With `keepalive`, a small request outlives the tab. */
export async function call<Result>(name: string, body: object = {}, keepalive = false) {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${localStorage.getItem("token") ?? ""}`,
      "Content-Type": "application/json",
    },
    body: JSON.stringify(body),
    keepalive,
  }).catch(() => {
    throw failure("offline", "decant is not answering", "start `decant ui` again");
  });
  if (response.status === 413) throw failure("limit", "this is larger than 64 MB");
  const answer: unknown = await response.json();
  if (!response.ok) throw new Failure((answer as { error: Diagnostic }).error);
  return answer as Result;
}
