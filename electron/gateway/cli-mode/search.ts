export type Matcher = (text: string) => boolean;

export function containing(part: string): Matcher {
  const wanted = fold(part);
  return (text) => fold(text).includes(wanted);
}

/** Matches a whole text, in any case. `*` stands for any characters and `?` for one. */
export function globbing(pattern: string): Matcher {
  // One expression for the whole could backtrack without end, so each piece is found in turn.
  const pieces = fold(pattern)
    .split('*')
    .map((piece, index, all) => {
      const body = piece.split('?').map(RegExp.escape).join('.');
      const [start, end] = [index === 0 ? '^' : '', index === all.length - 1 ? '$' : ''];
      return new RegExp(start + body + end, 'gsu');
    });

  return (text) => {
    const folded = fold(text);
    let position = 0;
    return pieces.every((piece) => {
      piece.lastIndex = position;
      const isFound = piece.test(folded);
      position = piece.lastIndex;
      return isFound;
    });
  };
}

function fold(text: string): string {
  return text.toLowerCase().normalize();
}
