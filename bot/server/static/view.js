// Draws a turn. Text from customers, files and models only ever goes into `textContent`.

export function copyOf(templateId) {
  return document.getElementById(templateId).content.firstElementChild.cloneNode(true);
}

export function choice(templateId, question, onChoose) {
  const button = copyOf(templateId);
  button.querySelector("span").textContent = question;
  button.addEventListener("click", () => onChoose(question));
  return button;
}

export class TurnView {
  /** `actions` holds `ask(question)`, `retry(view)` and `rate(view, feedback)`. */
  constructor(turn, setup, actions) {
    Object.assign(this, { turn, setup, actions, element: copyOf("turn-template") });
    this.part(".question").textContent = turn.question;
    this.part(".retry").addEventListener("click", () => actions.retry(this));
    this.part(".sources").addEventListener("toggle", ({ target }) => target.scrollIntoView({ block: "nearest" }));
    for (const thumb of this.element.querySelectorAll(".feedback button")) {
      thumb.addEventListener("click", () => actions.rate(this, thumb.value === turn.feedback ? null : thumb.value));
    }
  }

  part(selector) {
    return this.element.querySelector(selector);
  }

  showAnswering() {
    this.part(".answer").textContent = "";
    this.part(".problem").hidden = true;
    this.part(".reply").hidden = false;
    this.setAnswering(true);
  }

  addText(text) {
    this.part(".answer").append(text);
  }

  showOutcome(problem = "interrupted") {
    if (this.turn.reply) this.showReply(this.turn.reply);
    else this.showProblem(problem);
    this.setAnswering(false);
  }

  showFeedback(outcome) {
    for (const thumb of this.element.querySelectorAll(".feedback button")) {
      thumb.setAttribute("aria-pressed", thumb.value === this.turn.feedback);
    }
    const note = this.part(".feedback span");
    note.textContent = note.dataset[outcome] ?? "";
  }

  setAnswering(answering) {
    this.part(".typing").hidden = !answering;
    // A screen reader then reads the answer once, when it is whole.
    this.element.setAttribute("aria-busy", answering);
  }

  showProblem(kind) {
    const problem = this.part(".problem");
    problem.querySelector("span").textContent = problem.dataset[kind];
    problem.hidden = false;
    this.part(".reply").hidden = !this.part(".answer").textContent;
  }

  showReply({ answer, status, sources, candidates }) {
    this.part(".answer").textContent = answer;
    this.part(".sources").hidden = !sources.length;
    this.part(".sources .count").textContent = sources.length;
    this.part(".sources ul").append(...sources.map(sourceItem));
    this.part(".candidates").hidden = !candidates.length;
    this.part(".candidates").append(...candidates.map((text) => choice("candidate-template", text, this.actions.ask)));
    if (status === "handoff" && this.setup.contact.link) {
      Object.assign(this.part(".contact"), { href: this.setup.contact.link, hidden: false });
      this.part(".contact span").textContent = this.setup.contact.text;
    }
    this.part(".feedback").hidden = !this.setup.feedback;
    this.showFeedback();
  }
}

function sourceItem({ file, location, text }) {
  const item = copyOf("source-template");
  item.querySelector("cite").textContent = [file, location].filter(Boolean).join(" · ");
  item.querySelector("p").textContent = text;
  return item;
}
