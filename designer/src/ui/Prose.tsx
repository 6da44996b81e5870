/** One of decant's own sentences, whose `backticks` mark code. */
export function Prose({ text }: { text: string }) {
  const sentence = /^decant|^\w+[_.]\w/.test(text)
    ? text
    : text.charAt(0).toUpperCase() + text.slice(1);
  return sentence
    .split("`")
    .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
