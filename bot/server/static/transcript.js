// The conversation as this browser keeps it, shared between its tabs.

const FORMAT = 1;
const MAX_TURNS = 100;
const KEPT_MS = 24 * 60 * 60 * 1000;

export class Transcript {
  constructor(key) {
    this.key = key;
    this.conversation = null;
    this.turns = [];
    this.load();
  }

  load() {
    let saved;
    try {
      saved = JSON.parse(localStorage.getItem(this.key));
    } catch {
      return; // Storage may be blocked in a frame on another site. The page then forgets on a reload.
    }
    if (saved?.format === FORMAT && Date.now() - saved.time < KEPT_MS) {
      this.conversation = saved.conversation;
      this.turns = saved.turns;
    } else if (saved) {
      this.clear();
    }
  }

  continueAs(conversation) {
    this.conversation = conversation;
    this.save();
  }

  /** Add a turn, or replace the one with its key. */
  keep(turn) {
    const index = this.turns.findIndex((kept) => kept.key === turn.key);
    this.turns[index < 0 ? this.turns.length : index] = turn;
    this.turns = this.turns.slice(-MAX_TURNS);
    this.save();
  }

  clear() {
    this.turns = [];
    this.continueAs(null);
  }

  save() {
    const { conversation, turns } = this;
    try {
      localStorage.setItem(this.key, JSON.stringify({ format: FORMAT, time: Date.now(), conversation, turns }));
    } catch {
      // Blocked or full.
    }
  }
}
