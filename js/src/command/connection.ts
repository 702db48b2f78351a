// The websocket between a page and its kernel, in Jupyter's binary protocol.

const PROTOCOL = "v1.kernel.websocket.jupyter.org";
const RETRY_MS = 1000;

export interface Message {
  type: string;
  content: { comm_id: string; data: unknown; execution_state?: string };
  buffers: DataView[];
}

/** A frame has a count, that many offsets, and the parts between them. */
function pack(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  let at = 8 * (parts.length + 2);
  const frame = new Uint8Array(parts.reduce((size, part) => size + part.length, at));
  const offsets = new DataView(frame.buffer);
  offsets.setBigUint64(0, BigInt(parts.length + 1), true);
  for (const [number, part] of [...parts, new Uint8Array()].entries()) {
    offsets.setBigUint64(8 * (number + 1), BigInt(at), true);
    frame.set(part, at);
    at += part.length;
  }
  return frame;
}

function unpack(frame: ArrayBuffer): Message {
  const number = (at: number) => Number(new DataView(frame).getBigUint64(8 * at, true));
  const [, header, , , content, ...buffers] = Array.from(
    { length: number(0) - 1 },
    (_, at) => new DataView(frame.slice(number(at + 1), number(at + 2))),
  );
  const parse = (part?: DataView) => JSON.parse(new TextDecoder().decode(part));
  return { type: parse(header).msg_type, content: parse(content), buffers };
}

/** Whether the server still has a kernel; null if the server cannot be reached. */
export const isRunning = (kernel: string) =>
  fetch(`api/kernels/${kernel}`).then(
    (response) => response.ok,
    () => null,
  );

/** Its public fields are those of JupyterLab's kernel connection that a `Link` reads. */
export class Connection {
  status = "unknown";
  private readonly session = crypto.randomUUID();
  private readonly unsent: Uint8Array<ArrayBuffer>[] = [];
  private socket: WebSocket;

  constructor(
    private readonly kernel: string,
    private readonly receive: (message: Message) => void,
  ) {
    this.socket = this.connect();
  }

  get connectionStatus(): string {
    return this.socket.readyState === WebSocket.OPEN ? "connected" : "disconnected";
  }

  send(type: string, content: object, metadata: object = {}, buffers: ArrayBuffer[] = []) {
    const header = {
      msg_id: crypto.randomUUID(),
      msg_type: type,
      session: this.session,
      username: "",
      date: new Date().toISOString(),
      version: "5.2",
    };
    const texts = ["shell", ...[header, {}, metadata, content].map((part) => JSON.stringify(part))];
    const encoded = texts.map((text) => new TextEncoder().encode(text));
    this.unsent.push(pack([...encoded, ...buffers.map((buffer) => new Uint8Array(buffer))]));
    if (this.socket.readyState === WebSocket.OPEN) this.flush();
  }

  private flush() {
    for (const frame of this.unsent.splice(0)) this.socket.send(frame);
  }

  private connect(): WebSocket {
    const path = `api/kernels/${this.kernel}/channels?session_id=${this.session}`;
    const socket = new WebSocket(new URL(path, location.href.replace("http", "ws")), PROTOCOL);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.flush();
    socket.onclose = () => setTimeout(() => this.reconnect(), RETRY_MS);
    socket.onmessage = ({ data }) => {
      const message = unpack(data);
      if (this.status !== "dead") this.status = message.content.execution_state ?? this.status;
      this.receive(message);
    };
    return socket;
  }

  /** The server keeps a session's messages while it is away, as when a tunnel has dropped. */
  private async reconnect() {
    const running = await isRunning(this.kernel);
    if (running === null) setTimeout(() => this.reconnect(), RETRY_MS);
    else if (running) this.socket = this.connect();
  }
}
