import {
  type CallName,
  calls,
  type EventName,
  type Input,
  type Output,
} from '../../preload/contract';
import type { CallSpec } from '../../preload/contract/define';
import { hasCode, PerchError } from '../../preload/contract/errors';
import type { Dispatcher, Router, RunHere } from '../core/dispatcher';
import type { Caller, Context } from '../core/subject';
import type { Host } from './host';
import { Hosts } from './hosts';
import { hostPart, namedBy, qualify } from './ids';
import { Lists } from './lists';
import { mergeFound, searchWhole } from './search';
import { Visit } from './visit';

/** A slip in typing a short id must not send a prompt to another machine. */
const MIN_BARE_ID_LENGTH = 8;

interface Route<Name extends CallName> {
  input: Input<Name>;
  caller: Caller;
  /** The machine that the input names. */
  host: Host | undefined;
  here(input?: Input<Name>): Output<Name> | Promise<Output<Name>>;
}

type Exceptions = {
  [Name in CallName]?: (route: Route<Name>) => Output<Name> | Promise<Output<Name>>;
};

/** Sends each call to the machine that it names. Only those that concern several are known by name. */
export class HostRouter implements Router {
  readonly hosts: Hosts;
  private readonly lists: Lists;
  private readonly visits = new WeakMap<Caller, WeakMap<Host, Visit>>();

  constructor(context: Context, dispatcher: Dispatcher) {
    this.hosts = new Hosts(context, dispatcher.relay);
    this.lists = new Lists(dispatcher, this.hosts);
    this.hosts.followSettings();
    this.lists.start().catch((error) => context.log('Joining hosts to the lists failed', error));
  }

  widen(name: EventName, payload: unknown): unknown {
    return this.lists.widen(name, payload);
  }

  async call(name: CallName, input: unknown, caller: Caller, runHere: RunHere): Promise<unknown> {
    const named = namedBy(calls[name].input, input);
    const host = named.host
      ? this.hosts.require(named.host)
      : this.hosts.byName.get(hostPart(named.id ?? '') ?? '');

    const exception = this.exceptions[name] as ((route: unknown) => unknown) | undefined;
    if (exception) return exception({ input, caller, host, here: (own = input) => runHere(own) });
    if (host) return this.forward(host, caller, name, input);

    try {
      return await runHere(input);
    } catch (error) {
      const owner = hasCode(error, 'no_session') && (await this.ownerOf(named.id ?? '', caller));
      if (!owner) throw error;
      return this.forward(owner, caller, name, input);
    }
  }

  private readonly exceptions: Exceptions = {
    'sessions.list': async ({ input, caller, here }) => {
      if (input.local) return here();
      const contact = this.hosts.want(caller);
      if (input.wait) await contact;
      return this.lists.sessions(await here(), input);
    },
    'terminals.list': async ({ here }) => this.lists.terminals(await here()),
    'history.search': (route) => this.search(route),

    'alerts.unread': async ({ input, caller, here }) => {
      const contact = this.hosts.want(caller);
      if (input.wait) await contact;
      return this.lists.alerts(await here());
    },
    'alerts.takeUnannounced': async ({ here }) => [
      ...(await here()),
      ...this.lists.hostAlerts.takeUnannounced(),
    ],
    'alerts.read': ({ input, host, here }) => {
      const concerned = input.sessionId ? [host] : this.hosts.all();
      for (const each of concerned) {
        each?.mirror.dropAlerts(input.sessionId);
        each?.lane?.tell('alerts.read', input);
      }
      if (!host) return here();
    },
    'alerts.focus': ({ input: { sessionId }, caller, host, here }) => {
      for (const other of this.hosts.all()) {
        if (other !== host) this.visits.get(caller)?.get(other)?.focus(null);
      }
      if (host) this.visit(host, caller).focus(sessionId);
      return here({ sessionId: host ? null : sessionId });
    },

    'terminals.attach': ({ input, caller, host, here }) =>
      host ? this.visit(host, caller).attach(input) : here(),
    'terminals.fit': ({ input, caller, here }) => {
      const visit = this.viewing(caller, input.stream);
      return visit ? visit.fit(input) : here();
    },
    'terminals.acknowledge': ({ input, caller, here }) => {
      const visit = this.viewing(caller, input.stream);
      return visit ? visit.acknowledge(input) : here();
    },
    'terminals.detach': ({ input, caller, here }) => {
      const visit = this.viewing(caller, input.stream);
      return visit ? visit.detach(input) : here();
    },
    'terminals.setColors': ({ input, here }) => {
      this.hosts.setColors(input);
      return here();
    },
  };

  private forward(host: Host, caller: Caller, name: CallName, input: unknown): Promise<unknown> {
    const { isLocal }: CallSpec = calls[name];
    if (isLocal) {
      throw new PerchError('not_local', `That session is on ${host.name}. Do this there.`);
    }
    return this.visit(host, caller).call(name, input as never);
  }

  private async search({
    input,
    caller,
    here,
  }: Route<'history.search'>): Promise<Output<'history.search'>> {
    if (input.local) return here();
    const contact = this.hosts.want(caller);
    if (input.wait) {
      const theirs = this.hosts.all().map((host) => contact.then(() => searchWhole(host, input)));
      return mergeFound(await Promise.all([here(), ...theirs]), input);
    }

    const begun = this.hosts.all().map((host) => this.visit(host, caller).search.begin(input));
    const own = await here();
    return mergeFound([own, ...begun.map((foundByNow) => foundByNow())], input);
  }

  /** The one host with a session of this id, as that machine itself prints it. */
  private async ownerOf(id: string, caller: Caller): Promise<Host | undefined> {
    if (id.length < MIN_BARE_ID_LENGTH) return undefined;
    await this.hosts.want(caller);
    const owners = this.hosts.all().filter(({ name, mirror }) => {
      const prefix = qualify(name, id);
      return [...mirror.sessions.keys()].some((known) => known.startsWith(prefix));
    });
    return owners.length === 1 ? owners[0] : undefined;
  }

  private visit(host: Host, caller: Caller): Visit {
    void this.hosts.want(caller);
    const visits = this.visits.getOrInsertComputed(caller, () => new WeakMap());
    return visits.getOrInsertComputed(host, () => new Visit(host, caller));
  }

  private viewing(caller: Caller, stream: number): Visit | undefined {
    const visits = this.hosts.all().map((host) => this.visits.get(caller)?.get(host));
    return visits.find((visit) => visit?.hasView(stream));
  }
}
