// Questions go to stderr, so that stdout holds only a command's result.
import { isCancel, password, select, text } from '@clack/prompts';
import { messageOf, PerchError } from '../../../preload/contract/errors';
import { fieldsOf, parseField, type SchemaField } from '../../../preload/contract/schema-fields';
import { readInput } from '../cli-mode/stdin';
import { printable } from '../output';

const output = process.stderr;
const MENU_ROWS = 12;
const MAX_PIPED_BYTES = 1024 * 1024;

export interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

let pipedLines: string[] | undefined;

/** A secret typed unseen or, in a script, the next line of stdin. Arguments show in `ps`. */
export async function askSecret(label: string): Promise<string> {
  if (process.stdin.isTTY) {
    const validate = (value?: string) => (value ? undefined : 'Type or paste it.');
    return answered(await password({ message: label, validate, output }));
  }

  pipedLines ??= (await readInput(MAX_PIPED_BYTES)).split(/\r?\n/);
  const line = pipedLines.shift();
  if (line) return line;
  throw new PerchError('no_input', `${label} is needed. Give it as a line on standard input.`);
}

export async function choose<Value>(
  message: string,
  choices: Choice<Value>[],
  initial?: Value,
): Promise<Value> {
  const oneLine = (words: string): string => printable(words).replace(/\s+/g, ' ').slice(0, 100);
  const options = choices.map(({ label, hint }, index) => ({
    value: index,
    label: oneLine(label),
    hint: hint && oneLine(hint),
  }));
  const initialValue = Math.max(
    0,
    choices.findIndex(({ value }) => value === initial),
  );

  const index = answered(
    await select({
      message: printable(message),
      options,
      initialValue,
      maxItems: MENU_ROWS,
      output,
    }),
  );
  return (choices[index] as Choice<Value>).value;
}

export async function askText(message: string, initial = ''): Promise<string> {
  return answered(
    await text({ message: printable(message), initialValue: printable(initial), output }),
  );
}

export async function askFields(schema: unknown): Promise<Record<string, unknown>> {
  const values: [string, unknown][] = [];
  for (const field of fieldsOf(schema)) {
    values.push([field.name, parseField(field, await askField(field))]);
  }
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

async function askField(field: SchemaField): Promise<string> {
  const { label, description, required, kind, initial } = field;
  const message = [
    label,
    required ? '' : ' (optional)',
    description ? `: ${description}` : '',
  ].join('');

  if (kind === 'choice') {
    const choices = field.choices.map((choice) => ({ value: choice.text, label: choice.label }));
    return choose(
      message,
      required ? choices : [{ value: '', label: '(leave out)' }, ...choices],
      initial,
    );
  }

  const validate = (typed = ''): string | undefined => {
    try {
      parseField(field, typed);
      return undefined;
    } catch (error) {
      return printable(messageOf(error));
    }
  };
  const isList = kind === 'lines' && initial !== '';
  const initialValue = printable(isList ? JSON.stringify(initial.split('\n')) : initial);
  const placeholder = { lines: '["one", "two"]', json: 'JSON' }[kind as string];
  return answered(
    await text({ message: printable(message), initialValue, placeholder, validate, output }),
  );
}

function answered<Value>(answer: Value): Exclude<Value, symbol> {
  if (isCancel(answer)) throw new PerchError('dismissed', 'Cancelled.');
  return answer as Exclude<Value, symbol>;
}
