import { useLayoutEffect, useRef } from "react";

const LINE = /^\d{4}\/\d\d\/\d\d (\d\d:\d\d:\d\d) - (.*?) - (.*)$/;

function toneOf(text: string): string {
  if (/^error\b/i.test(text)) return "error";
  return /^warning\b/i.test(text) ? "warning" : "";
}

/** Follows its end, unless the reader has scrolled away from there. */
export function Log({ lines }: { lines: string[] }) {
  const box = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [lines]);
  return (
    <div
      ref={box}
      className="log"
      role="log"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        follows.current = scrollHeight - scrollTop - clientHeight < 24;
      }}
    >
      {lines.map((line, index) => {
        const [, time, subject, text = line] = LINE.exec(line) ?? [];
        return (
          <div key={index} className={toneOf(text)}>
            {time && <time>{time} </time>}
            {subject && <b>{subject} </b>}
            {text}
          </div>
        );
      })}
    </div>
  );
}
