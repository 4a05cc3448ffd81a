import { FitAddon } from '@xterm/addon-fit';
import type { IDisposable, Terminal } from '@xterm/xterm';
import { hasCode } from '../../preload/contract/errors';
import { type TerminalView, viewTerminal } from '../../preload/contract/terminal-view';
import type { Size } from '../../preload/contract/terminals';
import { core } from '../core';
import { showError } from '../ui/toast';
import { createXterm } from './create-xterm';
import { drawWithGpu } from './gpu';
import { keepInputMethodInOrder } from './input-method';
import { OrderedOutput } from './output';
import { readClipboard, readTransfer } from './paste';
import { SharedSize } from './shared-size';
import { focusOnTap, withStickyCtrl } from './touch-keys';

/** Agents repaint on every new size and fill their history with copies, so a drag sends only its end. */
const SETTLE_MS = 150;

const encoder = new TextEncoder();

/** One terminal as this window draws it. It outlives its pane, and so keeps its place and selection. */
export class TerminalDisplay {
  readonly xterm: Terminal;
  private readonly element = document.createElement('div');
  private readonly fitter = new FitAddon();
  private readonly observer = new ResizeObserver(() => this.onResize());
  private readonly sharedSize: SharedSize;
  private offered: Size | null = null;
  private view: TerminalView | undefined;
  private webgl: IDisposable | undefined;
  private fitTimer: number | undefined;
  private hasOfferedRoom = false;
  private isShiftEnter = false;

  constructor(private readonly id: string) {
    this.xterm = createXterm(this.element);
    this.xterm.loadAddon(this.fitter);
    this.sharedSize = new SharedSize(id);
    this.xterm.onResize((size) => this.sharedSize.compare(this.offered, size));
    this.element.style.height = '100%';
    this.listenForInput();
  }

  get isShown(): boolean {
    return this.element.isConnected;
  }

  show(host: HTMLElement): void {
    host.append(this.element);
    if (!this.xterm.element) {
      this.xterm.open(this.element);
      keepInputMethodInOrder(this.xterm);
    }
    this.webgl = drawWithGpu(this.xterm, () => this.fitSoon());
    // An observer first reports once the panes around it have been laid out.
    this.hasOfferedRoom = false;
    this.observer.observe(host);
    if (!this.view) this.attach();
  }

  hide(): void {
    clearTimeout(this.fitTimer);
    this.observer.disconnect();
    this.element.remove();
    this.offerRoom();
    // Chromium allows a page only sixteen contexts.
    this.webgl?.dispose();
    this.webgl = undefined;
    // It leaves behind the one on which it drew its glyphs.
    for (const canvas of this.element.querySelectorAll('canvas')) canvas.remove();
  }

  offerRoom(): void {
    this.offered = this.room();
    this.view?.fit(this.offered);
    this.sharedSize.compare(this.offered, this.xterm);
  }

  fitSoon(): void {
    clearTimeout(this.fitTimer);
    this.fitTimer = window.setTimeout(() => this.offerRoom(), SETTLE_MS);
  }

  /** Starts again from a snapshot, as after a lost connection. */
  attach(): void {
    this.view?.detach();
    this.view = viewTerminal(core, this.id, null, new OrderedOutput(this.xterm));
    this.view.attached.catch((error) => {
      // The pane goes with its terminal, and a browser attaches again once it is back.
      if (!hasCode(error, 'no_terminal', 'offline', 'disconnected')) showError(error);
    });
    if (this.isShown) this.fitSoon();
  }

  async pasteClipboard(): Promise<void> {
    this.paste(await readClipboard(this.id));
  }

  async pasteTransfer(transfer: DataTransfer): Promise<void> {
    this.paste(await readTransfer(this.id, transfer));
  }

  dispose(): void {
    this.hide();
    this.view?.detach();
    this.xterm.dispose();
  }

  private onResize(): void {
    if (this.hasOfferedRoom) this.fitSoon();
    else this.offerRoom();
    this.hasOfferedRoom = true;
  }

  private paste(text: string): void {
    if (text) this.xterm.paste(text);
    this.xterm.focus();
  }

  private room(): Size | null {
    const room = this.isShown && !document.hidden ? this.fitter.proposeDimensions() : undefined;
    return room && room.rows > 1 ? room : null;
  }

  private listenForInput(): void {
    focusOnTap(this.element, this.xterm);
    this.xterm.attachCustomKeyEventHandler(({ type, key, shiftKey }) => {
      this.isShiftEnter = type === 'keydown' && key === 'Enter' && shiftKey;
      return true;
    });
    this.xterm.onData((data) => {
      // Without the kitty protocol Shift+Enter is plain Enter. A line feed is what agents take as a
      // new line, and a shell takes it as Enter.
      const isNewLine = this.isShiftEnter && data === '\r';
      this.view?.input(encoder.encode(isNewLine ? '\n' : withStickyCtrl(data)));
    });
    this.xterm.onBinary((data) => {
      this.view?.input(Uint8Array.from(data, (character) => character.charCodeAt(0)));
    });
  }
}
