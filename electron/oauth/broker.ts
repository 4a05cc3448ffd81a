import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Signal } from '../core/signal';
import type { Context } from '../core/subject';
import { Account, type SignedOut } from './account';
import type { OAuthContext } from './login';
import type { Fetch } from './network';
import { Redactor } from './secrets/redactor';
import { Secrets } from './secrets/secrets';
import { SignIn, type SignInOptions } from './sign-in';

/** The one holder of logins. Nothing here starts a sign-in unless it is asked to. */
export class Broker implements OAuthContext {
  readonly config: OAuthContext['config'];
  readonly secrets: Secrets;
  readonly redactor = new Redactor();
  /** A sign-in has begun, moved on or ended. */
  readonly changed = new Signal();
  /** The server at this URL now sees another user, or none. */
  readonly loginReplaced = new Signal<string>();
  private readonly accounts = new Map<string, Account>();
  private readonly signIns = new Map<string, SignIn>();
  private network: Promise<Fetch> | undefined;

  constructor(private readonly core: Pick<Context, 'paths' | 'config' | 'environment'>) {
    this.config = core.config;
    this.secrets = new Secrets(core.paths);
  }

  readonly fetch: Fetch = async (url, init) => {
    this.network ??= import('./network').then(async ({ createFetch }) =>
      createFetch(await this.core.environment),
    );
    return (await this.network)(url, init);
  };

  /** Whether ending the core would lose something: a sign-in, a token, or a typed passphrase. */
  get isBusy(): boolean {
    const { store, locked } = this.secrets.status;
    const hasUnsaved = [...this.accounts.values()].some((account) => account.hasUnsavedLogin);
    return this.signIns.size > 0 || hasUnsaved || (store === 'file' && !locked);
  }

  account(url: string): Account {
    return this.accounts.getOrInsertComputed(
      url,
      () => new Account(this, url, join(this.core.paths.home, 'auth-modes')),
    );
  }

  signInFor(url: string): SignIn | undefined {
    return this.signIns.get(url);
  }

  /** Joins the sign-in that is under way, unless this one asks for something else. */
  signIn(url: string, options: SignInOptions): { signIn: SignIn; isNew: boolean } {
    const running = this.signIns.get(url);
    if (running && suits(running.options, options)) return { signIn: running, isNew: false };
    running?.cancel();

    const signIn = new SignIn(this, this.account(url), options);
    this.signIns.set(url, signIn);
    signIn.pageChanged.listen(() => this.changed.emit());

    const finish = (succeeded: boolean): void => {
      if (this.signIns.get(url) === signIn) this.signIns.delete(url);
      if (succeeded) this.loginReplaced.emit(url);
      this.changed.emit();
    };
    signIn.done.then(
      () => finish(true),
      () => finish(false),
    );
    this.changed.emit();
    return { signIn, isNew: true };
  }

  async signOut(url: string, options: { forget?: boolean }): Promise<SignedOut> {
    this.signIns.get(url)?.cancel();
    const outcome = await this.account(url).signOut(options);
    this.loginReplaced.emit(url);
    this.changed.emit();
    return outcome;
  }

  async close(): Promise<void> {
    for (const signIn of this.signIns.values()) signIn.cancel();
    await Promise.allSettled([...this.accounts.values()].map((account) => account.close()));
  }
}

function suits(running: SignInOptions, { mode, port, ...client }: SignInOptions): boolean {
  const { mode: runningMode, port: runningPort, ...runningClient } = running;
  return (
    (mode === 'auto' || mode === runningMode) &&
    (port === undefined || port === runningPort) &&
    isDeepStrictEqual(client, runningClient)
  );
}
