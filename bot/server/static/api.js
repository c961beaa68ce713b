// The server's routes. Addresses are relative, so that a proxy may serve the page under any path.

// The server's own deadline is shorter. This one is for a connection that died without a word.
const SILENCE_MS = 120_000;

export class Refused extends Error {
  constructor(status) {
    super(`HTTP ${status}`);
    this.status = status;
  }
}

export async function startConversation(signal) {
  const response = await post("conversations", {}, signal);
  return (await response.json()).conversation;
}

export async function sendFeedback(conversation, turnId, feedback) {
  await post("feedback", { conversation, turn_id: turnId, feedback });
}

/** Calls `onText` with each piece of the answer, and resolves to the whole reply. */
export async function ask(conversation, question, onText, signal) {
  const response = await post("messages", { conversation, question }, signal);
  let reply;
  for await (const event of events(response.body.getReader())) {
    if (event.error) throw new Refused(500);
    if (event.text) onText(event.text);
    reply = event.reply;
  }
  if (!reply) throw new Error("The stream ended before the reply.");
  return reply;
}

async function post(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${route}`, { method: "POST", headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Refused(response.status);
  return response;
}

async function* events(reader) {
  const decoder = new TextDecoder();
  let unread = "";
  for (;;) {
    const silence = setTimeout(() => reader.cancel(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    const frames = (unread + decoder.decode(value, { stream: true })).split("\n\n");
    unread = frames.pop();
    for (const frame of frames) yield JSON.parse(frame.slice("data: ".length));
  }
}
