// Runs SQL cells on one DuckDB in memory. It is a program of its own, so that it can be sandboxed.
import { writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { DuckDBInstance, type DuckDBResult, ResultReturnType } from '@duckdb/node-api';
import { messageOf } from '../../../preload/contract/errors';
import { FrameReader, MAX_FRAME_BYTES, writeMessage } from '../../core/socket/frames';
import { CHANNEL_FD, FROM_WORKER, type Frame, TO_WORKER } from './messages';
import { PREVIEW_ROWS, previewTable } from './table';

/** DuckDB forgets an interrupt that arrives between two of its steps. */
const INTERRUPT_AGAIN_MS = 50;

const [spillFolder = '', memoryLimit = ''] = process.argv.slice(2);
const channel = new Socket({ fd: CHANNEL_FD });
const connecting = DuckDBInstance.create(':memory:', {
  temp_directory: spillFolder,
  memory_limit: memoryLimit,
  autoinstall_known_extensions: 'false',
}).then((instance) => instance.connect());

function send(stream: number): void {
  writeMessage(channel, { type: 'bytes', stream, data: new Uint8Array() });
}

function print(text: string): void {
  if (text) writeSync(1, `${text}\n`);
}

async function describe(result: DuckDBResult): Promise<string> {
  if (result.returnType === ResultReturnType.NOTHING) return '';
  if (result.returnType === ResultReturnType.CHANGED_ROWS) {
    return `${result.rowsChanged} ${result.rowsChanged === 1 ? 'row' : 'rows'} changed`;
  }

  const rows: unknown[][] = [];
  for await (const chunk of result) {
    const wanted = Math.min(chunk.rowCount, PREVIEW_ROWS + 1 - rows.length);
    for (let index = 0; index < wanted; index++) rows.push(chunk.getRowValues(index));
    if (rows.length > PREVIEW_ROWS) break;
  }
  // A plan is a drawing, which a table's cell would cut short.
  if (result.columnNames().at(-1) === 'explain_value')
    return rows.map((row) => row.at(-1)).join('\n');
  return previewTable(result.columnNames(), result.columnTypes().map(String), rows);
}

/** The binding fails, with no word of why, on text that holds no statement. */
function isBlank(sql: string): boolean {
  return !/[^\s;]/.test(sql.replace(/--[^\n]*|\/\*.*?(\*\/|$)/gs, ''));
}

async function run(sql: string): Promise<void> {
  const connection = await connecting;
  let insisting: NodeJS.Timeout | undefined;
  const interrupt = (): void => {
    connection.interrupt();
    insisting ??= setInterval(() => connection.interrupt(), INTERRUPT_AGAIN_MS);
  };
  process.on('SIGINT', interrupt);
  send(FROM_WORKER.started);

  let outcome: number = FROM_WORKER.succeeded;
  try {
    const statements = isBlank(sql) ? undefined : await connection.extractStatements(sql);
    for (let index = 0; statements && index < statements.count; index++) {
      if (insisting) throw new Error('Interrupted');
      const statement = await statements.prepare(index);
      const result = await statement.stream();
      // A result that is left part read blocks every later query.
      print(await describe(result).finally(() => result.closeSync()));
      statement.destroySync();
    }
  } catch (error) {
    print(messageOf(error).replace(/^Failed to extract statements: /, ''));
    outcome = FROM_WORKER.raised;
  }
  process.off('SIGINT', interrupt);
  clearInterval(insisting);
  send(outcome);
}

const reader = new FrameReader(MAX_FRAME_BYTES);
channel.on('data', (chunk: Buffer) => {
  reader.push(chunk);
  const frame = reader.next() as Frame | undefined;
  if (frame?.stream === TO_WORKER.run) void run(frame.data.toString());
});
channel.on('close', () => process.kill(process.pid, 'SIGKILL'));
// One that comes too late for its cell must not end the worker.
process.on('SIGINT', () => {});
