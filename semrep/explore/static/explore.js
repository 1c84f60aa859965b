// The pages work without this. It answers in place as a slider moves, and keeps the address current.
const form = document.querySelector("form");
let busy = false;
let stale = false;

function query() {
  return new URLSearchParams(new FormData(form)).toString();
}

function say(message) {
  const note = Object.assign(document.createElement("p"), { className: "note", textContent: message });
  document.getElementById("answers").replaceChildren(note);
}

function fits() {
  const fitting = query().length <= Number(form.dataset.most);
  if (!fitting) say("This is too long for the page. Save it as a file, and use semrep similarity pairs=FILE.");
  return fitting;
}

async function refresh() {
  // One request at a time: while a slider is dragged, only its latest position matters.
  stale = true;
  if (busy) return;
  busy = true;
  try {
    while (stale && fits()) {
      stale = false;
      const address = `?${query()}`;
      const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
      document.getElementById("answers").replaceChildren(...page.getElementById("answers").childNodes);
      if (!stale) history.replaceState(null, "", address);
    }
  } catch {
    say("semrep explore is not answering. Start it again.");
  } finally {
    busy = false;
  }
}

form.addEventListener("submit", (event) => fits() || event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target.type === "range") form.querySelector(`output[for=${target.id}]`).value = target.value;
  if (target.type === "range" || target.tagName === "SELECT") refresh();
});
