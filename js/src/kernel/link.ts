import type { AnyModel } from "@anywidget/types";

export interface Progress {
  message?: string | null;
  fraction?: number | null;
}

export interface Status extends Progress {
  phase: "stale" | "working" | "ready" | "failed" | "cancelled";
  version: number;
  /** Changes when another table is opened. */
  table?: number;
}

interface Reply {
  id: string | null;
  result?: unknown;
  error?: string;
  cancelled?: boolean;
  progress?: Progress;
  download?: string;
}

interface Waiting {
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
  onProgress?: (progress: Progress) => void;
}

interface Kernel {
  status: string;
  connectionStatus: string;
  isDisposed: boolean;
}

/** Jupyter's server drops the connection on a message over 10 MB. */
const PIECE_BYTES = 4_000_000;

export class CancelledError extends Error {}

export function saveFile(name: string, data: BlobPart) {
  const url = URL.createObjectURL(new Blob([data]));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** One panel's line to the kernel: its traits, and requests that each get a reply or an error. */
export class Link {
  private readonly prefix = Math.random().toString(36).slice(2);
  private readonly waiting = new Map<string, Waiting>();
  private sent = 0;
  private closed = false;

  constructor(private readonly model: AnyModel) {
    model.on("msg:custom", (reply: Reply, buffers: DataView[]) => this.receive(reply, buffers));
    // A widget's comm goes dead when its kernel restarts, and never comes back.
    for (const event of ["comm_live_update", "comm:close"]) {
      model.on(event, () => {
        this.closed = true;
      });
    }
  }

  get status(): Status {
    return this.model.get("status");
  }

  get content(): object {
    return this.model.get("content");
  }

  get alive(): boolean {
    const kernel = (this.model.widget_manager as { kernel?: Kernel | null } | undefined)?.kernel;
    if (this.closed || kernel === null) return false;
    if (!kernel) return true;
    const stopped = ["dead", "restarting", "autorestarting"].includes(kernel.status);
    return !(stopped || kernel.isDisposed || kernel.connectionStatus !== "connected");
  }

  subscribe(changed: () => void): () => void {
    this.model.on("change:status", changed);
    return () => this.model.off("change:status", changed);
  }

  /** Send a request whose answer, if any, comes through the traits. */
  tell(action: string, args: object = {}) {
    if (!this.closed) this.model.send({ id: "", action, arguments: args });
  }

  /** An `ArrayBuffer` among the arguments must be named `data`, and travels as bytes. */
  request(action: string, args: object, onProgress?: Waiting["onProgress"]): Promise<unknown> {
    if (!this.alive) return Promise.reject(new Error("The kernel is not connected."));
    const id = `${this.prefix}-${this.sent++}`;
    const { data, ...rest } = args as { data?: unknown };
    const upload = data instanceof ArrayBuffer;
    return new Promise((resolve, reject) => {
      this.waiting.set(id, { resolve, reject, onProgress });
      if (!upload) return this.model.send({ id, action, arguments: args });
      for (let start = 0, more = true; more; start += PIECE_BYTES) {
        more = start + PIECE_BYTES < data.byteLength;
        const piece = data.slice(start, start + PIECE_BYTES);
        this.model.send({ id, action, arguments: rest, start, more }, undefined, [piece]);
      }
    });
  }

  private receive(reply: Reply, buffers: DataView[]) {
    const waiting = this.waiting.get(reply.id ?? "");
    if (!waiting) return;
    if (reply.progress) return waiting.onProgress?.(reply.progress);
    this.waiting.delete(reply.id ?? "");
    if (reply.error !== undefined) return waiting.reject(new Error(reply.error));
    if (reply.cancelled) return waiting.reject(new CancelledError());
    if (reply.download) saveFile(reply.download, buffers[0] as DataView<ArrayBuffer>);
    waiting.resolve(reply.result ?? null);
  }
}
