import * as icons from "./icons";
import type { ElementType } from "./catalog";
import "./catalog.css";

type Look = [pattern: RegExp, icon: icons.LucideIcon, hue: number];

/** The first whose pattern fits a family's name. Any other family gets a hue from its name. */
const FAMILIES: Look[] = [
  [/source/i, icons.Sprout, 150],
  [/database|table|hadoop/i, icons.Database, 250],
  [/xml|json/i, icons.Braces, 45],
  [/file/i, icons.FileText, 70],
  [/field|text/i, icons.Columns3, 195],
  [/row/i, icons.Rows3, 295],
  [/flow|condition/i, icons.Split, 340],
  [/code|script/i, icons.Code, 20],
  [/service|mail/i, icons.Globe, 220],
  [/variable/i, icons.Variable, 120],
  [/job/i, icons.Workflow, 280],
];

/** A word in a type's name tells it from the rest of its family. */
const WORDS: [RegExp, icons.LucideIcon][] = [
  [/^start$/, icons.Play],
  [/^success$/, icons.CircleCheck],
  [/abort/, icons.OctagonX],
  [/sort/, icons.ArrowDownAZ],
  [/filter/, icons.Funnel],
  [/group|aggregat/, icons.Sigma],
  [/join|merge/, icons.Merge],
  [/lookup|exists/, icons.Search],
  [/calculat|formula/, icons.Calculator],
  [/mail/, icons.Mail],
  [/excel|sheet/, icons.Sheet],
  [/delete|truncate/, icons.Trash2],
  [/variable/, icons.Variable],
  [/(^|_)log$/, icons.ScrollText],
  [/(^|_)sql|shell/, icons.SquareTerminal],
  [/wait|delay/, icons.Timer],
  [/^(write|upsert|update|load).*(table|sert|date)$/, icons.DatabaseZap],
  [/^write/, icons.FileOutput],
  [/transformation|mapping/, icons.Waypoints],
];

function lookOf(family: string): { icon: icons.LucideIcon; hue: number } {
  const look = FAMILIES.find(([pattern]) => pattern.test(family));
  if (look) return { icon: look[1], hue: look[2] };
  const hue = [...family].reduce((sum, letter) => sum + letter.charCodeAt(0) * 37, 0) % 360;
  return { icon: icons.Puzzle, hue };
}

export function TypeIcon({ type, size }: { type?: ElementType; size: number }) {
  const { icon, hue } = lookOf(type?.family ?? "");
  const Icon = type ? (WORDS.find(([word]) => word.test(type.name))?.[1] ?? icon) : icons.Puzzle;
  const style = { "--hue": hue, "--chroma": type ? 1 : 0, width: size, height: size };
  return (
    <span className="type-icon" style={style}>
      <Icon size={Math.round(size * 0.36 + 6)} strokeWidth={1.8} />
    </span>
  );
}
