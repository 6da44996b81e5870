const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const count = (number: number) => number.toLocaleString("en");

/** In full up to 99,999, and then such as "1.2M". */
export const shortCount = (number: number) =>
  number < 100_000 ? count(Math.round(number)) : COMPACT.format(number);

export const counted = (number: number, noun: string) =>
  `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export function duration(seconds: number): string {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

export function fileSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
  const unit = ["B", "kB", "MB", "GB", "TB"][power] ?? "";
  return `${(bytes / 1000 ** power).toFixed(power > 0 ? 1 : 0)} ${unit}`;
}

export function moment(time: string | number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
