// Passes a client's request to a server of either era, and the server's questions back.
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  Client,
  InputRequiredResult,
  LoggingLevel,
  RequestOptions,
  ResultTypeMap,
  Tool,
} from '@modelcontextprotocol/client';
import { PerchError } from '../../preload/contract/errors';
import { assertShallow } from '../core/nesting';
import { canAnswer, type Request, type Work } from './request';

/** A server that is still asking after this many rounds is taken to be stuck. */
const MAX_ROUNDS = 100;
/** A server may ask for the request again with no question, while it works. */
const RETRY_MS = 250;

const SPEC = 'io.modelcontextprotocol/';
const SANDBOX_STATE = 'codex/sandbox-state-meta';
const LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

type Method = 'tools/call' | 'resources/read' | 'prompts/get' | 'completion/complete';
type Params = Record<string, unknown>;

/** A legacy server has one level for everyone: the lowest that any client has asked for. */
const levels = new WeakMap<Client, LoggingLevel>();

export function reaches(level: LoggingLevel, threshold: LoggingLevel): boolean {
  return LEVELS.indexOf(level) >= LEVELS.indexOf(threshold);
}

export function relay<Name extends Method>(
  method: Name,
  params: Params,
  tool?: Tool,
): Work<ResultTypeMap[Name]> {
  assertShallow(params.arguments, 'The request');
  return async (client, options, request) => {
    const meta = metaFor(client, request);
    if (client.getProtocolEra() !== 'modern') {
      if (request.logLevel) await lowerLevel(client, request.logLevel, options);
      return client.request({ method, params: { ...params, _meta: meta } }, options);
    }

    const _meta = {
      ...meta,
      [`${SPEC}clientCapabilities`]: answerable(request),
      [`${SPEC}logLevel`]: request.logLevel,
    };
    const send = (round: Params): Promise<unknown> => {
      const sent = { ...params, ...round, _meta };
      const manual = { ...options, allowInputRequired: true };
      if (!tool) return client.request({ method, params: sent }, manual);
      // Only callTool copies arguments into headers. Judging the output is the client's affair.
      const toolDefinition = { ...tool, outputSchema: undefined };
      return client.callTool({ ...sent, name: tool.name }, { ...manual, toolDefinition });
    };
    return (await converse(send, request)) as ResultTypeMap[Name];
  };
}

async function converse(
  send: (round: Params) => Promise<unknown>,
  request: Request,
): Promise<unknown> {
  let round: Params = { inputResponses: request.answers };
  for (let count = 0; ; count++) {
    const result = (await send(round)) as Partial<InputRequiredResult>;
    if (result.resultType !== 'input_required') {
      delete result._meta?.[`${SPEC}serverInfo`];
      return result;
    }

    if (count === MAX_ROUNDS) {
      const message = `The server was still asking after ${MAX_ROUNDS} rounds.`;
      throw new PerchError('cannot_answer', message);
    }

    const { inputRequests = {}, requestState } = result;
    const questions = Object.values(inputRequests);
    const unanswerable = questions.find((question) => !canAnswer(request, question));
    if (unanswerable) {
      const message = `The server asked for ${unanswerable.method}, which this client does not support.`;
      throw new PerchError('cannot_answer', message);
    }

    const next = questions.length > 0 ? request.ask?.(inputRequests) : sleep(RETRY_MS, undefined);
    round = { inputResponses: await next, requestState };
  }
}

/** Codex describes its folder and sandbox only to a server that asks, and Perch has asked. */
function metaFor(client: Client, { meta }: Request): Params | undefined {
  const { [SANDBOX_STATE]: sandbox, ...rest } = meta ?? {};
  return sandbox && !client.getServerCapabilities()?.experimental?.[SANDBOX_STATE] ? rest : meta;
}

/** Extensions, such as tasks, would change what comes back in ways that Perch does not relay. */
function answerable({ ask, capabilities = {} }: Request): object {
  const { elicitation, sampling, roots } = capabilities;
  return ask ? { elicitation, sampling, roots } : {};
}

async function lowerLevel(
  client: Client,
  level: LoggingLevel,
  { signal }: RequestOptions,
): Promise<void> {
  const present = levels.get(client);
  if (!client.getServerCapabilities()?.logging || (present && reaches(level, present))) return;
  levels.set(client, level);
  // The call matters more than its log.
  await client.setLoggingLevel(level, { signal }).catch(() => {});
}
