// Runs before a page's own scripts, so that a test can tell when the page has nothing left to do.
(() => {
  const QUIET_MS = 50;
  const UNWATCHED_QUIET_MS = 400; // for a host whose messages are not Jupyter's
  const SHORT_TIMER_MS = 200;
  const pending = new Set(); // the explorer's short timers, and messages that are not yet answered
  let isWatched = false;
  let active = 0;

  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = (call, delay = 0, ...rest) => {
    const isOurs = delay <= SHORT_TIMER_MS && new Error().stack.split("\n")[2]?.includes("blob:");
    if (!isOurs) return set(call, delay, ...rest);
    const timer = set(() => {
      pending.delete(timer);
      call(...rest);
    }, delay);
    pending.add(timer);
    return timer;
  };
  window.clearTimeout = (timer) => {
    pending.delete(timer);
    clear(timer);
  };

  function parsed(frame) {
    const number = (at) => Number(new DataView(frame).getBigUint64(8 * at, true));
    const part = (at) => JSON.parse(new TextDecoder().decode(frame.slice(number(at), number(at + 1))));
    return { header: part(2), parent: part(3), content: part(5) };
  }

  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("close", () => this.isKernel && pending.clear());
      this.addEventListener("message", ({ data }) => {
        if (!this.isKernel) return;
        const { parent, content } = parsed(data);
        const reply = content.data?.content;
        if (content.execution_state === "idle") pending.delete(parent.msg_id);
        if (/dead|restarting/.test(content.execution_state)) pending.clear();
        if (reply && !reply.progress) pending.delete(reply.id);
        if (content.comm_id) active = performance.now();
      });
    }

    get isKernel() {
      return this.protocol.startsWith("v1.kernel");
    }

    send(frame) {
      if (this.isKernel) {
        const { header, content } = parsed(frame.buffer ?? frame);
        const request = content.data?.content;
        if (request?.action) pending.add(request.id || header.msg_id);
        isWatched = true;
      }
      super.send(frame);
    }
  };

  window.isSettled = (panels, charts) => {
    const seen = panels.map((panel) => panel.dataset.version).join();
    const done =
      panels.length &&
      !pending.size &&
      panels.every((panel) => panel.ariaBusy === "false") &&
      charts.every((chart) => !chart.clientWidth || chart.querySelector(".main-svg, .tl-problem"));
    if (!done || seen !== window.seen) [window.seen, active] = [seen, performance.now()];
    return done && performance.now() - active > (isWatched ? QUIET_MS : UNWATCHED_QUIET_MS);
  };

  // Drawing Voila's spinner without a graphics card takes a core from the kernel.
  const still = new CSSStyleSheet();
  still.replaceSync(".spinner, .jp-SpinnerContent * { animation: none !important }");
  document.adoptedStyleSheets.push(still);
})();
