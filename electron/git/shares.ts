/**
 * Divides sorted paths into equal shares, for several gits to work on at once. Each share is named in
 * as few words as it can be: by a whole folder, where no other share has a file in it.
 */
export function shareOut(paths: string[], count: number): string[][] {
  const size = Math.ceil(paths.length / count);
  const shares: string[][] = [];

  for (let start = 0; start < paths.length; start += size) {
    const neighbours = [paths[start - 1], paths[start + size]];
    const isOwn = (folder: string): boolean => !neighbours.some((path) => path?.startsWith(folder));
    const names = paths
      .slice(start, start + size)
      .map((path) => foldersOf(path).find(isOwn) ?? path);
    shares.push([...new Set(names)]);
  }
  return shares;
}

/** Outermost first, each with its closing slash. */
function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}
