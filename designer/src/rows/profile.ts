import type { Table } from "../api/tasks";

/** What the rows at hand hold in one column. */
export interface Profile {
  nullShare: number;
  /** Of numbers and dates, the least and the greatest; of texts, how many differ. */
  range: string;
  /** Of numbers and dates, equal spans from low to high; of texts, the commonest first. */
  bars: { label: string; count: number }[];
}

const BARS = 12;

export const isNumeric = (type: string) => ["Integer", "Number", "BigNumber"].includes(type);
const isTemporal = (type: string) => type === "Date" || type === "Timestamp";

function profileOfTexts(texts: string[]): Omit<Profile, "nullShare"> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  const bars = [...counts].map(([label, count]) => ({ label, count }));
  bars.sort((left, right) => right.count - left.count);
  return { range: counts.size > 0 ? `${counts.size} distinct` : "", bars: bars.slice(0, BARS) };
}

function profileOfOrdered(texts: string[], measure: (text: string) => number) {
  const points = texts
    .map((text) => ({ text, at: measure(text) }))
    .filter(({ at }) => Number.isFinite(at))
    .sort((left, right) => left.at - right.at);
  const [low, high] = [points[0], points.at(-1)];
  if (!low || !high) return profileOfTexts(texts);
  const spans = Array.from({ length: BARS }, (): string[] => []);
  for (const { text, at } of points) {
    const share = high.at > low.at ? (at - low.at) / (high.at - low.at) : 0;
    spans[Math.min(Math.floor(share * BARS), BARS - 1)]?.push(text);
  }
  const between = (from = "", to = "") => (from === to ? from : `${from} – ${to}`);
  const bars = spans.map((span) => ({ label: between(span[0], span.at(-1)), count: span.length }));
  return { range: between(low.text, high.text), bars };
}

export function profileOf({ fields, rows }: Table, column: number): Profile {
  const texts = rows.map((row) => row[column]).filter((cell) => cell != null);
  const type = fields[column]?.type ?? "";
  const measure = isNumeric(type) ? Number : isTemporal(type) ? Date.parse : undefined;
  const nullShare = rows.length > 0 ? 1 - texts.length / rows.length : 0;
  return { nullShare, ...(measure ? profileOfOrdered(texts, measure) : profileOfTexts(texts)) };
}
