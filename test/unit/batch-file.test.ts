import { expect, test } from 'vitest';
import { batchFile, batchLiteral } from '../../electron/core/batch-file';

test('a script for cmd changes the code page only if a path needs that', () => {
  const running = (path: string) => batchFile([`"${batchLiteral(path)}" %*`]).split('\r\n');

  expect(running('C:\\100%\\perch.cmd')).toEqual(['@echo off', '"C:\\100%%\\perch.cmd" %*', '']);
  expect(running('C:\\José\\perch.cmd')[1]).toMatch(/^chcp 65001 /);
});
