import type { LastTurn } from '../../providers/transcript';
import type { Facts, HeardHook, Source, Verdict } from './facts';

type Terminal = NonNullable<Facts['terminal']>;

const STARTING: Verdict = { status: 'working', detail: null, source: 'process', isStarting: true };

/** A session's status. Each source is asked only what it can know, the most exact one first. */
export function decideStatus(facts: Facts): Verdict {
  const { terminal, live, transcript } = facts;
  if (terminal?.exitCode === null) {
    return terminal.reportsStatus
      ? fromReports(terminal, transcript)
      : withoutReports(terminal, facts);
  }
  if (live) return fromRecords(ofProcess(live.startedAt, facts));
  return withoutProcess(facts);
}

function fromReports(
  { reports, screen, hasSettled }: Terminal,
  transcript: LastTurn | undefined,
): Verdict {
  const source = 'OSC 7501';
  const whole = reports.find(({ id }) => id === null);
  const blocked =
    whole?.state === 'blocked' ? whole : reports.find(({ state }) => state === 'blocked');
  if (blocked) {
    return {
      status: 'waiting',
      detail: screen.dialog?.gist ?? blocked.message,
      source,
      since: blocked.since,
    };
  }
  // A menu that the user opens in the middle of a turn does not hold the turn up.
  if (whole?.state === 'working') return { status: 'working', detail: null, source };
  // Several start-up dialogs are never reported.
  if (screen.dialog) return { status: 'waiting', detail: screen.dialog.gist, source: 'screen' };
  if (!hasSettled && (!whole || whole.state === 'idle')) return STARTING;
  if (!whole) return { status: 'idle', detail: null, source: 'process' };

  if (whole.state === 'error') {
    const recorded = transcript?.state === 'failed' ? transcript.detail : null;
    return { status: 'failed', detail: whole.message ?? recorded, source, since: whole.since };
  }
  return {
    status: 'idle',
    detail: null,
    source,
    since: whole.state === 'done' ? whole.since : undefined,
  };
}

/** For versions of an agent that are older than OSC 7501. */
function withoutReports({ screen, startedAt, hasSettled }: Terminal, facts: Facts): Verdict {
  if (screen.dialog) return { status: 'waiting', detail: screen.dialog.gist, source: 'screen' };
  if (screen.busy) return { status: 'working', detail: null, source: 'screen' };
  if (!hasSettled) return STARTING;

  // The screen knows best whether a dialog is up.
  const hook = facts.hook?.state === 'waiting' ? undefined : facts.hook;
  const verdict = fromRecords(ofProcess(startedAt, { ...facts, hook }));
  return verdict.status === 'waiting' && screen.composer
    ? { ...verdict, status: 'working' }
    : verdict;
}

/** A turn that an earlier process left open, or failed, is not this one's. */
function ofProcess(startedAt: number, { live, hook, transcript }: Facts): Facts {
  return {
    live,
    hook: hook && hook.at >= startedAt ? hook : undefined,
    transcript: transcript && transcript.at >= startedAt ? transcript : undefined,
  };
}

/** For a live process whose screen says nothing, or cannot be seen. */
function fromRecords({ live, hook, transcript }: Facts): Verdict {
  const turn = latestTurn(hook, transcript);
  const claim = live?.claim;
  if (!claim) return turn;

  if (claim.state === 'waiting') {
    const question = turn.status === 'waiting' ? turn.detail : null;
    return {
      status: 'waiting',
      detail: question ?? claim.detail,
      source: 'registry',
      since: claim.since,
    };
  }
  if (claim.state === 'working') return { status: 'working', detail: null, source: 'registry' };
  // The registry says idle after a failure too, and an early Esc leaves a turn open in the transcript.
  const hasEnded = turn.status === 'idle' || turn.status === 'failed';
  return hasEnded ? turn : { status: 'idle', detail: null, source: 'registry' };
}

function latestTurn(hook: HeardHook | undefined, transcript: LastTurn | undefined): Verdict {
  const said = hook && turnVerdict('hook', hook);
  const written = transcript && turnVerdict('transcript', transcript);
  if (!hook || !said) return written ?? { status: 'idle', detail: null, source: 'process' };
  if (!written || hook.at >= transcript.at) return said;
  // A transcript goes on being written while an approval is pending, and only its end overrules that.
  return said.status === 'waiting' && written.status === 'working' ? said : written;
}

function turnVerdict(
  source: Source,
  { state, detail, at }: HeardHook | LastTurn,
): Verdict | undefined {
  switch (state) {
    case 'working':
      return { status: 'working', detail: null, source };
    case 'waiting':
    case 'asking':
      return { status: 'waiting', detail, source, since: at };
    case 'failed':
      return { status: 'failed', detail, source, since: at };
    case 'finished':
      return { status: 'idle', detail: null, source, since: at };
    case 'interrupted':
      return { status: 'idle', detail: null, source };
    case 'opened':
    case 'calling':
    case 'closed':
      return undefined;
  }
}

/** Whatever a transcript says, nothing works or waits without a process. */
function withoutProcess({ terminal, transcript }: Facts): Verdict {
  if (terminal?.exitCode && !terminal.stopped) {
    const detail = describeExit(terminal.exitCode);
    return { status: 'failed', detail, source: 'process', since: terminal.startedAt };
  }
  if (transcript?.state === 'failed' && !terminal?.stopped) {
    return { status: 'failed', detail: transcript.detail, source: 'transcript' };
  }
  return { status: 'idle', detail: null, source: 'process' };
}

function describeExit(code: number): string {
  return code > 128 && code < 160 ? `Ended by signal ${code - 128}` : `Exited with code ${code}`;
}
