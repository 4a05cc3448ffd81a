/** Each has the text that it dresses, if any, as its one group. Only short spans are looked for. */
const MARKUP = [
  /```\w* ?|(?<=^| )#{2,6} /,
  /`([^`]{1,200})`/,
  /\*\*(?=\S)(.{1,200}?)(?<=\S)\*\*/,
  /(?<![\w*])\*(?=\w)([^*]{1,200})(?<=\S)\*(?![\w*])/,
  /(?<!\w)\[([^[\]]{1,200})\]\([^\s()]{1,500}\)/,
];
const ANY_MARKUP = new RegExp(MARKUP.map(({ source }) => source).join('|'), 'g');

/** A message that has been put on one line, as it reads once its Markdown is drawn. */
export function withoutMarkdown(line: string): string {
  return line.replace(
    ANY_MARKUP,
    (_markup, code?: string, bold?: string, italic?: string, link?: string) =>
      code ?? withoutMarkdown(bold ?? italic ?? link ?? ''),
  );
}
