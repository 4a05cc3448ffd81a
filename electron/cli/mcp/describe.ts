// What servers return, as text for a person.

import type { Output } from '../../../preload/contract';
import { fieldsOf, promptSchema } from '../../../preload/contract/schema-fields';
import type {
  CallToolResult,
  ContentBlock,
  GetPromptResult,
  Prompt,
  ReadResourceResult,
  Tool,
} from '../../../preload/contract/servers';
import { withCommas } from '../../../preload/contract/words';
import { table } from '../output';

export function describeTools(tools: Tool[]): string {
  const entries = tools.map((tool) => signature(tool, tool.inputSchema));
  return entries.join('\n\n') || 'The server has no tools.';
}

export function describePrompts(prompts: Prompt[]): string {
  const entries = prompts.map((prompt) => signature(prompt, promptSchema(prompt.arguments)));
  return entries.join('\n\n') || 'The server has no prompts.';
}

export function describeResources({
  resources,
  resourceTemplates,
}: Output<'servers.resources'>): string {
  const rows = [
    ...resources.map(({ uri, mimeType = '', name }) => [uri, mimeType, name]),
    ...resourceTemplates.map(({ uriTemplate, mimeType = '', name }) => [
      uriTemplate,
      mimeType,
      name,
    ]),
  ];
  return rows.length > 0
    ? table([['URI', 'TYPE', 'NAME'], ...rows])
    : 'The server has no resources.';
}

export function describeToolResult({ content = [], structuredContent }: CallToolResult): string {
  if (content.length > 0) return content.map(describeBlock).join('\n');
  return structuredContent === undefined ? '' : JSON.stringify(structuredContent, null, 2);
}

export function describePrompt({ messages }: GetPromptResult): string {
  return messages.map(({ role, content }) => `${role}: ${describeBlock(content)}`).join('\n\n');
}

export function describeContents(contents: ReadResourceResult['contents'][number]): string {
  return 'text' in contents ? contents.text : binary(contents.mimeType, contents.blob);
}

function signature({ name, description }: Tool | Prompt, schema: unknown): string {
  const args = fieldsOf(schema).map((field) => field.name + (field.required ? '' : '?'));
  const heading = `${name}(${args.join(', ')})`;
  return description ? `${heading}\n${description.trim().replace(/^/gm, '  ')}` : heading;
}

function describeBlock(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource':
      return describeContents(block.resource);
    case 'resource_link':
      return `[link to ${block.uri}]`;
    default:
      return binary(block.mimeType, block.data);
  }
}

function binary(mimeType = 'binary', base64 = ''): string {
  return `[${mimeType}, ${withCommas(Buffer.byteLength(base64, 'base64'))} bytes]`;
}
