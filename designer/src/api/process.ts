import { call, failure } from "./client";

/** What a child process of the server has written since it was last asked. */
export interface News {
  output: string[];
  log: string[];
  seen: number;
  status: number | null;
}

const PAUSE_MS = 80;

export async function start(request: object): Promise<number> {
  return (await call<{ id: number }>("start", request)).id;
}

export function stop(id: number): void {
  call("stop", { id }).catch(() => undefined);
}

/** Hands over its lines until it ends, and gives its exit status. */
export async function follow(id: number, onNews: (news: News) => void): Promise<number> {
  for (let seen = 0, turns = 0; ; turns++) {
    const news = await call<News>("news", { id, seen });
    onNews(news);
    if (news.status !== null) return news.status;
    seen = news.seen;
    if (turns > 2) await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  }
}

export interface Watch {
  signal?: AbortSignal;
  onLog?: (lines: string[]) => void;
}

/** Runs a process to its end. */
export async function complete(request: object, { signal, onLog }: Watch) {
  const id = await start(request);
  const abort = () => stop(id);
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);
  const output: string[] = [];
  const log: string[] = [];
  const status = await follow(id, (news) => {
    output.push(...news.output);
    log.push(...news.log);
    onLog?.(news.log);
  });
  signal?.removeEventListener("abort", abort);
  return { status, output, log };
}

/** The error with which a process ended, from its log. */
export function failureIn(log: string[], status: number) {
  const after = (mark: RegExp) => log.findLast((line) => mark.test(line))?.replace(mark, "");
  const message = after(/^error: /) ?? `decant ended unexpectedly, with status ${status}`;
  return failure("process", message, after(/^ +help: /));
}

/** Runs one of decant's commands that print JSON. One that prints nothing gives null. */
export async function command<Result>(request: object, watch: Watch = {}): Promise<Result> {
  const { status, output, log } = await complete(request, watch);
  if (output.length === 0 && status !== 0) throw failureIn(log, status);
  return JSON.parse(output.join("\n") || "null") as Result;
}
