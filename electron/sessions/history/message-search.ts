import type { Hit } from '../../../preload/contract/history';
import type { Catalog, Segment } from '../index/catalog';
import type { IndexDatabase } from '../index/database';
import { paced } from '../index/pace';
import { findCandidates, messagesIn, sift } from '../index/passages';
import { withoutMarkdown } from './markdown';
import { plainLine, Query } from './query';

/** Sessions are sifted this many at a time, so that a common word reads only the newest. */
const BATCH = 128;

/**
 * The sessions in which one message holds every word of the text, each with its last such message.
 * Those that hold the words together and in order come first, and then the newest.
 */
export async function searchMessages(
  database: IndexDatabase,
  catalog: Catalog,
  text: string,
  limit: number,
): Promise<Hit[]> {
  const phrase = new Query([plainLine(text)]);
  const words = Query.ofWords(text);
  const hits = new Map<string, Hit>();

  for (const query of plainLine(text).includes(' ') ? [phrase, words] : [words]) {
    if (hits.size >= limit) break;

    const candidates = findCandidates(database, query.terms);
    // A continuation's messages may be in the file that it began in.
    const rows = [...catalog.rows.values()]
      .filter(({ file }) => candidates.has(file.id) || file.digest.origin.base)
      .sort((a, b) => b.summary.updatedAt - a.summary.updatedAt);

    await paced(batchesOf(rows), (batch) => {
      const sessions = batch
        .filter(({ summary }) => !hits.has(summary.id))
        .map(({ summary, file }) => ({ id: summary.id, segments: catalog.segmentsOf(file) }));
      const passages = sessions
        .flatMap(({ segments }) => segments)
        .flatMap(({ file }) => candidates.get(file.id) ?? []);
      const likely = sift(database, passages, query.terms);
      const passagesOf = (file: number): number[] =>
        candidates.get(file)?.filter((passage) => likely.has(passage)) ?? [];

      for (const { id, segments } of sessions) {
        const found = hits.size < limit && findIn(database, segments, query, passagesOf);
        if (found) hits.set(id, { id, ...found });
      }
      return hits.size < limit;
    });
  }
  return [...hits.values()];
}

function* batchesOf<Item>(items: Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += BATCH) yield items.slice(start, start + BATCH);
}

function findIn(
  database: IndexDatabase,
  segments: Segment[],
  query: Query,
  passagesOf: (file: number) => number[],
): Omit<Hit, 'id'> | undefined {
  for (const { file, position, bytes } of segments.toReversed()) {
    for (const passage of passagesOf(file.id).toReversed()) {
      const messages = messagesIn(database, file.id, passage, (text) => query.isAllIn(text));
      const last = messages.findLast(({ offset }) => offset < bytes);
      if (!last) continue;

      // What was asked for may be the markup itself, or a link's address.
      const drawn = last.speaker === 'agent' ? withoutMarkdown(last.text) : last.text;
      return {
        source: last.speaker,
        position: position + last.offset,
        ...query.excerpt(query.isAllIn(drawn) ? drawn : last.text),
      };
    }
  }
  return undefined;
}
