import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';

vi.stubGlobal('navigator', { platform: 'Linux x86_64' });
const { isChord, normalise, pressOf } = await import('../../renderer/commands/keys');

const press = (key: string, code: string, held: object = {}) =>
  pressOf({ key, code, getModifierState: () => false, ...held } as unknown as KeyboardEvent);
const mod = { ctrlKey: true, shiftKey: true };

test.each([
  ['Mod+K', press('K', 'KeyK', mod)],
  ['shift+control+k', press('л', 'KeyK', mod)],
  ['Mod+A', press('A', 'KeyQ', mod)],
  ['Mod+1', press('!', 'Digit1', mod)],
  ['Mod+/', press('?', 'Slash', mod)],
  ['/', press('/', 'Digit7', { shiftKey: true })],
  ['Shift+g', press('G', 'KeyG', { shiftKey: true })],
  ['space', press(' ', 'Space')],
  ['Alt+down', press('ArrowDown', 'ArrowDown', { altKey: true })],
])('%s is what its keys give, on any layout', (binding, pressed) => {
  expect(normalise(binding)).toBe(pressed);
});

test.each(['Hyper+K', 'Ctrl+', 'Ctrl', 'gg', 'g g g', 'F99', 'constructor+k'])(
  '%s is not a key',
  (binding) => expect(normalise(binding)).toBeUndefined(),
);

test('only keys that typing cannot mean work inside a terminal', () => {
  const keys = ['Ctrl+Shift+K', 'F6', 'Shift+F6', 'F', 'G', 'g g', 'Space', 'Enter', 'Shift+Tab'];
  expect(keys.filter(isChord)).toEqual(['Ctrl+Shift+K', 'F6', 'Shift+F6']);
});

test('a normalised key is its own normal form', async () => {
  const part = fc.constantFrom('Mod', 'ctrl', 'Shift', 'alt', '+', '+', ' ', 'k', 'G', 'f6', 'ß');
  await fc.assert(
    fc.property(fc.array(part), (parts) => {
      const key = normalise(parts.join(''));
      if (key !== undefined) expect(normalise(key)).toBe(key);
    }),
    { seed: 1, numRuns: 5000 },
  );
});
