/** Node gives all of SQLite's failures one code, and only a number to tell them apart. */
const SQLITE_CODES: Record<number, string> = {
  5: 'SQLITE_BUSY',
  11: 'SQLITE_CORRUPT',
  13: 'SQLITE_FULL',
  26: 'SQLITE_NOTADB',
  4874: 'SQLITE_IOERR_SHMSIZE',
};

/** A failure that Perch expects. The message names the cause and the next step, for a person. */
export class PerchError extends Error {
  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  // Any write can meet this, and the system's own words for it name no cure.
  if (hasCode(error, 'ENOSPC', 'EDQUOT', 'SQLITE_FULL') && !isAboutWatchers(error)) {
    return 'The disk is full. Free some space and try again';
  }
  return error instanceof Error ? error.message : String(error);
}

/** Also matches Node's system errors, such as `ENOENT`, and SQLite's. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(codeOf(error));
}

/** An extended result code of SQLite's holds the primary one in its lowest byte. */
function codeOf({ code, errcode = 0 }: { code: unknown; errcode?: number }): string {
  return SQLITE_CODES[errcode] ?? SQLITE_CODES[errcode & 0xff] ?? String(code);
}

/** Linux also says ENOSPC when it has run out of file watchers. */
function isAboutWatchers(error: unknown): boolean {
  return (error as { syscall?: string }).syscall === 'watch';
}
