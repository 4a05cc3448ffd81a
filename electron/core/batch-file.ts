// Writing the scripts that Windows's cmd runs.

/** cmd reads each line in the console's code page, which would garble a path such as C:\Users\José. */
const READ_AS_UTF8 = 'chcp 65001 <nul >nul';

export function batchFile(lines: string[]): string {
  const isAscii = lines.every((line) => /^\p{ASCII}*$/u.test(line));
  return ['@echo off', ...(isAscii ? [] : [READ_AS_UTF8]), ...lines, ''].join('\r\n');
}

/** For a place between double quotes. */
export function batchLiteral(path: string): string {
  return path.replaceAll('%', '%%');
}
